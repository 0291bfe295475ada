"""List the open families' other cuts or other scripts, for training an encoder.

usage: python tools/list_faces.py cuts|scripts OUTPUT_FILE FONT_DIR...
A FONT_DIR is from fetch_cuts.py or fetch_scripts.py, or holds any fonts.
"""

import sys
from pathlib import Path

from deepfont.fonts.families import known_families
from deepfont.training.catalog.listing import find_cuts, find_scripts
from deepfont.training.face_lists import write_face_list

find = {"cuts": find_cuts, "scripts": find_scripts}[sys.argv[1]]
output, *folders = (Path(word).resolve() for word in sys.argv[2:])
families = {name for name, family in known_families().items() if family.is_open}
write_face_list(output, find(families, folders, output.parent / "font-cache"))
