"""Add to a catalog the other cuts of its families that it would otherwise misname.

usage: python tools/add_cuts.py MODEL_DIR OUTPUT_FILE WEB_DIR [FONT_DIR...]
WEB_DIR is from fetch_cuts.py. A FONT_DIR may hold any fonts; those with the name of one of the
catalog's families are looked at.
"""

import sys
from pathlib import Path

import numpy as np
from cuts import describe_cuts, find_cuts

from deepfont.catalog.store import CATALOG_FILE, Catalog
from deepfont.encoder.runtime import ENCODER_FILE, Encoder
from deepfont.fonts.faces import Face
from deepfont.matching.similarity import LOOK_WEIGHTS

# Distances are 1 less the mean cosine between two faces' glyphs.
SAME = 0.008  # a cut this near to a face of its family adds nothing
NEAR = 0.08  # one further than this would not be recognized
LEAD = 2.5  # one in between is needed unless other families are this many times as far
COPY = 0.04  # one that is not near its own family, but this near to another, is the other's


def needed(catalog: Catalog, cuts: Catalog) -> list[int]:
    """Choose among the cuts, the usual weights first, counting those chosen so far."""
    both, first = catalog + cuts, len(catalog.faces)
    weighted = both.glyphs * np.sqrt(LOOK_WEIGHTS)[:, None, None]
    looks = weighted.transpose(1, 0, 2).reshape(len(both.faces), -1)
    looks /= np.linalg.norm(looks, axis=1, keepdims=True)
    names = np.array([face.family for face in both.faces])
    taken = np.arange(len(looks)) < first
    order = [400, 700, 300, 900, 100, 500, 600, 200, 800]
    all_distances = 1 - looks[first:] @ looks.T
    for n in sorted(range(len(cuts.faces)), key=lambda n: order.index(cuts.faces[n].weight)):
        family, distances = cuts.faces[n].family, all_distances[n]
        design = np.isin(names, [family, *catalog.families[family].twins])
        own, other = distances[taken & design].min(), distances[taken & ~design].min()
        wanted = own > NEAR or (own > SAME and other < LEAD * own)
        borrowed = own > NEAR and distances[:first][~design[:first]].min() < COPY
        taken[first + n] = wanted and not borrowed and not _named_apart(cuts.faces[n], catalog)
    return np.flatnonzero(taken[first:]).tolist()


def _named_apart(face: Face, catalog: Catalog) -> bool:
    """Tell whether such widths are a family of their own, as Roboto Condensed is."""
    return any(
        words[0] in face.style and f"{face.family} {word}" in catalog.families
        for words in (("Condensed", "Narrow"), ("Narrow",), ("Expanded",))
        for word in words
    )


def main() -> None:
    model, output, *folders = map(Path, sys.argv[1:])
    encoder, catalog = Encoder(model / ENCODER_FILE), Catalog.load(model / CATALOG_FILE)
    cuts = describe_cuts(find_cuts(catalog.families, *folders), catalog, encoder)
    chosen = needed(catalog, cuts)
    faces = [cuts.faces[number] for number in chosen]
    added = Catalog.of(encoder, faces, catalog.families, [*map(cuts.description, chosen)])
    (catalog + added).save(output)
    print(f"{len(faces):,} of {len(cuts.faces):,} cuts added, in {len(added.families):,} families")


if __name__ == "__main__":
    main()
