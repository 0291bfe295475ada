"""What the reports say of a font. A PDF's own name is a fact, so it comes before any match."""

import textwrap
from collections.abc import Sequence

from deepfont.fonts.faces import Face
from deepfont.fonts.families import known_families
from deepfont.fonts.pdf_names import face_from_pdf_name
from deepfont.fonts.styles import style_name
from deepfont.results import Font, Line, Match

BOLD = 600  # This is the least weight that counts as bold.
FAKED_BOLD = 700  # Where a PDF strokes its letters, every match has at least this weight.


def best_match(font: Font) -> Match | None:
    """Return the font's first match, or None if its script cannot be named."""
    return font.matches[0] if font.is_named else None


def face_of(match: Match) -> Face:
    """Return a match's family and style."""
    return Face(match.family, match.style, match.weight, match.italic)


def matched_name(font: Font) -> str | None:
    """Return the family and style that the font's letters suggest, if they suggest any."""
    best = best_match(font)
    return Face(best.family, best.style).name if best else None


def embedded_face(font: Font) -> Face | None:
    """Return the face that a PDF's name for the font means, if it means one."""
    return face_from_pdf_name(font.embedded_name or "")


def stated_name(font: Font) -> str | None:
    """Return the name that the file itself gives the font, unless that says nothing about it."""
    return font.missing_name or (font.embedded_name if embedded_face(font) else None)


def stated_face(font: Font) -> Face | None:
    """Return the face that a file's name for the font means, with any style that the file adds.

    CSS asks for a style apart from the name, and a PDF can fake one. All the matches then have it.
    """
    if font.missing_name:
        return face_of(font.matches[0])
    if not (named := embedded_face(font)):
        return None
    weight, italic = named.weight or 400, bool(named.italic)
    if font.is_named and (font.verdict != "closest" or len(font.matches) > 1):
        if weight < BOLD and all((match.weight or 0) >= FAKED_BOLD for match in font.matches):
            weight = FAKED_BOLD
        italic = italic or all(match.italic for match in font.matches)
    if (weight, italic) == (named.weight, named.italic):
        return named
    return Face(named.family, style_name(weight, italic), weight, italic)


def not_embedded(name: str, style: str | None) -> str:
    """Describe a font that a file only names. Its style is given if the name means another."""
    meant = face.style if (face := face_from_pdf_name(name)) else "Regular"
    return f"{name} ({'' if style in (None, meant) else f'{style}, '}not embedded)"


def single_name(font: Font) -> str | None:
    """Return the best name for a format that has room for only one."""
    return font.embedded_name if embedded_face(font) else matched_name(font)


def bold_and_italic(font: Font) -> tuple[bool, bool]:
    """Tell whether the font is bold, and whether it is italic.

    A PDF's name need not state the style, so the letters count too. A mere lookalike does not.
    """
    named, best = stated_face(font), best_match(font)
    faces = [
        face for face in (named, None if named and font.verdict == "closest" else best) if face
    ]
    return any((face.weight or 0) >= BOLD for face in faces), any(face.italic for face in faces)


def free_alternatives(font: Font) -> dict[str, tuple[str, ...]]:
    """Return the free alternatives to the PDF's family and to the best match's, by family."""
    found = {}
    if (face := embedded_face(font)) and face.family in known_families():
        found[face.family] = known_families()[face.family].free_alternatives
    if best := best_match(font):
        found[best.family] = best.free_alternatives
    return {family: names for family, names in found.items() if names}


def alternative_faces(font: Font) -> tuple[str, ...]:
    """Name the open faces that can be used in place of the font."""
    return tuple(Face(face.family, face.style).name for face in font.alternatives)


def best_alternatives(font: Font) -> tuple[str, ...]:
    """Return the one list of free alternatives for a report that has room for only one."""
    return alternative_faces(font) or next(iter(free_alternatives(font).values()), ())


def longest(lines: Sequence[Line]) -> Line:
    """Return the run with the most text, which stands for the others."""
    return max(lines, key=lambda line: len(line.text))


def example_of(lines: Sequence[Line]) -> str:
    """Quote the longest of some runs, say where it is, and count the others."""
    line, others = longest(lines), len(lines) - 1
    text = f'"{textwrap.shorten(line.text, 40, placeholder="...")}" ' if line.text else ""
    more = f", and {others} more" if others else ""
    return f"{text}at {','.join(map(str, line.box))}{more}"
