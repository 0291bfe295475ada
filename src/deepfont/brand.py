"""Judging whether text is set in a brand's fonts."""

from collections.abc import Collection, Iterable
from typing import Literal

from deepfont.fonts.pdf_names import names_family
from deepfont.results import Font

Status = Literal["on-brand", "off-brand", "unsure"]

ON_BRAND, OFF_BRAND = 0.8, 0.05  # probabilities of being in one of the brand's families
FEWEST_LETTERS = 4  # fewer may be an icon or a logo, and never fail a check
SYMBOL_FONTS = "Symbol", "ZapfDingbats", "Wingdings", "Wingdings 2", "Wingdings 3", "Webdings"


def judge(font: Font, brand: Collection[str]) -> Status:
    """Judge a font that was matched against the brand's families and the built-in ones together."""
    if font.missing_name:
        return judge_name(font.missing_name, brand)
    if not font.is_named:
        return "unsure"
    probability = sum(
        match.probability
        for match in font.matches
        if any(name in brand for name in (match.family, *match.same_design))
    )
    if probability >= ON_BRAND:
        return "on-brand"
    letters = sum(character.isalnum() for line in font.lines for character in line.text)
    return "off-brand" if probability <= OFF_BRAND and letters >= FEWEST_LETTERS else "unsure"


def judge_name(name: str, brand: Iterable[str]) -> Status:
    """Judge a font that a PDF names and does not embed.

    A name that means nothing is off-brand, since no viewer will find the brand's font by it.
    Symbol fonts draw bullets and check marks, and never fail a check.
    """
    if any(names_family(name, family) for family in brand):
        return "on-brand"
    return "unsure" if any(names_family(name, family) for family in SYMBOL_FONTS) else "off-brand"
