"""Finding the other cuts of a catalog's families: their releases, widths and optical sizes."""

import contextlib
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from deepfont.catalog.build import on_all_cores
from deepfont.catalog.specimens import Description, describe, draw_specimens
from deepfont.catalog.store import Catalog
from deepfont.encoder.runtime import Encoder
from deepfont.errors import FontError
from deepfont.fonts.faces import Face, FaceFile, Family, name_key
from deepfont.fonts.files import find_fonts, open_font, read_font
from deepfont.fonts.folders import list_faces
from deepfont.fonts.instances import axis_name
from deepfont.fonts.names import SLOPE_WORD, WEIGHT_WORDS, style_name
from deepfont.synthesis.shaping import Typeface

CACHE = Path("runs/encoder/font-cache")
CUT_WORD = (
    r"(?:Semi|Extra|Ultra)?-?(?:Condensed|Expanded)|Narrow|Display|Caption|Subhead|\d+(?:pt)?"
)
PLAIN_WORD = "|".join([*WEIGHT_WORDS, SLOPE_WORD.pattern, "regular|roman|normal"])


def find_cuts(families: dict[str, Family], web: Path, *folders: Path) -> list[FaceFile]:
    """List the cuts in a folder from fetch_cuts.py, and in `folders` of any fonts."""
    files = [file for file in web_faces(web) if file.face.family in families]
    return files + [file for folder in folders for file in named_faces(folder, families)]


def describe_cuts(files: list[FaceFile], catalog: Catalog, encoder: Encoder) -> Catalog:
    """Return a catalog of the cuts that can be described."""
    descriptions = list(on_all_cores(lambda file: describe_cut(file, encoder), files))
    faces = [file.face for file, found in zip(files, descriptions, strict=True) if found]
    return Catalog.of(encoder, faces, catalog.families, [*filter(None, descriptions)])


def web_faces(folder: Path) -> Iterator[FaceFile]:
    """List what fetch_cuts.py saved, by its file names."""
    for path in find_fonts(folder):
        family, italic = path.relative_to(folder).parts[0], "italic" in path.stem
        if weight := re.search(r"-latin-(\d{3})", path.stem):
            yield FaceFile(_face(family, "", int(weight[1]), italic), path)
            continue
        axes = {axis.tag: axis for axis in open_font(read_font(path, CACHE)).face.axis_infos}
        bold = axes.get("wght")
        lightest, heaviest = (bold.min_value, bold.max_value) if bold else (400, 400)
        for weight in range(100, 1000, 100):
            for name, place in _places(axes) if lightest <= weight <= heaviest else ():
                face = _face(family, name, weight, italic)
                yield FaceFile(face, path, axes=(("wght", weight), *place))


def _places(axes: dict) -> Iterator[tuple[str, tuple]]:
    """Name the ends of a font's widths and optical sizes, and the points half way to them."""
    for tag in ("wdth", "opsz"):
        if axis := axes.get(tag):
            ends = {axis.min_value, axis.max_value} - {axis.default_value}
            for value in (*ends, *(round((end * axis.default_value) ** 0.5) for end in ends)):
                yield axis_name(tag, value).removeprefix("Normal"), ((tag, value),)


def named_faces(folder: Path, families: dict[str, Family]) -> Iterator[FaceFile]:
    """List the faces whose name is a family's, with at most the words of a cut and a style."""
    known = {name_key(name): name for name, facts in families.items() if facts.popularity}
    for path in find_fonts(folder):
        with contextlib.suppress(FontError):
            for file, _ in list_faces(path, read_font(path, CACHE)):
                words = file.face.name.split()
                ends = [n for n in range(len(words) + 1) if name_key(" ".join(words[:n])) in known]
                rest = " ".join(words[ends[-1] :]) if ends else "?"
                if not re.sub(rf"{CUT_WORD}|{PLAIN_WORD}|\s", "", rest, flags=re.IGNORECASE):
                    family = known[name_key(" ".join(words[: ends[-1]]))]
                    cut = re.sub(r"\b0?(\d+)\b", r"\1pt", "".join(re.findall(CUT_WORD, rest)[:1]))
                    weight = min(max(round(file.face.weight, -2), 100), 900)
                    yield replace(file, face=_face(family, cut, weight, file.face.italic))


def _face(family: str, cut: str, weight: int, italic: bool) -> Face:
    style = style_name(weight, italic)
    if cut not in family:
        style = f"{cut} {style}".removesuffix(" Regular")
    return Face(family, style, weight, italic)


def describe_cut(file: FaceFile, encoder: Encoder) -> Description | None:
    """Describe a face, unless it is damaged or lacks a letter."""
    with contextlib.suppress(FontError):
        found = describe(draw_specimens(Typeface.open(file, CACHE)), encoder)
        return found if found.glyphs.any(1).all() and found.legibility > 0.4 else None
    return None
