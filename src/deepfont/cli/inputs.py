"""The arguments and options of the commands that read pictures and documents."""

import re
import sys

import click

from deepfont.batch.tasks import PageRanges
from deepfont.cli.common import POSITIVE, Command
from deepfont.errors import DataError

PAGE_RANGE = re.compile(r"(\d{1,9})|(\d{0,9})[-\N{EN DASH}](\d{0,9})")


jobs_option = click.option(
    "-j", "--jobs", type=POSITIVE, metavar="N", help="Cores to use.  [default: 1]"
)


def pages_option(command: Command) -> Command:
    """Add --pages."""
    text = "Of PDFs and TIFFs, such as 1-3,7,10-."
    return click.option("--pages", metavar="RANGES", callback=_pages, help=text)(command)


def input_options(command: Command) -> Command:
    """Add PATH..., --pages, --box and --jobs."""
    for add in (
        jobs_option,
        click.option(
            "--box", metavar="L,T,R,B", callback=_box, help="Search only this region, in pixels."
        ),
        pages_option,
        click.argument("paths", nargs=-1, callback=_paths, metavar="PATH..."),
    ):
        command = add(command)
    return command


def _paths(
    context: click.Context, argument: click.Parameter, paths: tuple[str, ...]
) -> tuple[str, ...]:
    """Require a path, unless --clipboard is given. That option is eager, so it is read first."""
    if not paths and not context.params.get("clipboard"):
        raise click.MissingParameter(ctx=context, param=argument)
    return paths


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
    from deepfont.io.frames import parse_box

    try:
        return parse_box(text)
    except DataError as error:
        raise click.BadParameter(str(error)) from error
