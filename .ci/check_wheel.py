"""Check that a wheel is small enough, holds the model and holds no fonts."""

import sys
import zipfile
from pathlib import Path

from deepfont.fonts.faces import FONT_SUFFIXES

LARGEST = 35_000_000

wheel = Path(sys.argv[1])
files = [Path(name) for name in zipfile.ZipFile(wheel).namelist()]
assert wheel.stat().st_size <= LARGEST, f"{wheel.stat().st_size:,} bytes"
model = {
    "encoder.onnx",
    "quick.onnx",
    "full.onnx",
    "scripts.onnx",
    "detector.onnx",
    "catalog.npz",
    "manifest.json",
}
assert {*model, "MODEL_CARD.md", "py.typed"} <= {file.name for file in files}
assert not [file for file in files if file.suffix.lower() in FONT_SUFFIXES]
print(f"{wheel.name}: {wheel.stat().st_size / 1e6:.1f} MB")
