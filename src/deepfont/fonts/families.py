"""Facts about well-known families that their font files do not hold."""

import csv
from functools import cache
from typing import Any

from deepfont.fonts.faces import Family
from deepfont.io.files import DATA

BUILT_IN = " (built-in)"  # follows a built-in family's name when a user's other design has it too


@cache
def known_families() -> dict[str, Family]:
    """Return the package's table of families, by name."""
    with (DATA / "families.csv").open(encoding="utf-8", newline="") as file:
        return {row["family"]: _family(row) for row in csv.DictReader(file)}


def pack_families(families: dict[str, Family]) -> dict[str, dict[str, Any]]:
    """Return what a model stores of its families. `own` marks those that are not the table's."""
    return {
        name: {"license": f.license, "url": f.url, "own": f != known_families().get(name)}
        for name, f in families.items()
    }


def unpack_families(stored: dict[str, dict[str, Any]]) -> dict[str, Family]:
    """Restore families, with the package's present facts for those that came from its table."""
    return {
        name: known_families()[name]
        if name in known_families() and not facts.get("own")
        else Family(facts["license"], facts["url"])
        for name, facts in stored.items()
    }


def _family(row: dict[str, str]) -> Family:
    return Family(
        license=row["license"],
        url=row["url"] or None,
        popularity=float(row["popularity"]),
        twins=_names(row["twins"]),
        aliases=_names(row["aliases"]),
        stands_in_for=_names(row["stands_in_for"]),
        other_script=bool(row["other_script"]),
        package=row["package"] or None,
        free_alternatives=_names(row["free_alternatives"]),
        sources=int(row["sources"] or 0),
        language=row["language"] or None,
    )


def _names(cell: str) -> tuple[str, ...]:
    return tuple(cell.split("|")) if cell else ()
