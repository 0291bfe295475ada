"""How `deepfont synth` reads its options and their values."""

import re
import unicodedata
from collections.abc import Callable
from difflib import get_close_matches
from pathlib import Path

import click

from deepfont.cli.common import Command
from deepfont.errors import DataError
from deepfont.paper.synth.recipe import Color

EXTENSIONS = ("jpg", "jpeg", "png", "bmp", "tif", "tiff", "webp")
TALLEST, MOST_WORDS, LONGEST_TEXT = 512, 50, 500


def parse_margins(_context: click.Context, _option: click.Parameter, text: str) -> tuple[int, ...]:
    """Read one margin or four."""
    parts = [part.strip() for part in text.split(",")]
    if len(parts) not in (1, 4) or not all(p.isdecimal() and int(p) <= TALLEST for p in parts):
        raise click.BadParameter(f"give one number up to {TALLEST}, or top,left,bottom,right")
    return tuple(map(int, parts)) * (4 // len(parts))


def parse_colors(
    _context: click.Context, _option: click.Parameter, text: str
) -> tuple[Color, Color]:
    """Read a color, or the two ends of a range."""
    from PIL import ImageColor

    try:
        colors = [ImageColor.getrgb(name.strip())[:3] for name in text.split(",", 1)]
    except ValueError as error:
        raise click.BadParameter("give a color such as #282828, or two with a comma") from error
    return colors[0], colors[-1]


def parse_extension(_context: click.Context, _option: click.Parameter, text: str) -> str:
    """Read an extension, with or without its dot."""
    if (extension := text.lower().lstrip(".")) not in EXTENSIONS:
        raise click.BadParameter(f"choose one of {', '.join(EXTENSIONS)}")
    return extension


def parse_texts(
    _context: click.Context, _option: click.Parameter, path: Path | None
) -> tuple[str, ...]:
    """Read a file's lines."""
    if path is None:
        return ()
    try:
        lines = unicodedata.normalize("NFC", path.read_text("utf-8-sig")).splitlines()
    except UnicodeError as error:
        raise DataError(f"{path}: not UTF-8 text; save it as UTF-8") from error
    if not (texts := tuple(" ".join(line.split()) for line in lines if line.strip())):
        raise DataError(f"{path}: there is no text in it")
    if max(map(len, texts)) > LONGEST_TEXT:
        raise DataError(f"{path}: a line is over the limit of {LONGEST_TEXT} characters")
    return texts


def flag(*names: str, help: str) -> Callable[[Command], Command]:
    """Add an option that takes no value."""
    return click.option(*names, is_flag=True, help=help)


def numbered(*names: str, meanings: str, default: int | None = 0) -> Callable[[Command], Command]:
    """Add an option that takes the number of one of its comma-separated `meanings`, from 0."""
    listed = [f"{number} {meaning}" for number, meaning in enumerate(meanings.split(", "))]
    kind = click.IntRange(0, len(listed) - 1)
    return click.option(*names, type=kind, default=default, help=", ".join(listed) + ".")


def refused(*names: str, reason: str) -> Callable[[Command], Command]:
    """Add an option of trdg's that only says why it is not supported, and what to do."""

    def refuse(_context: click.Context, _option: click.Parameter, given: bool) -> None:
        if given:
            raise click.UsageError(f"{' / '.join(names)} is not supported: {reason}")

    return click.option(
        *names, is_flag=True, is_eager=True, hidden=True, expose_value=False, callback=refuse
    )


class WholeOptions(click.Command):
    """Refuses an unknown option such as `-obx`, which Click would read as `-o bx`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Check the short options' names before Click parses them."""
        options = {name: option for option in self.get_params(ctx) for name in option.opts}
        words = iter(args)
        for word in words:
            name = word.partition("=")[0]
            if isinstance(option := options.get(word), click.Option):
                if not option.is_flag and word != "--preview":  # Its value is optional.
                    next(words, None)
            elif name not in options and re.fullmatch("-[a-z]{2,3}", name):
                close = get_close_matches(name, options)
                raise click.NoSuchOption(name, possibilities=close, ctx=ctx)
        return super().parse_args(ctx, args)
