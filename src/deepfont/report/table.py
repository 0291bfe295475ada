"""The one style of table, and of line, on stdout."""

from collections.abc import Container, Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from deepfont.report.text import printable


def show(*parts: Text | str | tuple[str, str]) -> None:
    """Print one line. A part is plain text, or text and its style."""
    Console().print(Text.assemble(*parts), soft_wrap=True)


def print_table(
    heads: Sequence[str], rows: Iterable[Sequence[str]], left: Container[int] = (0,)
) -> None:
    """Print plain text in columns, which are set to the right unless they are in `left`."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for number, head in enumerate(heads):
        title = Text(printable(head))
        table.add_column(title, justify="left" if number in left else "right", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    Console().print(table)
