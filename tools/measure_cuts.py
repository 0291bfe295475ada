"""Write cuts.csv, which has the widths and optical sizes of the built-in families' other cuts.

usage: python tools/measure_cuts.py CUTS_FILE [CACHE_DIR]
CUTS_FILE is from list_faces.py. Unpacked web fonts are kept in CACHE_DIR.
"""

import csv
import io
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import uharfbuzz as hb

from deepfont.fonts.faces import FaceFile
from deepfont.fonts.opening import open_font, read_font
from deepfont.io.files import write_bytes
from deepfont.retype.font_files import cut_of
from deepfont.training.face_lists import read_face_list
from deepfont.web.css import CUTS_TABLE, Proportions


def rows(files: Iterable[FaceFile], cache: Path | None = None) -> Iterator[tuple[str, ...]]:
    """Yield a row for each cut that has an optical size, or a width other than the normal one.

    A match has only a name, so a plain one such as "Bold" stands for the family's usual cut. Of
    several cuts with one name, the first is measured, since a catalog considers that one first.
    """
    firsts = {file.face: file for file in reversed(list(files)) if cut_of(file.face)}
    for face, file in firsts.items():
        font = open_font(read_font(file.path, cache), file.index, file.axes)
        width = font.get_style_value(hb.StyleTag.WIDTH)
        sized = any(axis.tag == "opsz" for axis in font.face.axis_infos)
        size = f"{font.get_style_value(hb.StyleTag.OPTICAL_SIZE):g}" if sized else ""
        if size or width != 100:
            yield face.family, face.style or "", f"{width:g}", size


if __name__ == "__main__":
    cuts, *cache = map(Path, sys.argv[1:])
    table = csv.writer(text := io.StringIO(), lineterminator="\n")
    table.writerow(("family", "style", *Proportions._fields))
    table.writerows(sorted(rows(read_face_list(cuts), *cache)))
    write_bytes(CUTS_TABLE, text.getvalue().encode())
