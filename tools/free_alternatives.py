"""Fill the `free_alternatives` of each family in families.csv that is not open.

usage: python tools/free_alternatives.py
They are the first of `deepfont similar`. Only a copy or a stand-in may lack a package.
"""

import csv
import io
from collections.abc import Iterator
from itertools import islice

from deepfont import FontIdentifier
from deepfont.engine.matching.naming import ALTERNATIVES
from deepfont.get.offers import offer_for
from deepfont.io.files import DATA, write_bytes

identifier = FontIdentifier()


def alternatives(name: str) -> Iterator[str]:
    for place, design in enumerate(identifier.similar_to_name(name, top=12)):
        replaces = name in (*design.stands_in_for, *design.same_design)
        if offer_for(design.family).package or (replaces and not place):
            yield design.family


path = DATA / "families.csv"
rows = list(csv.DictReader(io.StringIO(path.read_text("utf-8"))))
for row in rows:
    if not identifier.families[row["family"]].is_open:
        row["free_alternatives"] = "|".join(islice(alternatives(row["family"]), ALTERNATIVES))
writer = csv.DictWriter(table := io.StringIO(), rows[0].keys(), lineterminator="\n")
writer.writeheader()
writer.writerows(rows)
write_bytes(path, table.getvalue().encode())
