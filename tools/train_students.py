"""Train the two color encoders to give the built-in gray encoder's descriptors.

usage: python tools/train_students.py OUTPUT MINUTES PICTURES REFERENCES FONTS [OTHER_FONTS...]
They go on from weights/students.safetensors, if that is there, and else from the gray encoder's
weights. An interrupted run goes on from where it stopped.
"""

import sys
from pathlib import Path

from deepfont.engine.model.folder import Model
from deepfont.training.students.run import open_batches, train_students

output, pictures, references, fonts, *others = map(Path, [sys.argv[1], *sys.argv[3:]])
weights = Path(__file__).parents[1] / "weights"
start = next(filter(Path.exists, (weights / f"{n}.safetensors" for n in ("students", "encoder"))))
batches = open_batches(Model.open(), fonts, others, pictures, references, output / "font-cache")
train_students(batches, start, output, float(sys.argv[2]))
