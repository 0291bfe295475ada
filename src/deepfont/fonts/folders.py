"""The usable faces in a folder of fonts."""

import string
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import uharfbuzz as hb

from deepfont.errors import FontError
from deepfont.fonts.faces import Face, FaceFile, Family, FontSet
from deepfont.fonts.families import known_families
from deepfont.fonts.files import find_fonts, open_font, read_font
from deepfont.fonts.name_table import read_name_table
from deepfont.fonts.names import read_face, read_family

NAMES_FILE = "faces.csv"


def scan_folder(
    folder: Path,
    cache: Path | None = None,
    track: Callable[[list[Path]], Iterable[Path]] = iter,
) -> FontSet:
    """Find every face under `folder` that has a Latin alphabet. `track` can show progress."""
    return scan_fonts([], folder, cache, track)


def scan_fonts(
    paths: list[Path],
    folder: Path | None = None,
    cache: Path | None = None,
    track: Callable[[list[Path]], Iterable[Path]] = iter,
) -> FontSet:
    """Find the faces with a Latin alphabet in some files, and under a folder.

    A faces.csv in the folder overrides the names in the font files that it lists.
    """
    paths = list(dict.fromkeys([*paths, *(find_fonts(folder) if folder else [])]))
    table = folder and folder / NAMES_FILE
    given = read_name_table(table, set(paths)) if table and table.exists() else {}
    files: dict[Face, FaceFile] = {}
    families: dict[str, Family] = {}
    skipped = []
    for path in track(paths):
        try:
            for font in _latin_fonts(read_font(path, cache)):
                face = given.get(path) or read_face(font, path.stem)
                if face in files:
                    skipped.append(f"{path}: the same face as {files[face].path}")
                    continue
                files[face] = FaceFile(face, path, font.face.index)
                if face.family not in families:
                    families[face.family] = known_families().get(face.family) or read_family(font)
        except FontError as error:
            skipped.append(f"{path}: {error}")
    if not files:
        example = f" ({skipped[0]})" if skipped else ""
        raise FontError(f"no usable font files{f' in {folder}' if folder else ''}{example}")
    return FontSet(list(files.values()), families, skipped)


def _latin_fonts(data: bytes) -> Iterator[hb.Font]:
    fonts = [open_font(data, index) for index in range(open_font(data).face.count)]
    latin = [font for font in fonts if _has_alphabet(font)]
    if not latin:
        raise FontError("no Latin alphabet")
    yield from latin


def _has_alphabet(font: hb.Font) -> bool:
    return any(
        all(
            (glyph := font.get_nominal_glyph(ord(letter)))
            and (extents := font.get_glyph_extents(glyph))
            and extents.height
            for letter in alphabet
        )
        for alphabet in (string.ascii_uppercase, string.ascii_lowercase)
    )
