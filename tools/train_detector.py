"""Train the text detector.

usage: python tools/train_detector.py OUTPUT_DIR MINUTES PICTURE_DIR FONT_DIR [OTHER_SCRIPTS_DIR...]
It starts from weights/detector.safetensors, if that is there. An interrupted run goes on from where
it stopped.
"""

import sys
from pathlib import Path

from deepfont.training.detector.run import train_detector

output, minutes, pictures, fonts, *others = sys.argv[1:]
weights = Path(__file__).parents[1] / "weights" / "detector.safetensors"
start = weights if weights.exists() else None
train_detector(
    Path(fonts), list(map(Path, others)), Path(pictures), Path(output), float(minutes), start
)
