"""Judging one font, by a PDF's name for it or else by its letters."""

from difflib import SequenceMatcher
from functools import lru_cache
from typing import Literal, NamedTuple

from deepfont.check.brand import Brand, BrandFamily
from deepfont.fonts.faces import Face, name_key
from deepfont.fonts.families import known_families
from deepfont.fonts.pdf_names import face_from_pdf_name, names_family
from deepfont.report.names import face_of
from deepfont.results import Font, Line, Match

Status = Literal["off-brand", "unsure", "on-brand"]

ON_BRAND, OFF_BRAND = 0.8, 0.05  # These are probabilities of being in one of the brand's families.
FEWEST_LETTERS = 4  # Fewer may be icons, or be taken for another font's.
LARGE_PX, LARGE_WEIGHT = 40, 1.5  # A letter of this size shows so much more of its design.
SYMBOL_FONTS = "Symbol", "ZapfDingbats", "Wingdings", "Wingdings 2", "Wingdings 3", "Webdings"
LEAST_RESEMBLANCE = 0.5  # "NHaasGroteskDS" may be short for "Neue Haas Grotesk Display".


class Judgment(NamedTuple):
    """A font's status, and the reason for it as a sentence."""

    status: Status
    reason: str


OTHER_STYLE = Judgment("off-brand", "The family is the brand's, but this style is not.")
TOO_SHORT = Judgment("unsure", "There are too few letters to tell. It may be an icon or a logo.")


def judge(font: Font, brand: Brand) -> Judgment:
    """Judge a font that was matched against the brand's families and all the others together."""
    if font.missing_name:
        return judge_name(font.missing_name, brand, face_of(font.matches[0]))
    by_letters = _judge_letters(font, brand)
    if not (font.embedded_name and (face := face_from_pdf_name(font.embedded_name))):
        return by_letters
    by_name = judge_name(font.embedded_name, brand)
    if by_name == OTHER_STYLE:  # The bare name of a family does not say what its style is.
        is_plain = face.style == "Regular" and "regular" not in name_key(font.embedded_name)
        return by_letters if is_plain and by_letters.status == "on-brand" else by_name
    if by_name.status != "off-brand" or face.family in known_families():
        return by_name
    if any(_may_stand_for(face.family, family.name) for family in brand.families):
        return by_letters
    return TOO_SHORT if _is_weak_evidence(font) else by_name


@lru_cache(maxsize=1024)  # A catalog can have a thousand families, and pages repeat their names.
def judge_name(name: str, brand: Brand, set_as: Face | None = None) -> Judgment:
    """Judge a font by a file's name for it. `set_as` has the style that the file asks for.

    A name that means nothing is off-brand, since no viewer will find the brand's font by it.
    Symbol fonts draw bullets and check marks, and never fail a check.
    """
    face = face_from_pdf_name(name)
    families = [
        family
        for family in brand.families
        if any(names_family(name, spelling) for spelling in (family.name, *family.aliases))
    ]
    if face and families:
        if brand.strict and not any(family.has_style(set_as or face) for family in families):
            return OTHER_STYLE
        return Judgment("on-brand", "The file names one of the brand's fonts.")
    if any(names_family(name, family) for family in SYMBOL_FONTS):
        return Judgment("unsure", "This font draws bullets and other symbols.")
    return Judgment("off-brand", "The file names a font that is not the brand's.")


def _judge_letters(font: Font, brand: Brand) -> Judgment:
    if not font.is_named:
        return Judgment("unsure", "Fonts cannot be named for this script.")
    fitting = [(m, families) for m in font.matches if (families := _families_of(m, brand))]
    probability = sum(match.probability for match, _ in fitting)
    if probability >= ON_BRAND:
        best, families = fitting[0]
        if brand.strict and not any(family.has_style(face_of(best)) for family in families):
            return TOO_SHORT if _is_weak_evidence(font) else OTHER_STYLE
        return Judgment("on-brand", "The letters are the brand's.")
    if _is_weak_evidence(font):
        return TOO_SHORT
    # Text in a commercial font may fit its free stand-in badly, though better than any other.
    nearest_stands_in = any(family.stand_ins for family in _families_of(font.matches[0], brand))
    if probability > OFF_BRAND or nearest_stands_in:
        return Judgment("unsure", "The letters are close to the brand's, but may be a lookalike's.")
    return Judgment("off-brand", "The letters are not the brand's.")


def _families_of(match: Match, brand: Brand) -> list[BrandFamily]:
    names = {match.family, *match.same_design}
    return [family for family in brand.families if names & {family.name, *family.stand_ins}]


def _may_stand_for(name: str, family: str) -> bool:
    """Tell whether an unknown name could be the family's, abbreviated or in another language."""
    resemblance = SequenceMatcher(None, name_key(name), name_key(family)).ratio()
    return resemblance >= LEAST_RESEMBLANCE or not (name + family).isascii()


def _is_weak_evidence(font: Font) -> bool:
    """Tell whether the letters are too few and too small to fail a check, and name no font."""
    letters = sum(
        _letters(line) * (LARGE_WEIGHT if (line.size_px or 0) >= LARGE_PX else 1)
        for line in font.lines
    )
    return font.verdict != "confident" and letters < FEWEST_LETTERS


def _letters(line: Line) -> float:
    """Count a run's letters. If they were not read, as in CJK, take each to be a square."""
    if line.text:
        return sum(character.isalnum() for character in line.text)
    short, long = sorted((line.box[2] - line.box[0], line.box[3] - line.box[1]))
    return round(long / (line.size_px or short or 1))
