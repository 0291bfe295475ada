"""An image with each font's runs outlined, and the fonts named."""

from itertools import cycle
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from deepfont.errors import DataError
from deepfont.io.documents import open_document
from deepfont.io.loading import ImageSource
from deepfont.io.pixels import Floats, Pixels, resize
from deepfont.report.labels import Label
from deepfont.report.names import best_alternatives, matched_name
from deepfont.report.text import shortened
from deepfont.results import Font, Line, Result

COLORS = "#d6246e", "#1f6fd6", "#0b8a5b", "#c25e00", "#7b3fd1", "#00808f", "#8a6d00", "#555a66"
PAPER, INK = "#f3f3f5", "#1b1b1f"
NARROWEST, LARGEST = 640, 2400  # Images are scaled into this range of pixels.
LONGEST_CAPTION = 200


class Mark(NamedTuple):
    """Runs that are outlined in one color, and their entry in the legend."""

    caption: str
    color: str
    lines: tuple[Line, ...] = ()


def plot(image: ImageSource, result: Result) -> Image.Image:
    """Return a result's page with each font's runs outlined, and the fonts named above it.

    `image` is what was identified. Raises ImageError if it cannot be read, and DataError if the
    result is not of that image.
    """
    if result.error:
        raise DataError(f"{result.name}: there is nothing to plot: {result.error}")
    with open_document(image) as document:
        pixels = document.page(result.page if document.paged else 1).whole
    height, width = pixels.shape[:2]
    if (width, height) != (result.width, result.height):
        raise DataError(
            f"the image is {width} x {height}, "
            f"but the result is of one that is {result.width} x {result.height}"
        )
    return draw_plot(pixels, font_marks(result))


def font_marks(result: Result) -> list[Mark]:
    """Give each font a color and a name."""
    return [
        Mark(_caption(font), color, font.lines) for font, color in zip(result.fonts, cycle(COLORS))
    ] + [Mark(f"{name}: not embedded", INK) for name in result.missing_without_runs]


def draw_plot(pixels: Pixels, marks: list[Mark]) -> Image.Image:
    """Draw a page with its marks."""
    scale = min(max(1, NARROWEST / pixels.shape[1]), LARGEST / max(pixels.shape))
    image = Image.fromarray(resize(pixels, max(1, round(len(pixels) * scale))))
    return _annotate(image, marks, scale)


def outline(line: Line, margin: float) -> Floats:
    """Return the (points, 2) of a run's polygon, or else of its box, with a margin around it."""
    left, top, right, bottom = line.box
    box = (left, top), (right, top), (right, bottom), (left, bottom)
    points = np.array(line.polygon if len(line.polygon) > 2 else box, np.float32)
    sides = np.roll(points, -1, axis=0) - points
    outward = sides[:, ::-1] * (1, -1) / np.hypot(*sides.T).clip(1e-6)[:, None]
    between = outward + np.roll(outward, 1, axis=0)
    # A corner moves farther than a point on a straight side, so that the margin is even.
    return np.asarray(points + 2 * margin * between / (between**2).sum(1).clip(1)[:, None])


def _caption(font: Font) -> str:
    if name := matched_name(font):
        caption = f"{name}: {font.matches[0].probability:.0%}, {font.verdict}"
    else:
        caption = f"{font.lines[0].script} script, whose font cannot be named"
    if font.missing_name:
        caption = f"{font.missing_name}: not embedded"
    if font.embedded_name:
        caption = f"{font.embedded_name}, says the PDF" + (
            f"; looks like {caption}" if name else ""
        )
    free = best_alternatives(font)
    return f"{caption}; free alternatives: {', '.join(free)}" if free else caption


def _annotate(image: Image.Image, marks: list[Mark], scale: float) -> Image.Image:
    """Put a numbered legend above the image, and each number on the first of its runs."""
    size = max(16, image.width // 55)
    small, step, stroke = ImageFont.load_default(0.7 * size), 1.5 * size, max(2, size // 12)
    captions = [shortened(mark.caption, LONGEST_CAPTION) for mark in marks] or ["No text found"]
    labels = [Label(caption, size) for caption in captions]
    width = max(image.width, round(max(label.width for label in labels) + 3 * size))
    head = round((len(labels) + 0.6) * step)
    sheet = Image.new("RGB", (width, image.height + head), PAPER)
    sheet.paste(image, (0, head))
    draw = ImageDraw.Draw(sheet)

    def badge(number: int, x: float, y: float) -> None:
        draw.circle((x, y), 0.55 * size, marks[number].color)
        draw.text((x, y), str(number + 1), "white", small, "mm")

    for number, label in enumerate(labels):
        label.draw(draw, 2.2 * size if marks else size, (number + 1.04) * step, INK)
    for number, mark in enumerate(marks):
        shapes = [(outline(ln, stroke / scale) * scale + (0, head)).tolist() for ln in mark.lines]
        for points in shapes:
            draw.line([*points, *points[:2]], mark.color, stroke, joint="curve")
        badge(number, 1.2 * size, (number + 0.8) * step)
        if shapes:
            x, y = shapes[0][0]
            badge(number, max(x - 0.3 * size, 0.55 * size), y - 0.2 * size)
    return sheet
