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
        name: Family(
            license_, url, float(uses), _names(twins), _names(aliases), _names(clones), bool(other)
        )
        for name, license_, url, uses, twins, aliases, clones, other in rows
    }


def pack_families(families: dict[str, Family]) -> dict[str, dict[str, str | None]]:
    """Return what a model stores of its families: only what font files themselves say."""
    return {name: {"license": f.license, "url": f.url} for name, f in families.items()}


def unpack_families(stored: dict[str, dict[str, str | None]]) -> dict[str, Family]:
    """Restore families, with the package's present facts for those that it knows."""
    return {
        name: known_families().get(name) or Family(facts["license"], facts["url"])
        for name, facts in stored.items()
    }


def _names(cell: str) -> tuple[str, ...]:
    return tuple(cell.split("|")) if cell else ()
