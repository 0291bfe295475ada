"""The usable faces in font files, and in folders of them."""

import csv
import io
import re
import string
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import uharfbuzz as hb

from deepfont.errors import FontError
from deepfont.fonts.alphabets import CYRILLIC, GREEK
from deepfont.fonts.faces import Face, FaceFile, Family, FontSet, name_key
from deepfont.fonts.families import known_families
from deepfont.fonts.names import join_families, list_instances, read_face, read_family
from deepfont.fonts.opening import check_undamaged, find_fonts, open_font, read_font
from deepfont.fonts.styles import style_name

NAMES_FILE = "faces.csv"
LATIN_CASES = string.ascii_uppercase, string.ascii_lowercase
OTHER_LETTERS = (
    *(case(a.common) for a in (CYRILLIC, GREEK) for case in (str.lower, str.upper)),
    "大中人",
    "のにはを",
    "이다는의",
)
T = TypeVar("T")
COLUMNS = ("file", "family", "weight", "italic")
SLOPES = {"0": False, "false": False, "1": True, "true": True}
WEIGHT = re.compile(r"([1-9]\d{0,2}|1000)(\.0*)?")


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
    """Find the faces with a Latin alphabet in some files, and under a folder."""
    paths = list(dict.fromkeys([*paths, *(find_fonts(folder) if folder else [])]))
    given = given_names(folder, paths) if folder else {}
    found: list[tuple[FaceFile, Family]] = []
    skipped: list[str] = []
    for path in track(paths):
        try:
            found += list_faces(path, read_font(path, cache))
        except FontError as error:
            skipped.append(f"{path}: {error}")
    named = settle_names(found, given, skipped)
    if not named:
        raise no_fonts(skipped, folder)
    families = {f.face.family: known_families().get(f.face.family, own) for f, own in named[::-1]}
    return FontSet([file for file, _ in named], families, skipped)


def no_fonts(skipped: list[str], folder: Path | None = None) -> FontError:
    """Return the error for when nothing could be used."""
    example = f" ({skipped[0]})" if skipped else ""
    return FontError(f"no usable font files{f' in {folder}' if folder else ''}{example}")


def given_names(folder: Path, paths: list[Path]) -> dict[Path, Face]:
    """Read the folder's faces.csv, which overrides the names in the font files that it lists."""
    table = folder / NAMES_FILE
    return _read_name_table(table, set(paths)) if table.exists() else {}


def list_faces(
    path: Path, data: bytes, *, instances: bool = False, any_script: bool = False
) -> list[tuple[FaceFile, Family]]:
    """List a file's faces with a Latin alphabet, as it names them. Raises FontError for none.

    A variable font is its default instance, or all its `instances`. With `any_script`, a Cyrillic,
    Greek or CJK alphabet will do.
    """
    check_undamaged(data)
    faces = []
    for index in range(open_font(data).face.count):
        latin = _has_alphabet(font := open_font(data, index), LATIN_CASES)
        if not (latin or (any_script and _has_alphabet(font, OTHER_LETTERS))):
            continue
        varied = list_instances(font) if instances and font.face.has_var_data else []
        for style, axes in varied or [("", ())]:
            face = read_face(open_font(data, index, axes), path.stem, style)
            faces.append((FaceFile(face, path, index, axes, latin), read_family(font)))
    if not faces:
        raise FontError(
            "no Latin, Cyrillic, Greek or CJK alphabet" if any_script else "no Latin alphabet"
        )
    return faces


def settle_names(
    found: list[tuple[FaceFile, T]], given: dict[Path, Face], skipped: list[str]
) -> list[tuple[FaceFile, T]]:
    """Give faces their final names, and move all but the first of each name to `skipped`.

    A web font comes as one file for each script, so those with Latin letters go first.
    """
    found = sorted(found, key=lambda pair: not pair[0].has_latin)
    kept: dict[tuple[str, str], tuple[FaceFile, T]] = {}
    for (file, extra), face in zip(found, join_families([f.face for f, _ in found]), strict=True):
        face = given.get(file.path, face)
        key = name_key(face.family), f"{name_key(face.style or '')} {face.weight} {face.italic}"
        if key in kept:
            skipped.append(f"{file.path}: the same face as {kept[key][0].path} ({face.name})")
        else:
            kept[key] = replace(file, face=face), extra
    return list(kept.values())


def _has_alphabet(font: hb.Font, alphabets: Iterable[str]) -> bool:
    return any(
        all(
            (glyph := font.get_nominal_glyph(ord(letter)))
            and (extents := font.get_glyph_extents(glyph))
            and extents.height
            for letter in alphabet
        )
        for alphabet in alphabets
    )


def _read_name_table(table: Path, fonts: set[Path]) -> dict[Path, Face]:
    """Read the faces of the files that a CSV lists. Each must be one of `fonts`."""
    try:
        text = table.read_text("utf-8-sig")
        delimiter = max(",;\t", key=text.lstrip().partition("\n")[0].count)
        lines = list(csv.reader(io.StringIO(text), delimiter=delimiter))
    except (OSError, UnicodeError, csv.Error) as error:
        raise FontError(f"{table}: cannot be read as UTF-8 CSV ({error})") from error
    rows = {
        n: [cell.strip() for cell in row] for n, row in enumerate(lines, 1) if "".join(row).strip()
    }
    header = [cell.lower() for cell in rows.pop(min(rows))] if rows else []
    if missing := [column for column in COLUMNS if column not in header]:
        raise FontError(f"{table}: the first row must name the columns; it lacks {missing[0]!r}")
    faces = {}
    for number, cells in rows.items():
        row = dict(zip(header, cells, strict=False))
        file, family, weight, slope = (row.get(column, "") for column in COLUMNS)
        path, italic = table.parent / file.replace("\\", "/"), SLOPES.get(slope.lower())
        if path not in fonts:
            raise FontError(f"{table}, row {number}: there is no font file {file!r}")
        if not family or not WEIGHT.fullmatch(weight) or italic is None:
            raise FontError(
                f"{table}, row {number}: needs a family, a weight from 1 to 1000 and italic as "
                f"0 or 1, not {family!r}, {weight!r} and {slope!r}"
            )
        value = int(float(weight))
        faces[path] = Face(" ".join(family.split()), style_name(value, italic), value, italic)
    return faces
