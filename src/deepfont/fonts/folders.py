"""The usable faces in a folder of fonts."""

import csv
import string
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import uharfbuzz as hb

from deepfont.errors import FontError
from deepfont.fonts.faces import Face, FaceFile, Family, FontSet
from deepfont.fonts.families import known_families
from deepfont.fonts.files import find_fonts, open_font, read_font
from deepfont.fonts.names import read_face, read_family, style_name

NAMES_FILE = "faces.csv"
NAME_COLUMNS = ("file", "family", "weight", "italic")
ITALIC_VALUES = {"0": False, "false": False, "1": True, "true": True}


def scan_folder(
    folder: Path,
    cache: Path | None = None,
    track: Callable[[list[Path]], Iterable[Path]] = iter,
) -> FontSet:
    """Find every face under `folder` that has a Latin alphabet. `track` can show progress.

    A faces.csv in the folder overrides the names in the font files that it lists.
    """
    paths = find_fonts(folder)
    given = _given_names(folder / NAMES_FILE, set(paths))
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
        raise FontError(f"{folder}: no usable font files{example}")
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


def _given_names(table: Path, fonts: set[Path]) -> dict[Path, Face]:
    if not table.exists():
        return {}
    try:
        with table.open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.reader(file))
    except (OSError, UnicodeError, csv.Error) as error:
        raise FontError(f"{table}: cannot be read as UTF-8 CSV ({error})") from error
    lines = [(n, [cell.strip() for cell in row]) for n, row in enumerate(rows, 1)]
    lines = [(number, cells) for number, cells in lines if any(cells)]
    header = [cell.lower() for cell in lines[0][1]] if lines else []
    if not set(NAME_COLUMNS) <= set(header):
        raise FontError(f"{table}: the first row must have {','.join(NAME_COLUMNS)}, with commas")
    names = {}
    for number, cells in lines[1:]:
        row = dict(zip(header, cells, strict=False))
        file_name, family, weight, slope = (row.get(column, "") for column in NAME_COLUMNS)
        path = table.parent / file_name.replace("\\", "/")
        if path not in fonts:
            raise FontError(f"{table}, row {number}: there is no font file {file_name!r}")
        italic = ITALIC_VALUES.get(slope.lower())
        if not family or not weight.isdecimal() or not 1 <= int(weight) <= 1000 or italic is None:
            raise FontError(
                f"{table}, row {number}: needs a family, a weight from 1 to 1000 and italic as "
                f"0 or 1, not {family!r}, {weight!r} and {slope!r}"
            )
        names[path] = Face(family, style_name(int(weight), italic), int(weight), italic)
    return names
