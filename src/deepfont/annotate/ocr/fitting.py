"""Making sure that an OCR file's page is of the picture that it was given with."""

import re
from collections.abc import Sequence

from deepfont.annotate.ocr.words import OcrPage
from deepfont.errors import DataError
from deepfont.io.pages import Page
from deepfont.results import Line

ROUNDING = 1.5  # Two sizes of one page may be out of proportion by this many of the larger pixels.
PLAIN_WORD = re.compile(r"[a-z]{4}", re.IGNORECASE | re.ASCII)
FEWEST_WORDS = 6  # A page with fewer plain words is not judged by its text.
LEAST_AGREEMENT = 0.15  # On its own page, most words agree. On another, only a few do by chance.


def scale_to(page: Page, ocr: OcrPage) -> float:
    """Return how many of the picture's pixels make one of the OCR page's units."""
    height, width = page.pixels.shape[:2]
    if ocr.size and min(ocr.size) > 0:
        across, down = ocr.size
        scale = max(width, height) / max(across, down)
        if max(abs(across * scale - width), abs(down * scale - height)) > ROUNDING * max(1, scale):
            turned = "; one of them is turned" if (across, down) == (height, width) else ""
            raise DataError(
                f"the OCR's page is {across:g} x {down:g}, and the picture is {width} x {height}"
                + turned
            )
    else:
        scale = page.dpi / ocr.dpi if page.dpi and ocr.dpi else 1
    for (left, top, *_), text, _ in ocr.words:
        if left * scale > width or top * scale > height:
            raise DataError(f"the word {text[:40]!r} is outside the {width} x {height} picture")
    return float(scale)


def check_text(words: Sequence[tuple[str, Line | None]]) -> None:
    """Raise DataError unless some words, as the OCR has them, are like the runs in their boxes."""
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
    if len(pairs) >= FEWEST_WORDS and agreeing < LEAST_AGREEMENT * len(pairs):
        raise DataError(
            "the boxes do not hold the OCR's words; it is of another picture, or misread this one"
        )
