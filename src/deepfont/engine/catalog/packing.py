"""Glyph descriptors in four bits a number, which are compared without being unpacked."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from deepfont.io.pixels import Floats

STEPS = 127  # An unpacked descriptor's numbers are in 1/127ths.
LEVEL = 0.335  # Sixteen levels that are this many standard deviations apart round best.
GAINS = np.array([0, *np.arange(385, 640) / 512], np.float32)  # The first is for a missing letter.
Columns = NDArray[np.intp]


@dataclass(frozen=True)
class PackedGlyphs:
    """A number is `gain * (offset + scale * code)`. The faces in `rest` follow, unpacked."""

    codes: NDArray[np.uint8]
    """(letters, faces, dims / 2). The low halves of the bytes are the first half of the dims."""
    gains: NDArray[np.uint8]
    """(letters, faces) places in GAINS. A gain undoes the effect of rounding on a length."""
    offsets: Floats
    """(letters, dims)"""
    scales: Floats
    """(letters, dims)"""
    rest: NDArray[np.int8]
    """(letters, further faces, dims)"""

    @classmethod
    def of(cls, glyphs: NDArray[np.int8]) -> Self:
        """Pack (letters, faces, dims) descriptors."""
        codes, gains, offsets, scales = map(np.stack, zip(*map(_packed, glyphs), strict=True))
        return cls(codes, gains, offsets, scales, glyphs[:, :0])

    @property
    def shape(self) -> tuple[int, int, int]:
        """The shape that the descriptors have when unpacked."""
        letters, further, dims = self.rest.shape
        return letters, self.codes.shape[1] + further, dims

    @property
    def held(self) -> NDArray[np.bool_]:
        """(letters, faces) whether a descriptor is not zero."""
        return np.hstack([self.gains > 0, self.rest.any(2)])

    def unpacked(self, columns: Columns) -> NDArray[np.int8]:
        """Return (letters, columns, dims) descriptors."""
        count = self.codes.shape[1]
        codes, gains = (a.take(columns, 1, mode="clip") for a in (self.codes, self.gains))
        glyphs = np.empty((len(codes), len(columns), self.shape[2]), np.int8)
        for part in (np.s_[:, start : start + 256] for start in range(0, len(columns), 256)):
            numbers = np.dstack([codes[part] & 15, codes[part] >> 4]) * self.scales[:, None]
            numbers = (numbers + self.offsets[:, None]) * (STEPS * GAINS[gains[part]])[..., None]
            glyphs[part] = np.rint(numbers).clip(-STEPS, STEPS)  # All at once would be too large.
        glyphs[:, columns >= count] = self.rest[:, columns[columns >= count] - count]
        return glyphs

    def dots(self, letters: NDArray[np.intp], query: Floats, columns: Columns) -> Floats:
        """Return (letters, columns) dot products with (letters, dims) descriptors."""
        count, half = self.codes.shape[1:]
        rows = letters[:, None] * count + np.minimum(columns, count - 1)
        codes = self.codes.reshape(-1, half).take(rows, axis=0)
        scaled = (query * self.scales[letters])[..., None]
        # A byte is its low half and 16 times its high half, which spares unpacking the high one.
        high = scaled[:, half:] / 16
        sums = codes.astype(np.float32) @ high
        sums += (codes & 15).astype(np.float32) @ (scaled[:, :half] - high)
        offsets = np.einsum("ij,ij->i", query, self.offsets[letters])[:, None]
        dots: Floats = (sums[..., 0] + offsets) * GAINS.take(self.gains.take(rows))
        if self.rest.size and (further := columns >= count).any():
            dots[:, further] = plain_dots(self.rest, letters, query, columns[further] - count)
        return dots


def plain_dots(
    glyphs: NDArray[np.int8], letters: NDArray[np.intp], query: Floats, columns: Columns
) -> Floats:
    """Do as `PackedGlyphs.dots` does, for descriptors that are not packed."""
    theirs = glyphs[letters[:, None], columns].astype(np.float32)
    return np.asarray((theirs @ (query[..., None] / STEPS))[..., 0])


def _packed(
    glyphs: NDArray[np.int8],
) -> tuple[NDArray[np.uint8], NDArray[np.uint8], Floats, Floats]:
    """Return one letter's codes, gains, offsets and scales."""
    lengths = np.linalg.norm(glyphs.astype(np.float32), axis=1)
    units = glyphs / lengths.clip(1)[:, None]
    drawn = units[lengths > 0] if lengths.any() else units
    scales = LEVEL * drawn.std(0) + 1e-6
    offsets = drawn.mean(0) - 7.5 * scales
    codes = np.rint((units - offsets) / scales).clip(0, 15).astype(np.uint8)
    kept = np.einsum("ij,ij->i", codes * scales + offsets, units)
    gains = np.digitize(1 / kept.clip(0.5), (GAINS[1:] + GAINS[:-1]) / 2).astype(np.uint8)
    gains *= lengths > 0
    low, high = np.hsplit(codes, 2)
    return low | high << 4, gains, offsets, scales
