"""The glyph descriptors of a font that a user names, or gives as a file."""

from pathlib import Path

from deepfont.fonts.faces import name_key
from deepfont.imaging.pixels import Floats
from deepfont.matching.choices import choose_faces, most_regular
from deepfont.matching.matcher import Matcher


def glyphs_by_name(matcher: Matcher, font: str) -> tuple[Floats, str | None]:
    """Return a font's (characters, dims) descriptors, and its family.

    A family stands for its most regular face. A commercial name stands for its best-known clone,
    which is then an alternative to it, and so not its own family.
    """
    faces, families = matcher.faces, matcher.families
    numbers = choose_faces(faces, families, [font])
    family = max((faces[n].family for n in numbers), key=lambda name: families[name].popularity)
    numbers.sort(key=lambda number: number not in matcher.own)
    face = most_regular(faces, (n for n in numbers if faces[n].family == family))
    commercial = name_key(font) in map(name_key, families[family].stands_in_for)
    return matcher.catalog.description(face).glyphs, None if commercial else family


def glyphs_in_file(matcher: Matcher, path: Path) -> Floats:
    """Return the descriptors of the most regular face in a font file."""
    from deepfont.catalog.index import index_fonts
    from deepfont.fonts.folders import no_fonts

    skipped: list[str] = []
    if not (entries := index_fonts([path], matcher.model, skipped)):
        raise no_fonts(skipped)
    faces = list(entries)
    description = entries[faces[most_regular(faces, range(len(faces)))]].description
    assert description
    return description.glyphs
