"""Fit the matcher's constants on held-out renders, and check its verdicts there.

usage: python benchmarks/calibration.py FONT_DIR [MODEL_DIR]
FONT_DIR holds the fonts of the model's catalog.
"""

import itertools
import sys
from pathlib import Path

import numpy as np

from deepfont.evaluation.renders import held_out_lines
from deepfont.files import DATA
from deepfont.fonts.folders import scan_folder
from deepfont.matching import calibration, glyphs

LINES = 2000
CACHE = Path("runs/encoder/font-cache")

fonts = scan_folder(Path(sys.argv[1]), CACHE)
matcher = glyphs.GlyphMatcher.load(Path(sys.argv[2]) if sys.argv[2:] else DATA)
names = np.array([face.family for face in matcher.catalog.faces])
evidence, right = [], []
for face, line in held_out_lines(fonts, LINES, CACHE):
    if reading := matcher.read(line.pixels):
        evidence.append(reading.evidence)
        right.append(np.isin(names, [face.family, *fonts.families[face.family].twins]))
# The lines' families are equally likely, so the fit leaves popularity out.
_, family, sizes = np.unique(names, return_inverse=True, return_counts=True)
priors = -np.log(sizes[family], dtype=np.float32)


def log_loss(scores: list[glyphs.Scores], scale: float, power: float) -> float:
    calibration.SCALE, calibration.STRENGTH_POWER = scale, power
    chances = [
        calibration.softmax(calibration.log_odds(*s, priors)) @ r
        for s, r in zip(scores, right, strict=True)
    ]
    return float(-np.log(np.maximum(chances, 1e-4)).mean())


for weight in (0, 0.05, 0.1, 0.2, glyphs.STYLE_WEIGHT):
    glyphs.STYLE_WEIGHT = weight
    scores = [matcher.compare(item) for item in evidence]
    # A typical line has a strength near 150; the grid is of the whole factor there.
    grid = itertools.product((80, 110, 140, 180, 230, 300), (0.25, 0.4, 0.55, 0.7))
    loss, scale, power = min((log_loss(scores, f / 150**p, p), f / 150**p, p) for f, p in grid)
    top1 = np.mean([r[s.similarity.argmax()] for s, r in zip(scores, right, strict=True)])
    print(
        f"STYLE_WEIGHT {glyphs.STYLE_WEIGHT}: SCALE {scale:.1f}, STRENGTH_POWER {power}, "
        f"log loss {loss:.3f}, top1 {top1:.1%}"
    )

shares = [1, 2, 5, 10, 25, 50, 75, 90]
print("Percentiles of the best similarity:", shares)
for label, hidden in (("in the catalog", 0), ("left out of it", 1)):
    best = [(s.similarity - hidden * r).max() for s, r in zip(scores, right, strict=True)]
    print(f"  font {label}:", np.percentile(best, shares).round(3))
