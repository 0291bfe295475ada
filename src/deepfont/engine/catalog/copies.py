"""Finding the built-in faces that a user's catalog has too, under whatever name."""

import numpy as np
from numpy.typing import NDArray

from deepfont.engine.catalog.blocks import STEPS
from deepfont.engine.catalog.store import MAIN, Catalog

# Two copies of a face are at least this similar: if both are from font files, and if either is from
# pictures. In that case only the nearest face counts, with any that are as near.
SAME_FILE, SAME_PICTURED, AS_NEAR = 0.997, 0.93, 0.005
CANDIDATES = 24  # This many faces of the most similar style are compared on their letters.
FEWEST_SHARED = 8


def find_copies(builtin: Catalog, own: Catalog) -> NDArray[np.intp]:
    """Return the numbers of the built-in faces that are copies of one of the user's."""
    theirs, ours, found = builtin.blocks[MAIN], own.blocks[MAIN], [np.zeros(0, np.intp)]
    styles = theirs.styles.astype(np.float32)
    for column in range(len(ours.faces)):
        glyphs, style, *_ = ours.description(column)
        near = np.argsort(-(styles[0] @ style[0]) - styles[1] @ style[1])[:CANDIDATES]
        shared = glyphs.any(1).reshape(-1, 1) & ~theirs.guessed[:, near]
        products = np.einsum("cfd,cd->cf", theirs.glyphs[:, near], glyphs) / STEPS
        cosines = (products * shared).sum(0) / shared.sum(0).clip(FEWEST_SHARED)
        nearest = cosines >= max(SAME_PICTURED, cosines.max() - AS_NEAR)
        pictured = ours.pictured[column] | theirs.pictured[near]
        found.append(near[np.where(pictured, nearest, cosines > SAME_FILE)])
    return np.concatenate(found)
