"""Facts about well-known families that their font files do not hold."""

import csv
from functools import cache

from deepfont.files import DATA
from deepfont.fonts.faces import Family


@cache
def known_families() -> dict[str, Family]:
    """Return the package's table of families, by name."""
    with (DATA / "families.csv").open(encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file)
    return {
        name: Family(license_, url, float(popularity), *map(_names, lists))
        for name, license_, url, popularity, *lists in rows
    }


def _names(cell: str) -> tuple[str, ...]:
    return tuple(cell.split("|")) if cell else ()
