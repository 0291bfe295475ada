"""An image with its font's name drawn on it."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from deepfont.errors import DataError
from deepfont.files import replacing
from deepfont.fonts.faces import Face
from deepfont.imaging.loading import ImageSource, load_image
from deepfont.report.text import printable
from deepfont.results import Result

SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")
ACCENT, PAPER = "#d6246e", "#f3f3f5"
NARROWEST, LARGEST = 480, 2400  # pixels; images are scaled into this range


def plot_paths(images: Sequence[str], target: Path) -> list[Path]:
    """Choose a file for each image's plot: `target` itself, or one in the folder `target`."""
    if target.suffix.lower() in SUFFIXES and not target.is_dir():
        if len(images) > 1:
            raise DataError(f"{target}: for several images, --plot takes a folder")
        paths = [target]
    else:
        seen: dict[str, int] = {}
        paths = []
        for stem in (Path(image).stem for image in images):
            count = seen[stem.casefold()] = seen.get(stem.casefold(), 0) + 1
            paths.append(target / f"{stem}.font{count if count > 1 else ''}.png")
    if clashes := {path.resolve() for path in paths} & {Path(i).resolve() for i in images}:
        raise DataError(f"{min(clashes)}: the plot would overwrite this input")
    return paths


def draw_result(source: ImageSource, result: Result) -> Image.Image:
    """Return the image with its line outlined, under a banner that names the best match."""
    image = Image.fromarray(load_image(source)).convert("RGB")
    scale = min(max(1, NARROWEST / image.width), LARGEST / max(image.size))
    image = image.resize((max(1, round(image.width * scale)), max(1, round(image.height * scale))))
    size = max(18, image.width // 40)
    font, caption = ImageFont.load_default(size), "No text found"
    for found in result.fonts:
        best = found.matches[0]
        caption = f"{Face(best.family, best.style).name}: {best.probability:.0%}, {found.verdict}"
        for line in found.lines:
            box = [edge * scale for edge in line.box]
            ImageDraw.Draw(image).rectangle(box, outline=ACCENT, width=max(2, size // 10))
    caption = printable(caption)
    width = max(image.width, round(font.getlength(caption)) + size)
    sheet = Image.new("RGB", (width, image.height + 2 * size), PAPER)
    sheet.paste(image, (0, 2 * size))
    draw = ImageDraw.Draw(sheet)
    draw.rectangle((0, 0, width, 2 * size - 1), ACCENT)
    draw.text((size / 2, size), caption, "white", font, "lm")
    return sheet


def with_plots(results: Iterable[Result], paths: Iterable[Path]) -> Iterator[Result]:
    """Pass on the results for some files, and write the plot of each that was read."""
    for result, path in zip(results, paths, strict=True):
        if result.path and not result.error:
            with replacing(path) as draft:
                draw_result(result.path, result).save(draft)
        yield result
