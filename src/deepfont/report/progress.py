"""Messages and progress bars, on stderr."""

import sys
from typing import TYPE_CHECKING

from deepfont.report.text import printable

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
