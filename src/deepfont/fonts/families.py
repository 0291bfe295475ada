"""Facts about well-known families that their font files do not hold."""

import csv
from functools import cache
from itertools import islice
from typing import Any

from deepfont.fonts.faces import Family
from deepfont.io.files import DATA

BUILT_IN = " (built-in)"  # follows a built-in family's name when a user's other design has it too


@cache
def known_families() -> dict[str, Family]:
    """Return the package's table of families, by name."""
    with (DATA / "families.csv").open(encoding="utf-8", newline="") as file:
        return {row[0]: _family(row) for row in islice(csv.reader(file), 1, None)}


def pack_families(families: dict[str, Family]) -> dict[str, dict[str, Any]]:
    """Return what a model stores of its families. `own` marks those that are not the table's."""
    return {
        name: {"license": f.license, "url": f.url, "own": f != known_families().get(name)}
        for name, f in families.items()
    }


def unpack_families(stored: dict[str, dict[str, Any]]) -> dict[str, Family]:
    """Restore families, with the package's present facts for those that came from its table."""
    known = known_families()
    return {
        name: known[name]
        if name in known and not facts.get("own")
        else Family(facts["license"], facts["url"])
        for name, facts in stored.items()
    }


def _family(row: list[str]) -> Family:
    _, terms, url, downloads, sources, twins, aliases, originals, other_script = row[:9]
    language, package, alternatives, kind = row[9:]
    return Family(
        terms,
        url or None,
        float(downloads),
        _names(twins),
        _names(aliases),
        _names(originals),
        bool(other_script),
        package or None,
        _names(alternatives),
        int(sources or 0),
        language or None,
        kind or None,
    )


def _names(cell: str) -> tuple[str, ...]:
    return tuple(cell.split("|")) if cell else ()
