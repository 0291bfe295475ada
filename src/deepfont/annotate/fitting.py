"""Placing an OCR file's page on its picture, and making sure that it is of that picture."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from deepfont.annotate.words import OcrPage
from deepfont.errors import DataError
from deepfont.io.documents import UNSET_DPI
from deepfont.io.pages import Page, View
from deepfont.report.hocr import CSS_DPI
from deepfont.results import Line

ROUNDING = 1.5  # Two sizes of one page may be out of proportion by this many of the larger pixels.
PLAIN_WORD = re.compile(r"[a-z]{4}", re.IGNORECASE | re.ASCII)
FEWEST_WORDS = 6  # A page with fewer plain words is not judged by its text.
LEAST_AGREEMENT = 0.15  # On its own page, most words agree. On another, only a few do by chance.
GUESSED_DPI = 70  # Tesseract sizes its own PDFs by this if a picture states no resolution.


class Placing(NamedTuple):
    """A way in which an OCR page may lie on its picture."""

    boxes: list[Sequence[float]]
    """Those of the words, in the picture's pixels."""
    dpi: float
    """How many of those pixels make an inch."""


def placings(page: Page, ocr: OcrPage) -> list[Placing]:
    """Return each placing that has the right proportions, or raise DataError if there is none.

    Tesseract does not turn a photo upright or stretch a fax, and pdftoppm does not crop a page.
    So the OCR may be of the page as it is shown, or as it is stored.
    """
    height, width = page.pixels.shape[:2]
    found, errors = [], []
    for view in filter(None, [View(width, height), page.stored]):
        try:
            scale = _scale(view, ocr, page.dpi)
        except DataError as error:
            errors.append(error)
        else:
            boxes = [_placed(word.box, view, scale) for word in ocr.words]
            found.append(Placing(boxes, _dpi(page, ocr, scale)))
    if not found:
        raise errors[0]
    return found


def _scale(view: View, ocr: OcrPage, dpi: float | None) -> float:
    """Return how many of the view's units make one of the OCR page's."""
    width, height = view.width, view.height
    size = f"{width:.0f} x {height:.0f}"
    if ocr.size and min(ocr.size) > 0:
        across, down = ocr.size
        scale = max(width, height) / max(across, down)
        if max(abs(across * scale - width), abs(down * scale - height)) > ROUNDING * max(1, scale):
            turned = "; one of them is turned" if (across, down) == (height, width) else ""
            raise DataError(
                f"the OCR's page is {across:g} x {down:g}, and the picture is {size}{turned}"
            )
    else:
        scale = dpi / ocr.dpi if dpi and ocr.dpi else 1
    for (left, top, *_), text, _ in ocr.words:
        if left * scale > width or top * scale > height:
            raise DataError(f"the word {text[:40]!r} is outside the {size} picture")
    return scale


def _placed(box: Sequence[float], view: View, scale: float) -> Sequence[float]:
    one, other = (
        view.origin + scale * (x * view.across + y * view.down) for x, y in (box[:2], box[2:])
    )
    (left, right), (top, bottom) = sorted([one.real, other.real]), sorted([one.imag, other.imag])
    return left, top, right, bottom


def _dpi(page: Page, ocr: OcrPage, scale: float) -> float:
    """Lengths on paper come first, then the picture's resolution, and then the OCR's."""
    guessed = page.dpi and page.dpi <= UNSET_DPI and round(page.dpi / scale) == GUESSED_DPI
    if page.dpi and not (ocr.physical or guessed):
        return page.dpi
    return (ocr.dpi or CSS_DPI) * scale


def agreement(words: Sequence[tuple[str, Line | None]]) -> int | None:
    """Count the OCR's words that are like the runs in their boxes; None if too few of them are."""
    pairs = [
        (text.lower(), run.text.lower() if run else "")
        for text, run in words
        # A classifier reads no text, and neither does the encoder in most other scripts.
        if PLAIN_WORD.search(text) and (not run or run.script in ("latin", "other"))
    ]
    agreeing = sum(
        any(read[start : start + 3] in text for start in range(len(read) - 2))
        for text, read in pairs
    )
    too_few = len(pairs) >= FEWEST_WORDS and agreeing < LEAST_AGREEMENT * len(pairs)
    return None if too_few else agreeing
