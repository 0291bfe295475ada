"""Finding the known families' other cuts and other scripts in folders of any fonts."""

import contextlib
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from deepfont.errors import FontError
from deepfont.fonts.faces import Axes, Face, FaceFile, name_key
from deepfont.fonts.folders import list_faces
from deepfont.fonts.names import SLOPE_WORD
from deepfont.fonts.opening import find_fonts, open_font, read_font
from deepfont.fonts.styles import WEIGHT_WORDS, axis_name, style_name

# These are the names that tools/fetch_cuts.py and fetch_scripts.py save, in a family's folder.
WEB_FILE = re.compile(r".*-(?:(\d{3})-?|standard-)(normal|italic)?\.woff2")
CUT_WORD = (
    r"(?:Semi|Extra|Ultra)?-?(?:Condensed|Expanded)|Narrow|Display|Caption|Subhead|\d+(?:pt)?"
)
PLAIN_WORD = "|".join([*WEIGHT_WORDS, SLOPE_WORD.pattern, "regular|roman|normal"])


def find_cuts(
    families: Collection[str], folders: Iterable[Path], cache: Path | None = None
) -> list[FaceFile]:
    """List the faces of some families in all their releases, widths and optical sizes."""
    known = {name_key(name): name for name in families}
    found: list[FaceFile] = []
    for path in (path for folder in folders for path in find_fonts(folder)):
        family = next((folder.name for folder in path.parents[:2] if folder.name in families), None)
        with contextlib.suppress(FontError):
            if family and (web := WEB_FILE.fullmatch(path.name)):
                found += _web_faces(family, path, web, cache)
            else:
                found += _named_faces(known, path, cache)
    return found


def find_scripts(
    families: Collection[str], folders: Iterable[Path], cache: Path | None = None
) -> list[FaceFile]:
    """List the faces of some families in their usual cut, which may have other scripts."""
    files = find_cuts(families, folders, cache)
    return [
        f for f in files if f.face.style == style_name(f.face.weight or 400, bool(f.face.italic))
    ]


def _web_faces(
    family: str, path: Path, name: re.Match[str], cache: Path | None
) -> Iterator[FaceFile]:
    """List a static font by its file's name, or a variable one at the ends of its axes."""
    italic = name[2] == "italic"
    if name[1]:
        yield FaceFile(_face(family, "", int(name[1]), italic), path)
        return
    axes = {axis.tag: axis for axis in open_font(read_font(path, cache)).face.axis_infos}
    bold = axes.get("wght")
    lightest, heaviest = (bold.min_value, bold.max_value) if bold else (400, 400)
    for weight in range(100, 1000, 100):
        for cut, place in _places(axes) if lightest <= weight <= heaviest else ():
            yield FaceFile(
                _face(family, cut, weight, italic), path, axes=(("wght", weight), *place)
            )


def _places(axes: dict[str, Any]) -> Iterator[tuple[str, Axes]]:
    """Name the ends of a font's widths and optical sizes, and the points half way to them."""
    for tag in ("wdth", "opsz"):
        if axis := axes.get(tag):
            ends = {axis.min_value, axis.max_value} - {axis.default_value}
            for value in (*ends, *(round((end * axis.default_value) ** 0.5) for end in ends)):
                yield axis_name(tag, value).removeprefix("Normal"), ((tag, value),)


def _named_faces(known: dict[str, str], path: Path, cache: Path | None) -> Iterator[FaceFile]:
    """List the faces whose name is a family's, with at most the words of a cut and a style."""
    for file, _ in list_faces(path, read_font(path, cache)):
        words = file.face.name.split()
        ends = [n for n in range(len(words) + 1) if name_key(" ".join(words[:n])) in known]
        rest = " ".join(words[ends[-1] :]) if ends else "?"
        if not re.sub(rf"{CUT_WORD}|{PLAIN_WORD}|\s", "", rest, flags=re.IGNORECASE):
            family = known[name_key(" ".join(words[: ends[-1]]))]
            cut = re.sub(r"\b0?(\d+)\b", r"\1pt", "".join(re.findall(CUT_WORD, rest)[:1]))
            weight = min(max(round(file.face.weight or 400, -2), 100), 900)
            yield replace(file, face=_face(family, cut, weight, bool(file.face.italic)))


def _face(family: str, cut: str, weight: int, italic: bool) -> Face:
    style = style_name(weight, italic)
    if cut not in family:
        style = f"{cut} {style}".removesuffix(" Regular")
    return Face(family, style, weight, italic)
