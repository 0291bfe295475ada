"""Telling a user's copy of a known family from another design that has the same name."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from deepfont.engine.catalog.guessing import with_guesses
from deepfont.engine.catalog.specimens import Description, describe, draw_specimens
from deepfont.engine.catalog.store import MAIN, Catalog
from deepfont.engine.model.folder import CATALOG_FILE, Model
from deepfont.fonts.faces import Face, Family, FontSet
from deepfont.fonts.families import BUILT_IN, known_families
from deepfont.io.files import DATA

# These are mean cosines between letters. Two releases of a face are usually above SURELY_SAME. A
# weight that the catalog lacks, or a face that it knows from pictures, can be lower. That counts as
# the family if it is above LEAST_SAME, and if no other family is nearer by more than MARGIN.
SURELY_SAME, LEAST_SAME, MARGIN = 0.95, 0.8, 0.05


def join_catalogs(builtin: Catalog, own: Catalog) -> Catalog:
    """Put a user's faces after the built-in ones.

    A user's family that has a built-in family's name and letters joins it. One that has only its
    name keeps its own facts, and the built-in family is renamed.
    """
    members, families, renamed = _members(builtin.faces), dict(own.families), {}
    for name, numbers in _members(own.faces).items():
        letters = (own.description(number) for number in numbers)
        if name in members and _is_design(builtin, members[name], letters):
            families[name] = builtin.families[name]
            continue
        if name in members:
            renamed[name] = name + BUILT_IN
        if families[name] == known_families().get(name):  # Release 0.2 stored these by name alone.
            families[name] = Family()
    return _renamed(builtin, renamed) + with_guesses(replace(own, families=families), builtin)


def confirm_families(fonts: FontSet, cache: Path | None = None) -> dict[str, Family]:
    """Return the fonts' families. One with only a built-in family's name has its file's facts."""
    from deepfont.fonts.names import read_family
    from deepfont.fonts.opening import open_font, read_font
    from deepfont.fonts.rendering.shaping import Typeface

    model, builtin = Model.open(), Catalog.load(DATA / CATALOG_FILE)
    members, families = _members(builtin.faces), dict(fonts.families)
    for name, numbers in _members([file.face for file in fonts.files]).items():
        files = [fonts.files[number] for number in numbers]
        letters = (describe(draw_specimens(Typeface.open(f, cache)), model) for f in files)
        if name in members and not _is_design(builtin, members[name], letters):
            families[name] = read_family(open_font(read_font(files[0].path, cache), files[0].index))
    return families


def _is_design(catalog: Catalog, family: list[int], faces: Iterable[Description]) -> bool:
    """Return whether any of the faces has the letters of a catalog's family."""
    block = catalog.blocks[MAIN]
    for face in faces:
        nearest = block.nearest(face, np.array(family))[1][0]
        if nearest >= SURELY_SAME or nearest >= max(LEAST_SAME, block.nearest(face)[1][0] - MARGIN):
            return True
    return False


def _members(faces: list[Face]) -> dict[str, list[int]]:
    members = defaultdict(list)
    for number, face in enumerate(faces):
        members[face.family].append(number)
    return members


def _renamed(catalog: Catalog, names: dict[str, str]) -> Catalog:
    faces = [f._replace(family=names[f.family]) if f.family in names else f for f in catalog.faces]
    families = {
        names.get(name, name): family._replace(twins=tuple(names.get(t, t) for t in family.twins))
        for name, family in catalog.families.items()
    }
    return replace(catalog, faces=faces, families=families)
