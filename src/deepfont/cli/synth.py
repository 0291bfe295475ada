"""`deepfont synth`. Its flags, short and long, are trdg's."""

import math
import re
import string
import unicodedata
from collections.abc import Callable
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import click

from deepfont.cli.common import FILE, FOLDER, NEW_FOLDER, POSITIVE, Command, augment_option
from deepfont.errors import DataError
from deepfont.io.files import visible_files
from deepfont.paper.synth.recipe import Background, Color, NameFormat, Recipe
from deepfont.report.progress import progress_bars, say

WIDEST, LEAST_ROOM = 10_000, 4  # pixels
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


@click.command(cls=WholeOptions)
@click.option("-ft", "--font", "fonts", type=Path, multiple=True, help="A font file. Repeatable.")
@click.option("-fd", "--font_dir", type=FOLDER, help="A folder of fonts.")
@click.option("-o", "--output_dir", "--output", "output", type=NEW_FOLDER, default="out")
@click.option("-c", "--count", type=POSITIVE, default=100, help="Images for each font.")
@click.option(
    "-t", "--thread_count", "workers", type=click.IntRange(1, 256), default=1, help="Workers."
)
@click.option("--seed", type=int, default=0)
@click.option("-l", "--language", default="en", help="Of the words; for others, give -dt.")
@click.option(
    "-dt",
    "--dict",
    "words",
    type=FILE,
    callback=parse_texts,
    help="A file of words to choose from.",
)
@click.option(
    "-i",
    "--input_file",
    "lines",
    type=FILE,
    callback=parse_texts,
    help="A file of lines to take in turn.",
)
@flag("-rs", "--random_sequences", help="Random strings of 2-10 characters in place of words.")
@flag("-let", "--include_letters", "letters", help="With -rs: use letters.")
@flag("-num", "--include_numbers", "numbers", help="With -rs: use digits.")
@flag("-sym", "--include_symbols", "symbols", help="With -rs: use symbols.")
@click.option(
    "-w", "--length", type=click.IntRange(1, MOST_WORDS), default=1, help="Words in an image."
)
@flag("-r", "--random", "random_length", help="Any number of words up to -w.")
@click.option("-ca", "--case", type=click.Choice(["upper", "lower"], case_sensitive=False))
@refused("-wk", "--use_wikipedia", reason="synth works offline. Save the text, and give -i FILE.")
@refused("-hw", "--handwritten", reason="synth draws only fonts. Give a handwriting font by -ft.")
@click.option(
    "-f",
    "--format",
    "height",
    type=click.IntRange(8, TALLEST),
    default=32,
    help="Height in pixels, with the margins.",
)
@click.option(
    "-wd",
    "--width",
    type=click.IntRange(-1, WIDEST),
    default=-1,
    help="A fixed width, with the margins; -1 for the text's own.",
)
@numbered("-al", "--alignment", meanings="left, center, right within -wd", default=1)
@numbered("-or", "--orientation", "vertical", meanings="a row, stacked letters (-f is the width)")
@flag("-fi", "--fit", help="Crop to the ink, before the margins are added.")
@click.option(
    "-m",
    "--margins",
    default="5",
    callback=parse_margins,
    help="Pixels: one number, or top,left,bottom,right.",
)
@click.option(
    "-cs",
    "--character_spacing",
    "spacing",
    type=click.IntRange(0, TALLEST),
    default=0,
    help="Pixels between letters.",
)
@click.option(
    "-sw",
    "--space_width",
    type=click.FloatRange(0, 100),
    default=1.0,
    help="A multiple of the font's own space.",
)
@flag("-ws", "--word_split", help="Keep ligatures, ignore -cs, and mark words, not letters.")
@click.option(
    "-tc",
    "--text_color",
    "colors",
    default="#282828",
    callback=parse_colors,
    help="The ink's color, or a range: A,B.",
)
@click.option(
    "-stw",
    "--stroke_width",
    "stroke",
    type=click.IntRange(0, 50),
    default=0,
    help="An outline, in pixels.",
)
@click.option(
    "-stf",
    "--stroke_fill",
    "stroke_colors",
    default="#282828",
    callback=parse_colors,
    help="The outline's color, or a range.",
)
@numbered("-b", "--background", meanings="noise, white, quasicrystal, pictures from -id")
@click.option("-id", "--image_dir", type=FOLDER, help="Pictures for -b 3.")
@click.option(
    "-k",
    "--skew_angle",
    "skew",
    type=click.FloatRange(-90, 90),
    default=0,
    help="Rotation, in degrees.",
)
@flag("-rk", "--random_skew", help="Any angle within -k, either way.")
@numbered("-d", "--distorsion", "distortion", meanings="none, sine, cosine, random")
@numbered("-do", "--distorsion_orientation", "direction", meanings="vertical, horizontal, both")
@click.option("-bl", "--blur", type=click.FloatRange(0, 50), default=0, help="Radius in pixels.")
@flag("-rbl", "--random_blur", help="Any radius up to -bl.")
@click.option(
    "-e", "--extension", default="jpg", callback=parse_extension, help=", ".join(EXTENSIONS) + "."
)
@click.option("-im", "--image_mode", "mode", default="RGB", help="Pillow's, such as L or 1.")
@numbered("-na", "--name_format", meanings="TEXT_ID, ID_TEXT, ID and labels.txt", default=None)
@numbered("-om", "--output_mask", "mask", meanings="none, NAME_mask.png")
@numbered("-obb", "--output_bboxes", "boxes", meanings="none, NAME_boxes.txt, Tesseract's NAME.box")
@augment_option("none")
@click.option(
    "--preview",
    is_flag=False,
    flag_value="",
    metavar="[FILE]",
    help="Draw only a sheet of the augmentations, as preview.png in the output folder or as FILE.",
)
def synth(
    fonts: tuple[Path, ...],
    font_dir: Path | None,
    output: Path,
    count: int,
    workers: int,
    preview: str | None,
    **options: Any,
) -> None:
    """Write a folder of text images for each font, and a manifest.

    Exits with 1 if a font given by -ft could not be used; the others are still done.
    """
    from deepfont.fonts.folders import scan_fonts
    from deepfont.paper.synth.folders import synthesize
    from deepfont.paper.synth.preview import draw_preview

    if not fonts and not font_dir:
        raise click.UsageError("Give the fonts, by -ft FILE or -fd FOLDER.")
    recipe, found = _recipe(**options), scan_fonts(list(fonts), font_dir)
    for message in found.skipped:
        say(f"Skipped {message}")
    if preview is not None:
        draw_preview(found.files, recipe, sheet := Path(preview or output / "preview.png"))
        say(f"Wrote {sheet}")
        return
    written, wanted = 0, count * len(found.files)
    with progress_bars() as progress:
        task = progress.add_task("Drawing", total=wanted)
        for done in synthesize(found.files, output, count, recipe, workers, say):
            written += done
            progress.advance(task, done)
    say(f"Wrote {written:,} images to {output}")
    if written < wanted or set(fonts) - {file.path for file in found.files}:
        raise SystemExit(1)


