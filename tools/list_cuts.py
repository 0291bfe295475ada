"""List the other cuts of the built-in families, for `deepfont train-encoder --cuts`.

usage: python tools/list_cuts.py OUTPUT_FILE WEB_DIR [FONT_DIR...]
WEB_DIR is from fetch_cuts.py. A FONT_DIR may hold any fonts; those with the name of one of the
built-in families are listed.
"""

import contextlib
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from deepfont.errors import FontError
from deepfont.fonts.faces import Face, FaceFile, Family, name_key
from deepfont.fonts.families import known_families
from deepfont.fonts.folders import list_faces
from deepfont.fonts.names import SLOPE_WORD
from deepfont.fonts.opening import find_fonts, open_font, read_font
from deepfont.fonts.styles import WEIGHT_WORDS, axis_name, style_name
from deepfont.training.face_lists import write_face_list

CACHE = Path("runs/encoder/font-cache")
CUT_WORD = (
    r"(?:Semi|Extra|Ultra)?-?(?:Condensed|Expanded)|Narrow|Display|Caption|Subhead|\d+(?:pt)?"
)
PLAIN_WORD = "|".join([*WEIGHT_WORDS, SLOPE_WORD.pattern, "regular|roman|normal"])


def find_cuts(families: dict[str, Family], web: Path, *folders: Path) -> list[FaceFile]:
    """List the cuts in a folder from fetch_cuts.py, and in `folders` of any fonts."""
    files = [file for file in web_faces(web) if file.face.family in families]
    return files + [file for folder in folders for file in named_faces(folder, families)]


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
    known = {name_key(name): name for name in families}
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


if __name__ == "__main__":
    output, *folders = (Path(word).resolve() for word in sys.argv[1:])
    popular = {n: f for n, f in known_families().items() if f.popularity and not f.is_commercial}
    write_face_list(output, find_cuts(popular, *folders))
