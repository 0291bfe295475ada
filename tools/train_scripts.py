"""Train the second encoder, which reads Cyrillic, Greek and CJK.

usage: python tools/train_scripts.py FACE_LIST REFERENCE_DIR OUTPUT_DIR MINUTES
FACE_LIST is from list_faces.py. It starts from weights/scripts.safetensors, if that is there.
An interrupted run goes on from where it stopped.
"""

import sys
from pathlib import Path

from deepfont.training.scripts.run import train_scripts

fonts, references, output = map(Path, sys.argv[1:4])
weights = Path(__file__).parents[1] / "weights"
start = path if (path := weights / "scripts.safetensors").exists() else None
train_scripts(fonts, references, weights / "encoder.safetensors", output, float(sys.argv[4]), start)
