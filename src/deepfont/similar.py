"""The glyph descriptors of a font that a user names, or gives as a file."""

from pathlib import Path

import numpy as np

from deepfont.engine.catalog.specimens import Description
from deepfont.engine.catalog.store import MAIN
from deepfont.engine.matching.choices import choose_faces, most_regular
from deepfont.engine.matching.matcher import Matcher
from deepfont.fonts.alphabets import CJK
from deepfont.fonts.faces import name_key
from deepfont.io.pixels import Floats


def resemblance(matcher: Matcher, font: Description) -> Floats:
    """Return (faces,) similarities to a font: in CJK if it has it, or else in its first script."""
    scripts = {MAIN: font, **font.others}
    for script in (CJK.script, *matcher.scripts):
        if script in matcher.scripts and script in scripts and scripts[script].glyphs.any():
            return matcher.search(script).resemblance(scripts[script].glyphs)
    return np.zeros(len(matcher.faces), np.float32)


def described_name(matcher: Matcher, font: str) -> tuple[Description, str | None]:
    """Return a font's descriptors, and its family if the catalog has that.

    A family stands for its most regular face. A commercial font that the catalog lacks stands for
    its best-known clone, which is then an alternative to it, and so not its own family.
    """
    faces, families = matcher.faces, matcher.families
    numbers = choose_faces(faces, families, [font])
    family = max((faces[n].family for n in numbers), key=lambda name: families[name].renown)
    numbers.sort(key=lambda number: number not in matcher.own)
    face = most_regular(faces, (n for n in numbers if faces[n].family == family))
    commercial = name_key(font) in map(name_key, families[family].stands_in_for)
    return matcher.catalog.description(face), None if commercial else family


def described_file(matcher: Matcher, path: Path) -> Description:
    """Return the descriptors of the most regular face in a font file."""
    from deepfont.fonts.folders import no_fonts
    from deepfont.indexing.entries import index_fonts

    skipped: list[str] = []
    if not (entries := index_fonts([path], matcher.model, skipped)):
        raise no_fonts(skipped)
    faces = list(entries)
    description = entries[faces[most_regular(faces, range(len(faces)))]].description
    assert description
    return description
