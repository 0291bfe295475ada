"""Which fonts a brand allows."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from deepfont.engine.matching.choices import Names
from deepfont.engine.matching.designs import Designs
from deepfont.errors import DataError
from deepfont.fonts.faces import Face, name_key
from deepfont.fonts.pdf_names import face_from_pdf_name
from deepfont.report.text import listed

MOST_LISTED = 8
WIDTHS = "condensed|narrow", "expanded|extended"


class BrandFamily(NamedTuple):
    """One of a brand's families."""

    name: str
    faces: tuple[Face, ...]
    """The styles that a strict check allows."""
    aliases: tuple[str, ...] = ()
    stand_ins: tuple[str, ...] = ()
    """If the catalog lacks this family, the free ones whose letters are taken for its own."""

    def has_style(self, face: Face) -> bool:
        """Tell whether one of the family's faces has the weight, slope and width of `face`."""
        return _style(face) in map(_style, self.faces)


class Brand(NamedTuple):
    """The families that text may be set in. With `strict`, only in their own styles."""

    families: tuple[BrandFamily, ...]
    strict: bool = False

    @property
    def name(self) -> str:
        """The families in one line, with their styles if only those are allowed."""
        return listed([_family_name(family, self.strict) for family in self.families], MOST_LISTED)


def choose_brand(designs: Designs, names: Sequence[str] = (), *, strict: bool = False) -> Brand:
    """Make a brand of the named families and those of the user's catalog.

    If any name is in that catalog, the rest of the catalog is left out. Raises DataError for an
    unknown name.
    """
    known, own = Names(designs.faces, designs.families), set(designs.own)
    found = {name: known.find(name) for name in (_catalog_name(n, designs) for n in names)}
    chosen: list[BrandFamily] = []
    for name, numbers in found.items():
        if not numbers:
            raise DataError(f"{known.unknown(name)} (`deepfont index` can learn a new font)")
        faces = [designs.faces[n] for n in sorted(own.intersection(numbers)) or numbers]
        facts = designs.families[faces[0].family]
        originals = {name_key(original): original for original in facts.stands_in_for}
        if (key := name_key(name)) in originals and key != name_key(faces[0].family):
            stand_ins = tuple(dict.fromkeys(face.family for face in faces))
            chosen.append(BrandFamily(originals[key], tuple(faces), stand_ins=stand_ins))
        else:
            chosen += _families(designs, faces)
    if not any(own.intersection(numbers) for numbers in found.values()):
        chosen += _families(designs, (designs.faces[number] for number in designs.own))
    if not chosen:
        raise DataError("give the brand's fonts, as the names of families or as a catalog")
    merged: dict[str, BrandFamily] = {}
    for family in chosen:
        earlier = merged[family.name].faces if family.name in merged else ()
        merged[family.name] = family._replace(faces=earlier + family.faces)
    return Brand(tuple(merged.values()), strict)


def _catalog_name(name: str, designs: Designs) -> str:
    """Take "Myriad Pro" for the catalog's "Myriad", even if a font stands in for that edition."""
    face, key = face_from_pdf_name(name), name_key(name)
    originals = {name_key(n) for family in designs.families.values() for n in family.stands_in_for}
    is_edition = key in originals - set(map(name_key, designs.families))
    return face.family if is_edition and face and face.family in designs.families else name


def _families(designs: Designs, faces: Iterable[Face]) -> list[BrandFamily]:
    return [BrandFamily(f.family, (f,), designs.families[f.family].aliases) for f in faces]


def _family_name(family: BrandFamily, strict: bool) -> str:
    styles = list(dict.fromkeys(face.style for face in family.faces if face.style))
    notes = [f"only {listed(styles, MOST_LISTED)}"] if strict and styles else []
    if family.stand_ins:
        notes.append(f"judged in pictures by its likeness to {listed(family.stand_ins, 2)}")
    return f"{family.name} ({'; '.join(notes)})" if notes else family.name


def _style(face: Face) -> tuple[object, ...]:
    widths = (bool(re.search(width, face.name, re.IGNORECASE)) for width in WIDTHS)
    return face.weight or 400, bool(face.italic), *widths
