"""Accuracy on a set of line crops, by kind of image, by text size and by number of letters.

usage: python benchmarks/accuracy.py SET_DIR [MODEL_DIR]
SET_DIR is as validation_set.py writes it. A twin of the labelled family counts as right.
"""

import bisect
import csv
import sys
from collections import defaultdict
from pathlib import Path

from deepfont import FontIdentifier
from deepfont.fonts.faces import Face
from deepfont.paper.evaluation.scoring import Accuracy, judge

RANGES = {"size_px": ([0, 13, 17, 25, 41], "px"), "letters": ([0, 6, 11, 16, 21], "letters")}

folder, identifier = Path(sys.argv[1]), FontIdentifier(*sys.argv[2:])
groups = defaultdict(list)
for row in csv.DictReader((folder / "labels.csv").read_text("utf-8").splitlines()):
    fonts = identifier.identify(folder / "images" / row["file"]).fonts
    twins = identifier.families[row["family"]].twins
    outcome = judge(fonts, Face(row["family"]), twins, float(row["size_px"]))
    groups[0, 0, "All"].append(outcome)
    groups[1, 0, row["kind"].replace("_", " ").capitalize()].append(outcome)
    for order, (column, (starts, unit)) in enumerate(RANGES.items(), 2):
        place = bisect.bisect(starts, int(row[column]))
        start, end = starts[place - 1], starts[place : place + 1]
        name = f"{start}-{end[0] - 1}" if end else f"{start} or more"
        groups[order, start, f"{name if start else f'Under {end[0]}'} {unit}"].append(outcome)

print("| | Lines | Top-1 | Top-5 | Called confident | Right when confident |\n" + "|---" * 6 + "|")
for (*_, name), outcomes in sorted(groups.items()):
    top1, top5, _, _, sure, right = Accuracy.of(outcomes)
    figures = (f"{100 * share:.1f}" for share in (top1, top5, sure, right))
    print("|", " | ".join([name, str(len(outcomes)), *figures]), "|")
