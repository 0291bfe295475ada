"""Guessing the letters of a face that were never seen, from the faces that are most like it."""

from dataclasses import replace

import numpy as np

from deepfont.engine.catalog.blocks import STEPS, Block, stored
from deepfont.engine.catalog.specimens import unit
from deepfont.engine.catalog.store import Catalog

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
    seen = np.asarray(block.glyphs.any(2))
    if not len(partial := np.flatnonzero(seen.any(0) & ~seen.all(0))):
        return block
    complete = donors.glyphs.any(2).min(0) & ~donors.guessed.max(0)
    if not (count := min(NEIGHBORS, int(complete.sum()))):
        return block
    likeness = np.zeros((len(partial), len(complete)), np.float32)
    for ours, theirs in zip(block.glyphs, donors.glyphs, strict=True):
        likeness += ours[partial].astype(np.float32) @ theirs.astype(np.float32).T
    nearest = np.where(complete, -likeness, np.inf).argpartition(count - 1)[:, :count]
    glyphs, guessed = block.glyphs.copy(), block.guessed.copy()
    for column, neighbors in zip(partial, nearest, strict=True):
        known, usual = seen[:, column], unit(donors.glyphs[:, neighbors].mean(1))
        difference = (glyphs[known, column] / STEPS - usual[known]).mean(0)
        glyphs[~known, column] = stored(unit(usual[~known] + OWN_SHARE * difference))
        guessed[~known, column] = True
    return block._replace(glyphs=glyphs, guessed=guessed)
