"""`deepfont synth`. Its flags, short and long, are trdg's."""

import string
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from deepfont.cli.common import FILE, FOLDER, NEW_FOLDER, POSITIVE, Command, augment_option
from deepfont.errors import DataError
from deepfont.files import visible_files
from deepfont.report.progress import progress_bars, say
from deepfont.synthesis.generator.recipe import Background, Color, Recipe

EXTENSIONS = ("jpg", "jpeg", "png", "bmp", "tif", "tiff", "webp")
TALLEST, MOST_WORDS, LONGEST_TEXT = 512, 50, 500


def _margins(_context: click.Context, _option: click.Parameter, text: str) -> tuple[int, ...]:
    parts = [part.strip() for part in text.split(",")]
    if len(parts) not in (1, 4) or not all(p.isdecimal() and int(p) <= TALLEST for p in parts):
        raise click.BadParameter(f"give one number up to {TALLEST}, or top,left,bottom,right")
    return tuple(map(int, parts)) * (4 // len(parts))


def _colors(_context: click.Context, _option: click.Parameter, text: str) -> tuple[Color, Color]:
    from PIL import ImageColor

    try:
        colors = [ImageColor.getrgb(name.strip())[:3] for name in text.split(",", 1)]
    except ValueError as error:
        raise click.BadParameter("give a color such as #282828, or two with a comma") from error
    return colors[0], colors[-1]


def _extension(_context: click.Context, _option: click.Parameter, text: str) -> str:
    if (extension := text.lower().lstrip(".")) not in EXTENSIONS:
        raise click.BadParameter(f"choose one of {', '.join(EXTENSIONS)}")
    return extension


def _texts(_context: click.Context, _option: click.Parameter, path: Path | None) -> tuple[str, ...]:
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


def _flag(*names: str, help: str) -> Callable[[Command], Command]:
    return click.option(*names, is_flag=True, help=help)


@click.command()
@click.option("-ft", "--font", "fonts", type=Path, multiple=True, help="A font file. Repeatable.")
@click.option("-fd", "--font_dir", type=FOLDER, help="A folder of fonts.")
@click.option("-o", "--output_dir", "--output", "output", type=NEW_FOLDER, default="out")
@click.option("-c", "--count", type=POSITIVE, default=100, help="Images for each font.")
@click.option(
    "-t", "--thread_count", "workers", type=click.IntRange(1, 256), default=1, help="Workers."
)
@click.option("--seed", type=int, default=0)
@click.option("-l", "--language", default="en", help="Of the words; for others, give -dt.")
@click.option("-dt", "--dict", "words", type=FILE, callback=_texts, help="A file of words.")
@click.option("-i", "--input_file", "lines", type=FILE, callback=_texts, help="A file of lines.")
@_flag("-rs", "--random_sequences", help="Random strings of 2-10 characters in place of words.")
@_flag("-let", "--include_letters", "letters", help="With -rs: use letters.")
@_flag("-num", "--include_numbers", "numbers", help="With -rs: use digits.")
@_flag("-sym", "--include_symbols", "symbols", help="With -rs: use symbols.")
@click.option("-w", "--length", type=click.IntRange(1, MOST_WORDS), default=1, help="Words.")
@_flag("-r", "--random", "random_length", help="Any number of words up to -w.")
@click.option(
    "-f", "--format", "height", type=click.IntRange(8, TALLEST), default=32, help="Height."
)
@_flag("-fi", "--fit", help="Crop to the ink, before the margins are added.")
@click.option("-m", "--margins", default="5", callback=_margins, help="Or top,left,bottom,right.")
@click.option("-cs", "--character_spacing", "spacing", type=click.IntRange(0, TALLEST), default=0)
@click.option(
    "-tc", "--text_color", "colors", default="#282828", callback=_colors, help="Or a range: A,B."
)
@click.option(
    "-b",
    "--background",
    type=click.IntRange(0, 3),
    default=0,
    help="Noise, white, quasicrystal, or pictures from -id.",
)
@click.option("-id", "--image_dir", type=FOLDER, help="Pictures for -b 3.")
@click.option(
    "-k", "--skew_angle", "skew", type=click.FloatRange(-90, 90), default=0, help="Degrees."
)
@_flag("-rk", "--random_skew", help="Any angle within -k, either way.")
@click.option(
    "-d",
    "--distorsion",
    "distortion",
    type=click.IntRange(0, 3),
    default=0,
    help="None, sine, cosine or random.",
)
@click.option(
    "-do",
    "--distorsion_orientation",
    "direction",
    type=click.IntRange(0, 2),
    default=0,
    help="Vertical, horizontal or both.",
)
@click.option("-bl", "--blur", type=click.FloatRange(0, 50), default=0, help="Radius.")
@_flag("-rbl", "--random_blur", help="Any radius up to -bl.")
@click.option("-e", "--extension", default="jpg", callback=_extension)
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
    from deepfont.synthesis.generator.folders import synthesize
    from deepfont.synthesis.generator.preview import draw_preview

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
    from deepfont.imaging.loading import IMAGE_SUFFIXES

    pools = {string.ascii_letters: letters, string.digits: numbers, string.punctuation: symbols}
    characters = "".join(pool for pool in pools if pools[pool]) or "".join(pools)
    recipe = Recipe(
        characters=characters if random_sequences else "",
        pictures=tuple(visible_files(image_dir, IMAGE_SUFFIXES)) if image_dir else (),
        **options,
    )
    if language != "en" and not (recipe.words or recipe.lines or recipe.characters):
        raise click.UsageError(f"Only English words are included; for {language!r}, give -dt FILE.")
    if recipe.background == Background.PICTURE and not recipe.pictures:
        raise click.UsageError("-b 3 needs -id, with a folder that has pictures in it.")
    if recipe.height - recipe.margins[0] - recipe.margins[2] < 4:
        raise click.UsageError("The margins (-m) leave no room for text in the height (-f).")
    return recipe
