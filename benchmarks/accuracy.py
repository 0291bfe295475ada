"""Accuracy on a set of line crops, by kind of image, by text size and by number of letters.

usage: python benchmarks/accuracy.py SET_DIR [MODEL_DIR]
SET_DIR is as validation_set.py writes it. A twin of the labelled family counts as right.
"""

import bisect
import csv
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

from deepfont import FontIdentifier

RANGES = {"size_px": ([0, 13, 17, 25, 41], "px"), "letters": ([0, 6, 11, 16, 21], "letters")}

folder, identifier = Path(sys.argv[1]), FontIdentifier(*sys.argv[2:])
groups = defaultdict(list)
for row in csv.DictReader((folder / "labels.csv").read_text("utf-8").splitlines()):
    fonts = identifier.identify(folder / "images" / row["file"]).fonts
    right = {row["family"], *identifier.families[row["family"]].twins}
    hits = [match.family in right for font in fonts[:1] for match in font.matches]
    sure = bool(fonts) and fonts[0].verdict == "confident"
    outcome = any(hits[:1]), any(hits), sure, sure and hits[0]
    groups[0, 0, "All"].append(outcome)
    groups[1, 0, row["kind"].replace("_", " ").capitalize()].append(outcome)
    for order, (column, (starts, unit)) in enumerate(RANGES.items(), 2):
        place = bisect.bisect(starts, int(row[column]))
        start, end = starts[place - 1], starts[place : place + 1]
        name = f"{start}-{end[0] - 1}" if end else f"{start} or more"
        groups[order, start, f"{name if start else f'Under {end[0]}'} {unit}"].append(outcome)

print("| | Lines | Top-1 | Top-5 | Called confident | Right when confident |\n" + "|---" * 6 + "|")
for (*_, name), outcomes in sorted(groups.items()):
    top1, top5, sure, both = 100 * np.mean(outcomes, axis=0)
    figures = (f"{figure:.1f}" for figure in (top1, top5, sure, 100 * both / max(sure, 1e-9)))
    print("|", " | ".join([name, str(len(outcomes)), *figures]), "|")
