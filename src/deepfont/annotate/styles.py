"""How each word of an OCR file's page is set."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from deepfont.annotate.fitting import agreement, placings
from deepfont.annotate.words import OcrPage
from deepfont.errors import DataError
from deepfont.fonts.faces import POINTS_AN_INCH
from deepfont.identifier import FontIdentifier
from deepfont.io.frames import clip_box
from deepfont.io.pages import Page
from deepfont.report.names import best_match, bold_and_italic, embedded_face, single_name
from deepfont.report.sizes import common_sizes
from deepfont.results import Font, Line


class Style(NamedTuple):
    """What is said of a word. These are also the names of the TSV's new columns."""

    font: str | None
    """The PDF's own name for the font, or else the family and style that were matched."""
    family: str | None
    bold: bool
    italic: bool
    size_pt: float | None
    color: str
    underline: bool
    strikethrough: bool
    probability: float | None
    verdict: str | None


def page_styles(identifier: FontIdentifier, page: Page, ocr: OcrPage) -> dict[int, Style]:
    """Return the style of each word that could be read, by the word's place in its file."""
    fitting = []
    for boxes, dpi in placings(page, ocr):
        fonts = identifier.identify_page(page, boxes).fonts
        # Of the runs in one box, the longest comes last, and so it is the one that stays.
        found = sorted((pair for font in fonts for pair in _styles(font, dpi)), key=_length)
        runs = {run.row: run for run, _ in found}
        # A word that a PDF crops away says nothing about the fit.
        shown = (row for row, box in enumerate(boxes) if clip_box(box, page.pixels.shape))
        if (
            count := agreement([(ocr.words[row].text, runs.get(row)) for row in shown])
        ) is not None:
            fitting.append(((count, len(runs)), found))
    if not fitting:
        raise DataError(
            "the boxes do not hold the OCR's words; it is of another picture, or misread this one"
        )
    _, found = max(fitting, key=lambda pair: pair[0])
    shared = {style: style for _, style in found}  # A long book has few styles, and many words.
    return {ocr.words[run.row].place: shared[style] for run, style in found}


def _length(pair: tuple[Line, Style]) -> int:
    left, top, right, bottom = pair[0].box
    return right - left + bottom - top


def _styles(font: Font, dpi: float) -> Iterator[tuple[Line, Style]]:
    """Style each of a font's runs. Those of nearly one size get the same size."""
    named, best = embedded_face(font), best_match(font)
    face, name, (bold, italic) = named or best, single_name(font), bold_and_italic(font)
    guessed = not (named or font.missing_name)
    sizes = common_sizes(Counter(run.size_px for run in font.lines if run.size_px))
    for run in font.lines:
        size = round(sizes[run.size_px] * POINTS_AN_INCH / dpi, 1) if run.size_px else None
        style = Style(
            font=name,
            family=face.family if face else None,
            bold=bold,
            italic=italic,
            size_pt=size,
            color=run.color,
            underline=run.underline,
            strikethrough=run.strikethrough,
            probability=round(best.probability, 3) if best and guessed else None,
            verdict=font.verdict if guessed else None,
        )
        yield run, style
