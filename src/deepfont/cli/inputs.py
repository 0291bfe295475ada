"""The arguments and options of the commands that read pictures and documents."""

import re
import sys
from collections.abc import Container, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import click

from deepfont.cli.common import POSITIVE, Command
from deepfont.errors import DataError

if TYPE_CHECKING:
    from deepfont.batch import Task

PLOT_NAME = re.compile(r"\.font\d*(\.p\d+)?\.png$")
PAGE_RANGE = re.compile(r"(\d{1,9})|(\d{0,9})[-\N{EN DASH}](\d{0,9})")


@dataclass(frozen=True, slots=True)
class PageRanges(Container[int]):
    """The pages that `--pages` names."""

    ranges: tuple[range, ...]

    def __contains__(self, number: object) -> bool:
        return any(number in pages for pages in self.ranges)


def input_options(command: Command) -> Command:
    """Add PATH..., --pages, --box and --jobs."""
    for add in (
        click.option(
            "-j", "--jobs", type=POSITIVE, metavar="N", help="Cores to use.  [default: 1]"
        ),
        click.option(
            "--box", metavar="L,T,R,B", callback=_box, help="Search only this region, in pixels."
        ),
        click.option(
            "--pages",
            metavar="RANGES",
            callback=_pages,
            help="Of PDFs and TIFFs, such as 1-3,7,10-.",
        ),
        click.argument("paths", nargs=-1, required=True, metavar="PATH..."),
    ):
        command = add(command)
    return command


def make_tasks(
    paths: Sequence[str], pages: PageRanges | None, plots: Path | None, *, stores: bool = False
) -> list["Task"]:
    """List the files, those in the folders, and what "-" reads from stdin."""
    from deepfont.batch import Task, expand_folder

    names = []
    for path in paths:
        if stores and "://" in path:
            from deepfont.cluster import list_store

            names += list_store(path)
        else:
            names += [n for n in expand_folder(path) if n == path or not _is_plot(n, plots)]
    # A pipe can be read only once, and only by this process.
    piped = {path: Path(path).read_bytes() for path in set(paths) if _is_pipe(path)}
    if "-" in names:
        piped["-"] = sys.stdin.buffer.read()
    return [Task(name, piped.get(name), pages) for name in names]


def _is_plot(name: str, plots: Path | None) -> bool:
    """Tell an earlier run's plot, in a folder that is being searched."""
    return bool(plots and PLOT_NAME.search(name) and Path(name).parent.resolve() == plots.resolve())


def _is_pipe(path: str) -> bool:
    with suppress(OSError):
        return Path(path).is_fifo()
    return False


def _pages(
    _context: click.Context, _option: click.Parameter, text: str | None
) -> PageRanges | None:
    if text is None:
        return None
    ranges = []
    for part in re.sub(r"\s*(\W)\s*", r"\1", text.strip()).replace(",", " ").split() or [""]:
        one, first, last = found.groups() if (found := PAGE_RANGE.fullmatch(part)) else ("0",) * 3
        pages = range(int(one or first or 1), int(one or last or sys.maxsize - 1) + 1)
        if not pages or not pages.start:
            raise click.BadParameter(f"{part!r} is not a page from 1 up, or a range such as 2-5")
        ranges.append(pages)
    return PageRanges(tuple(ranges))


def _box(
    _context: click.Context, _option: click.Parameter, text: str | None
) -> tuple[float, ...] | None:
    if text is None:
        return None
    from deepfont.imaging.frames import parse_box

    try:
        return parse_box(text)
    except DataError as error:
        raise click.BadParameter(str(error)) from error
