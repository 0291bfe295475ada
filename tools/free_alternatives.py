"""Fill the `free_alternatives` of each commercial family in families.csv.

usage: python tools/free_alternatives.py
A family with the same metrics comes first. The rest are the most similar in the built-in catalog.
"""

import csv
import io
import math

from deepfont import FontIdentifier
from deepfont.get.offers import offer_for
from deepfont.io.files import DATA, write_bytes

SAME_METRICS = {
    "Arial": "Liberation Sans",
    "Book Antiqua": "P052",
    "Bookman Old Style": "URW Bookman",
    "Calibri": "Carlito",
    "Cambria": "Caladea",
    "Century Gothic": "URW Gothic",
    "Century Schoolbook": "C059",
    "Charter": "XCharter",
    "Comic Sans MS": "Comic Relief",
    "Courier": "Nimbus Mono PS",
    "Courier New": "Liberation Mono",
    "Georgia": "Gelasio",
    "Helvetica": "Nimbus Sans",
    "ITC Avant Garde Gothic": "URW Gothic",
    "Menlo": "DejaVu Sans Mono",
    "Palatino": "P052",
    "Segoe UI": "Selawik",
    "Times": "Nimbus Roman",
    "Times New Roman": "Liberation Serif",
    "Utopia": "Heuristica",
}
RENOWN_BONUS = 0.015  # The similarity that a family gains by being e times as well known.
STAND_IN_BONUS = 0.15  # What it gains by having been drawn after the commercial one.
identifier = FontIdentifier()
families = identifier.families


def alternatives(name: str) -> list[str]:
    """Choose three different designs, of which the last two can be downloaded."""
    near = sorted(
        identifier.similar_to_name(name, top=25),
        key=lambda design: (
            -design.similarity
            - RENOWN_BONUS * math.log(families[design.family].renown)
            - STAND_IN_BONUS * (name in design.stands_in_for)
        ),
    )
    chosen = [SAME_METRICS[name]] if name in SAME_METRICS else []
    for family in (design.family for design in near):
        taken = {twin for other in chosen for twin in (other, *families[other].twins)}
        if len(chosen) < 3 and family not in taken and offer_for(family).package:
            chosen.append(family)
    return chosen


path = DATA / "families.csv"
rows = list(csv.DictReader(io.StringIO(path.read_text("utf-8"))))
for row in rows:
    if row["family"] in families and families[row["family"]].is_commercial:
        row["free_alternatives"] = "|".join(alternatives(row["family"]))
writer = csv.DictWriter(table := io.StringIO(), rows[0].keys(), lineterminator="\n")
writer.writeheader()
writer.writerows(rows)
write_bytes(path, table.getvalue().encode())