def _recipe(
    language: str,
    random_sequences: bool,
    letters: bool,
    numbers: bool,
    symbols: bool,
    image_dir: Path | None,
    **options: Any,
) -> Recipe:
    from deepfont.io.loading import IMAGE_SUFFIXES

    pools = {string.ascii_letters: letters, string.digits: numbers, string.punctuation: symbols}
    characters = "".join(pool for pool in pools if pools[pool]) or "".join(pools)
    has_symbols = random_sequences and not options["lines"] and string.punctuation in characters
    if has_symbols and options["name_format"] is not None:
        options["name_format"] = NameFormat.ID  # As in trdg, since a name cannot hold symbols.
    recipe = Recipe(
        characters=characters if random_sequences else "",
        pictures=tuple(visible_files(image_dir, IMAGE_SUFFIXES)) if image_dir else (),
        **options,
    )
    if language != "en" and not (recipe.words or recipe.lines or recipe.characters):
        raise click.UsageError(f"Only English words are included; for {language!r}, give -dt FILE.")
    if recipe.background == Background.PICTURE and not recipe.pictures:
        raise click.UsageError("-b 3 needs -id, with a folder that has pictures in it.")
    if math.isnan(recipe.skew + recipe.blur + recipe.space_width):  # It passes Click's ranges.
        raise click.UsageError("-k, -bl and -sw take numbers.")
    if recipe.room < LEAST_ROOM:
        raise click.UsageError("The margins (-m) leave no room for text in the size (-f).")
    if not recipe.vertical and 0 < recipe.width < sum(recipe.margins[1::2]) + LEAST_ROOM:
        raise click.UsageError("The margins (-m) leave no room for text in the width (-wd).")
    _check_mode(recipe)
    return recipe


def _check_mode(recipe: Recipe) -> None:
    from PIL import Image

    from deepfont.paper.synth.folders import encode_image

    if recipe.mode not in Image.MODES:
        raise click.UsageError("-im takes one of Pillow's modes, such as RGB, RGBA, L or 1.")
    try:
        encode_image(Image.new("RGB", (1, 1)), recipe.extension, recipe.mode)
    except DataError as error:
        message = f"-e {recipe.extension} cannot hold -im {recipe.mode}; try -e png or -e tiff."
        raise click.UsageError(message) from error
