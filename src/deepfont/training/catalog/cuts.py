"""A family's other cuts: earlier releases, widths and optical sizes, and which a catalog needs."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from deepfont.engine.catalog.blocks import mean_cosines
from deepfont.engine.catalog.describing import build_catalog
from deepfont.engine.catalog.specimens import Description
from deepfont.engine.catalog.store import Catalog
from deepfont.engine.model.folder import Model
from deepfont.engine.model.manifest import Manifest
from deepfont.fonts.faces import Face, Family, FontSet
from deepfont.training.face_lists import read_face_list

# These are distances: 1 less the mean cosine between two faces' glyphs.
SAME = 0.008  # A cut that is this near to a face of its family adds nothing.
NEAR = 0.08  # One that is further than this would not be recognized.
LEAD = 2.5  # One in between is needed unless other families are this many times as far.
COPY = 0.04  # One that is far from its own family, but this near to another, is a copy of that.
LENDER = 0.2  # If that family has less than this share of the renown, it is the copy instead.
LEAST_LEGIBILITY = 0.4
USUAL_WEIGHTS = 400, 700, 300, 900, 100, 500, 600, 200, 800


def read_cuts(path: Path, families: dict[str, Family]) -> FontSet:
    """Read a list of cuts. Those of other families than these are left out."""
    return FontSet([f for f in read_face_list(path) if f.face.family in families], families, [])


def describe_cuts(cuts: FontSet, model: Model, cache: Path | None) -> Catalog:
    """Return a catalog of the cuts that are legible and lack no letter."""

    def is_whole(cut: Description) -> bool:
        return bool(cut.glyphs.any(1).all()) and cut.legibility > LEAST_LEGIBILITY

    only_main = replace(model, manifest=Manifest(model.manifest.scripts[:1]))
    return build_catalog(cuts, only_main, cache, wanted=is_whole)


def with_needed_cuts(catalog: Catalog, cuts: Catalog, model: Model) -> Catalog:
    """Add the cuts that the catalog would otherwise misname, the usual weights first."""
    both, first = catalog + cuts, len(catalog.faces)
    letters = both.glyphs.swapaxes(0, 1)
    names = np.array([face.family for face in both.faces])
    renowns = np.array([both.families[face.family].renown for face in both.faces])
    taken = np.arange(len(letters)) < first
    all_distances = 1 - mean_cosines(letters[first:], letters, model.alphabet.prominence)[0]
    turns = {weight: turn for turn, weight in enumerate(USUAL_WEIGHTS)}
    for number, face in sorted(enumerate(cuts.faces), key=lambda c: turns.get(c[1].weight or 0, 9)):
        distances = all_distances[number]
        design = np.isin(names, [face.family, *catalog.families[face.family].twins])
        own, other = distances[taken & design].min(), distances[taken & ~design].min(initial=1)
        wanted = own > NEAR or (own > SAME and other < LEAD * own)
        lenders = (renowns > LENDER * renowns[first + number])[:first] & ~design[:first]
        borrowed = own > NEAR and distances[:first][lenders].min(initial=1) < COPY
        taken[first + number] = wanted and not borrowed and not _named_apart(face, catalog)
    return both.only(np.flatnonzero(taken).tolist())


def _named_apart(face: Face, catalog: Catalog) -> bool:
    """Tell whether such widths are a family of their own, as Roboto Condensed is."""
    return any(
        words[0] in (face.style or "") and f"{face.family} {word}" in catalog.families
        for words in (("Condensed", "Narrow"), ("Narrow",), ("Expanded",))
        for word in words
    )
