"""The usable faces in font files, and in folders of them."""

import string
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import uharfbuzz as hb

from deepfont.errors import FontError
from deepfont.fonts.alphabets import CYRILLIC, GREEK
from deepfont.fonts.damage import check_undamaged
from deepfont.fonts.faces import Face, FaceFile, Family, FontSet, name_key
from deepfont.fonts.families import known_families
from deepfont.fonts.instances import list_instances
from deepfont.fonts.name_table import read_name_table
from deepfont.fonts.names import join_families, read_face, read_family
from deepfont.fonts.opening import find_fonts, open_font, read_font

NAMES_FILE = "faces.csv"
LATIN_CASES = string.ascii_uppercase, string.ascii_lowercase
OTHER_LETTERS = (
    *(case(a.common) for a in (CYRILLIC, GREEK) for case in (str.lower, str.upper)),
    "大中人",
    "のにはを",
    "이다는의",
)
T = TypeVar("T")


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
    return read_name_table(table, set(paths)) if table.exists() else {}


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
