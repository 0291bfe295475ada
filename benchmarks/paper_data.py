"""Lay out the fonts and the real crops for the experiments of docs/paper.md.

usage: python benchmarks/paper_data.py CORPUS OUTPUT SET_DIR...
Each SET_DIR has images/ and a labels.csv with file and family. OUTPUT gets fonts/, with the
Regular, Bold and Italic of the 40 families with the most crops, and class folders for each set.
"""

import csv
import shutil
import sys
from collections import Counter
from pathlib import Path

from deepfont.fonts.families import known_families

FAMILIES = 40
STYLES = ("Regular", "Bold", "Italic")


def rows(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


corpus, output, *sets = map(Path, sys.argv[1:])
crops = [(folder, row) for folder in sets for row in rows(folder / "labels.csv")]
counts = Counter(row["family"] for _, row in crops if row["family"] in known_families())
chosen: dict[str, str] = {}  # twins are one design, and so one family here
for family, _ in counts.most_common():
    if family not in chosen and len(set(chosen.values())) < FAMILIES:
        chosen = dict.fromkeys([family, *known_families()[family].twins], family) | chosen

(output / "fonts").mkdir(parents=True)
with (output / "fonts" / "faces.csv").open("w", encoding="utf-8", newline="") as file:
    table = csv.writer(file)
    table.writerow(["file", "family", "weight", "italic"])
    for face in rows(corpus / "faces.csv"):
        if face["family"] in chosen.values() and face["style"] in STYLES:
            copy = Path(shutil.copy(corpus / face["file"], output / "fonts"))
            table.writerow([copy.name, face["family"], face["weight"], face["italic"]])
for folder, row in crops:
    if row["family"] in chosen:
        target = output / folder.name / chosen[row["family"]]
        target.mkdir(parents=True, exist_ok=True)
        shutil.copy(folder / "images" / row["file"], target)
