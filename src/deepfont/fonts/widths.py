"""The widths and optical sizes of the built-in families' other cuts, which a catalog lacks."""

import csv
from functools import cache
from typing import NamedTuple

from deepfont.files import DATA

CUTS_TABLE = DATA / "cuts.csv"  # tools/measure_cuts.py writes it.


class Proportions(NamedTuple):
    """Where a cut stands in its family."""

    width: float
    """In percent of the normal width."""
    optical_size: float | None
    """In points."""


@cache
def known_proportions() -> dict[tuple[str, str], Proportions]:
    """Return the package's table of cuts, by family and style."""
    with CUTS_TABLE.open(encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file)
    return {
        (family, style): Proportions(float(width), float(size) if size else None)
        for family, style, width, size in rows
    }
