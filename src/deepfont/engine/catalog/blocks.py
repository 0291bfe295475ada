"""The descriptors of one script, for those faces of a catalog that have it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from deepfont.engine.catalog.packing import STEPS, Columns, PackedGlyphs, plain_dots
from deepfont.engine.catalog.specimens import Description
from deepfont.io.pixels import Floats, unit

CANDIDATES = 64  # This many faces of the most similar style are compared on their letters.
FEWEST_SHARED = 8  # Faces that have fewer letters in common count as less similar.


class Block(NamedTuple):
    """A column is a place in `faces`, and along the faces' axis of each array."""

    faces: NDArray[np.int32]
    """(columns,) the faces' numbers in the catalog, in rising order."""
    glyphs: NDArray[np.int8] | PackedGlyphs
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
        none = np.zeros(len(glyphs), bool)
        return cls(
            np.array(list(descriptions), np.int32),
            glyphs,
            stored(np.stack([d.styles for d in descriptions.values()], axis=1)),
            np.array([d.em_scale for d in descriptions.values()], np.float32),
            np.stack([none if d.guessed is None else d.guessed for d in descriptions.values()], 1),
            np.array([d.pictured for d in descriptions.values()]),
        )

    def then(self, other: "Block") -> "Block":
        """Put another block's columns after these. If these are packed, they stay so."""
        packed = self.glyphs if isinstance(self.glyphs, PackedGlyphs) else None
        ours = self._replace(glyphs=packed.rest) if packed else self
        pairs: Iterable[tuple[Any, Any]]
        pairs = zip(ours, other._replace(glyphs=other.letters()), strict=True)
        both = Block._make(np.concatenate(pair, _faces_axis(pair[0])) for pair in pairs)
        return both._replace(glyphs=replace(packed, rest=both.letters())) if packed else both

    def only(self, faces: Sequence[int]) -> "Block":
        """Keep some of the catalog's faces, which are then numbered in the order given."""
        numbers = np.flatnonzero(np.isin(faces, self.faces)).astype(np.int32)
        columns = self.faces.searchsorted(np.take(faces, numbers))
        others = (array.take(columns, _faces_axis(array)) for array in self[2:])
        return Block._make([numbers, self.letters(columns), *others])

    def packed(self) -> "Block":
        """Return the block with its glyphs in four bits a number."""
        return self._replace(glyphs=PackedGlyphs.of(self.letters()))

    def column(self, face: int) -> int | None:
        """Return a face's column, or None if it does not have the script."""
        column = int(self.faces.searchsorted(face))
        return column if column < len(self.faces) and self.faces[column] == face else None

    def letters(self, columns: Columns | None = None) -> NDArray[np.int8]:
        """Return the (letters, columns, dims) descriptors in some columns, or in all."""
        if isinstance(self.glyphs, PackedGlyphs):
            return self.glyphs.unpacked(np.arange(len(self.faces)) if columns is None else columns)
        return self.glyphs if columns is None else self.glyphs.take(columns, 1)

    def seen_letters(self, columns: Columns) -> NDArray[np.int8]:
        """Return (columns, letters, dims) descriptors, with zeros for those that are guessed."""
        return np.asarray(self.letters(columns) * ~self.guessed[:, columns, None]).swapaxes(0, 1)

    def dots(self, letters: NDArray[np.intp], query: Floats, columns: Columns) -> Floats:
        """Return (letters, columns) dot products with (letters, dims) descriptors."""
        if isinstance(self.glyphs, PackedGlyphs):
            return self.glyphs.dots(letters, query, columns)
        return plain_dots(self.glyphs, letters, query, columns)

    def has_letters(self, face: int) -> bool:
        """Return whether a face has any letters of the script."""
        return (column := self.column(face)) is not None and bool(self.styles[:, column].any())

    def is_complete(self) -> NDArray[np.bool_]:
        """Return (columns,) whether all of a face's letters were seen."""
        glyphs = self.glyphs
        held = glyphs.held if isinstance(glyphs, PackedGlyphs) else glyphs.any(2)
        return np.asarray((held & ~self.guessed).all(0))

    def description(self, column: int) -> Description:
        """Return the descriptors in one column."""
        arrays = self.letters(np.array([column]))[:, 0], self.styles[:, column]
        glyphs, styles = (np.multiply(array, 1 / STEPS, dtype=np.float32) for array in arrays)
        scale, pictured = float(self.em_scales[column]), bool(self.pictured[column])
        return Description(
            glyphs, styles, scale, pictured=pictured, guessed=self.guessed[:, column]
        )

    def nearest(self, face: Description, among: Columns | None = None) -> tuple[Columns, Floats]:
        """Return the columns that are most like a face, the nearest first, with mean cosines."""
        columns = np.arange(len(self.faces)) if among is None else among
        styles = np.einsum("kfd,kd->f", self.styles, face.styles)[columns]
        columns = columns[best_places(styles, CANDIDATES)]
        (cosines,), (shared,) = mean_cosines(face.seen_glyphs[None], self.seen_letters(columns))
        cosines *= np.minimum(shared / min(FEWEST_SHARED, len(face.glyphs)), 1)
        order = np.argsort(-cosines)
        return columns[order], cosines[order]


def mean_cosines(
    ours: Floats | NDArray[np.int8],
    theirs: Floats | NDArray[np.int8],
    weights: Floats | None = None,
) -> tuple[Floats, Floats]:
    """Compare two lists of alphabets, each (alphabets, letters, dims), letter by letter.

    Returns (ours, theirs) mean cosines over the letters that both have, and how many those are. A
    missing letter is zero, and the others' lengths do not matter. `weights` are for the letters.
    """
    first, second = (unit(np.asarray(alphabets, np.float32)) for alphabets in (ours, theirs))
    has, they_have = (np.asarray(alphabets.any(2), np.float32) for alphabets in (first, second))
    shared = total = has @ they_have.T
    if weights is not None:
        first, total = first * weights[:, None], (has * weights) @ they_have.T
    size = first.shape[1] * first.shape[2]
    return first.reshape(-1, size) @ second.reshape(-1, size).T / total.clip(1e-6), shared


def stored(descriptors: Floats) -> NDArray[np.int8]:
    """Round unit descriptors as a block holds them."""
    return np.asarray(np.rint(descriptors * STEPS), np.int8)


def best_places(scores: Floats, count: int) -> NDArray[np.intp]:
    """Return the places of the `count` highest scores, in no order."""
    return scores.argpartition(-count)[-count:] if count < len(scores) else np.arange(len(scores))


def _faces_axis(array: NDArray[np.generic]) -> int:
    return min(array.ndim - 1, 1)
