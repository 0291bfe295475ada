"""Finding the built-in faces that a user's catalog has too, under whatever name."""

import numpy as np
from numpy.typing import NDArray

from deepfont.engine.catalog.store import MAIN, Catalog

# Two copies of a face are at least this similar: if both are from font files, and if either is from
# pictures. In that case only the nearest face counts, with any that are as near.
SAME_FILE, SAME_PICTURED, AS_NEAR = 0.997, 0.93, 0.005


def find_copies(builtin: Catalog, own: Catalog) -> NDArray[np.intp]:
    """Return the numbers of the built-in faces that are copies of one of the user's."""
    theirs, ours, found = builtin.blocks[MAIN], own.blocks[MAIN], [np.zeros(0, np.intp)]
    for column in range(len(ours.faces)):
        near, cosines = theirs.nearest(ours.description(column))
        nearest = cosines >= max(SAME_PICTURED, cosines.max() - AS_NEAR)
        pictured = ours.pictured[column] | theirs.pictured[near]
        found.append(near[np.where(pictured, nearest, cosines > SAME_FILE)])
    return np.concatenate(found)
