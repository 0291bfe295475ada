"""Messages and progress bars, on stderr."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import TYPE_CHECKING

from deepfont.report.text import counted, printable
from deepfont.results import Result

if TYPE_CHECKING:
    from rich.progress import Progress


def say(message: str) -> None:
    """Print one line, above any progress bars."""
    print(printable(message), file=sys.stderr, flush=True)


def progress_bars() -> "Progress":
    """Return bars that show only on a terminal, and leave nothing behind."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    return Progress(
        console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    )


@contextmanager
def page_progress(names: Sequence[str], bar: bool = True) -> Iterator[Callable[[Result], Result]]:
    """Yield a function that passes a batch's results on, and says which failed.

    With `bar`, it also shows how far the batch has come among the inputs that have these `names`.
    """

    def announced(result: Result) -> Result:
        if result.error:
            say(f"Error: {result.name}: {result.error}")
        return result

    if not (bar and sys.stderr.isatty()):
        yield announced
        return
    places, pages = {name: place for place, name in enumerate(names)}, count(1)
    with progress_bars() as progress:
        row = progress.add_task("", total=len(names))

        def advanced(result: Result) -> Result:
            done = counted(next(pages), "page")
            progress.update(row, completed=places[result.path or "-"], description=done)
            return announced(result)

        yield advanced
