"""Train the second encoder, which reads Cyrillic, Greek and CJK.

usage: python tools/train_scripts.py FACE_LIST REFERENCE_DIR OUTPUT_DIR MINUTES
FACE_LIST is from list_scripts.py. An interrupted run goes on from where it stopped.
"""

import sys
from pathlib import Path

from deepfont.training.scripts.run import train_scripts

fonts, references, output = map(Path, sys.argv[1:4])
latin = Path(__file__).parents[1] / "weights" / "encoder.safetensors"
train_scripts(fonts, references, latin, output, float(sys.argv[4]))
