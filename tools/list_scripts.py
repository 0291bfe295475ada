"""List the built-in families' Cyrillic, Greek and CJK fonts, for `--scripts`.

usage: python tools/list_scripts.py OUTPUT_FILE WEB_DIR [FONT_DIR...]
WEB_DIR is from fetch_scripts.py. A FONT_DIR may hold any fonts; those with the name of one of the
built-in families are listed first, since they also have digits and punctuation.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from list_cuts import named_faces

from deepfont.fonts.faces import Face, FaceFile
from deepfont.fonts.families import known_families
from deepfont.fonts.opening import find_fonts
from deepfont.fonts.styles import style_name
from deepfont.training.face_lists import write_face_list


def web_faces(folder: Path) -> Iterator[FaceFile]:
    for path in find_fonts(folder):
        weight, italic = int(re.findall(r"-(\d{3})-", path.name)[-1]), "italic" in path.stem
        yield FaceFile(Face(path.parent.name, style_name(weight, italic), weight, italic), path)


if __name__ == "__main__":
    output, web, *folders = (Path(word).resolve() for word in sys.argv[1:])
    families = {name: f for name, f in known_families().items() if not f.is_commercial}
    files = [file for folder in folders for file in named_faces(folder, families)]
    usual = [f for f in files if f.face.style == style_name(f.face.weight, f.face.italic)]
    write_face_list(output, (f for f in [*usual, *web_faces(web)] if f.face.family in families))
