"""The descriptors of one script, for those faces of a catalog that have it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from deepfont.engine.catalog.specimens import Description
from deepfont.io.pixels import Floats

STEPS = 127  # A descriptor's numbers are stored in 1/127ths.


class Block(NamedTuple):
    """A column is a place in `faces`, and along the faces' axis of each array."""

    faces: NDArray[np.int32]
    """(columns,) the faces' numbers in the catalog, in rising order."""
    glyphs: NDArray[np.int8]
    """(letters, columns, dims), so that a query reads only the letters that it has."""
    styles: NDArray[np.int8]
    """(2, columns, dims), for lowercase and for capitals."""
    em_scales: Floats
    """(columns,)"""
    guessed: NDArray[np.bool_]
    """(letters, columns) whether a letter was never seen, and is taken from similar faces."""
    pictured: NDArray[np.bool_]
    """(columns,) whether the face was learned from pictures, and so less exactly."""

    @classmethod
    def of(cls, descriptions: Mapping[int, Description]) -> Self:
        """Gather descriptions, each under the number of its face."""
        glyphs = stored(np.stack([d.glyphs for d in descriptions.values()], axis=1))
        return cls(
            np.array(list(descriptions), np.int32),
            glyphs,
            stored(np.stack([d.styles for d in descriptions.values()], axis=1)),
            np.array([d.em_scale for d in descriptions.values()], np.float32),
            np.zeros(glyphs.shape[:2], bool),
            np.array([d.pictured for d in descriptions.values()]),
        )

    @classmethod
    def joined(cls, blocks: Sequence["Block"]) -> Self:
        """Put blocks side by side."""
        arrays = zip(*blocks, strict=True)
        return cls(*(np.concatenate(parts, axis=min(parts[0].ndim - 1, 1)) for parts in arrays))

    def only(self, faces: Sequence[int]) -> "Block":
        """Keep some of the catalog's faces, which are then numbered in the order given."""
        numbers = np.flatnonzero(np.isin(faces, self.faces)).astype(np.int32)
        columns = self.faces.searchsorted(np.take(faces, numbers))
        return Block._make([numbers, *(a.take(columns, min(a.ndim - 1, 1)) for a in self[1:])])

    def coarser(self) -> "Block":
        """Round the glyphs to even numbers, which changes cosines by under 0.001 and packs well."""
        return self._replace(
            glyphs=(2 * np.rint(self.glyphs / np.float32(2)).clip(-63, 63)).astype(np.int8)
        )

    def column(self, face: int) -> int | None:
        """Return a face's column, or None if it does not have the script."""
        column = int(self.faces.searchsorted(face))
        return column if column < len(self.faces) and self.faces[column] == face else None

    def has_letters(self, face: int) -> bool:
        """Return whether a face has any letters of the script."""
        return (column := self.column(face)) is not None and self.description(column).glyphs.any()

    def description(self, column: int) -> Description:
        """Return the descriptors in one column."""
        glyphs, styles = (np.multiply(a[:, column], 1 / STEPS, dtype=np.float32) for a in self[1:3])
        return Description(
            glyphs, styles, float(self.em_scales[column]), pictured=bool(self.pictured[column])
        )


def stored(descriptors: Floats) -> NDArray[np.int8]:
    """Round unit descriptors as a block holds them."""
    return np.asarray(np.rint(descriptors * STEPS), np.int8)
