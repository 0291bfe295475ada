"""Guessing the letters of a face that were never seen, from the faces that are most like it."""

from dataclasses import replace

import numpy as np

from deepfont.engine.catalog.blocks import Block, stored
from deepfont.engine.catalog.store import Catalog
from deepfont.io.pixels import unit

NEIGHBORS = 6
# A face's letters all differ from its neighbors' in much the same way, as by being bolder. This
# share of the mean difference is carried over to the guesses.
OWN_SHARE = 0.7


def with_guesses(catalog: Catalog, donors: Catalog | None = None) -> Catalog:
    """Fill the gaps in a catalog's alphabets, from the complete faces in it or in `donors`."""
    sources = (donors or catalog).blocks
    blocks = {s: _filled(block, sources.get(s, block)) for s, block in catalog.blocks.items()}
    return replace(catalog, blocks=blocks)


def _filled(block: Block, donors: Block) -> Block:
    seen = np.asarray(block.letters().any(2))
    partial = np.flatnonzero(seen.any(0) & ~seen.all(0))
    if not len(partial) or not len(complete := np.flatnonzero(donors.is_complete())):
        return block
    glyphs, guessed = block.letters().copy(), block.guessed.copy()
    for column in partial.tolist():
        face, known = block.description(column), seen[:, column]
        neighbors = donors.nearest(face, complete)[0][:NEIGHBORS]
        usual = unit(donors.letters(neighbors).mean(1))
        difference = (face.glyphs - usual)[known].mean(0)
        glyphs[~known, column] = stored(unit(usual[~known] + OWN_SHARE * difference))
        guessed[~known, column] = True
    return block._replace(glyphs=glyphs, guessed=guessed)
