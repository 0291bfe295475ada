"""Comparing evidence with the faces of a catalog."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deepfont.catalog.store import STEPS, Catalog
from deepfont.imaging.pixels import Floats
from deepfont.model.alphabet import Alphabet
from deepfont.reading.evidence import Evidence

STYLE_WEIGHT = 0.03  # The style descriptor's weight, beside 1 for the glyphs. More is worse.
FAINTEST_LETTER = 0.15  # A smaller count is only the network's doubt about some other letter.
# The style descriptor and this many letters choose the faces that are compared on every letter.
FIRST_LETTERS, FIRST_STYLE_WEIGHT, SHORTLIST = 3, 0.25, 200
OTHER_CASE_COST = 0.01  # Small capitals are read as capitals, so a letter may match either case.
SAME_DESIGN = 0.997  # Two copies of one face are at least this similar.


class Scores(NamedTuple):
    """How well each face of the catalog explains some evidence."""

    similarity: Floats
    """(faces,) mean cosines, at most 1. Those far from the best are estimates."""
    strength: float
    """Grows with the number of different letters, and with how clear they are."""


class Search:
    """Searches a catalog: all its faces by a few letters, then the best by every letter."""

    def __init__(self, catalog: Catalog, alphabet: Alphabet) -> None:
        self._alphabet = alphabet
        self._glyphs, self._styles = catalog.glyphs, catalog.styles
        self._floats: dict[int, Floats] = {}

    def compare(self, evidence: Evidence, favored: NDArray[np.intp] | None = None) -> Scores:
        """Compare evidence with every face. The best of the `favored` always get a close look."""
        query, counts = evidence.query, evidence.counts
        seen = np.flatnonzero(counts >= min(FAINTEST_LETTER, counts.max()))
        lengths = np.sqrt(np.einsum("ij,ij->i", query[seen], query[seen]))
        style = evidence.style / (np.sqrt(evidence.style @ evidence.style) + 1e-9)

        order = lengths.argsort()[::-1][:FIRST_LETTERS]
        scale = 1 / (STEPS * (1 + FIRST_STYLE_WEIGHT))
        rough = self._block(-1 - (evidence.capitals > 0.5)) @ (style * (FIRST_STYLE_WEIGHT * scale))
        for character in seen[order].tolist():
            rough += self._block(character) @ (
                query[character] * (scale / (lengths[order].sum() + 1e-6))
            )
        faces = _best(rough, SHORTLIST)
        if favored is not None:
            faces = np.union1d(faces, favored[_best(rough[favored], SHORTLIST // 4)])

        strength, both = (
            float(lengths.sum()) + 1e-6,
            np.stack([seen, self._alphabet.other_case[seen]]),
        )
        rows = (both[..., None] * len(rough) + faces).ravel()
        blocks = self._glyphs.reshape(-1, query.shape[1]).take(rows, axis=0).astype(np.float32)
        own, other = (blocks.reshape(2, len(seen), len(faces), -1) @ query[seen, :, None])[..., 0]
        glyphs = np.maximum(own, other - (STEPS * OTHER_CASE_COST) * lengths[:, None]).sum(0)
        lowercase, capitals = self._styles[:, faces].astype(np.float32) @ style
        styles = lowercase + evidence.capitals * (capitals - lowercase)
        close = (glyphs / strength + STYLE_WEIGHT * styles) / ((1 + STYLE_WEIGHT) * STEPS)
        similarity = np.minimum(
            rough, np.partition(close, len(close) // 2)[len(close) // 2], out=rough
        )
        similarity[faces] = close
        return Scores(similarity, strength)

    def resemblance(self, glyphs: Floats) -> Floats:
        """Return (faces,) mean cosines with those of (characters, dims) glyphs that exist."""
        weights = self._alphabet.prominence * glyphs.any(1)
        query = glyphs * (weights / (weights.sum() * STEPS))[:, None]
        return np.asarray(np.einsum("cfd,cd->f", self._glyphs, query))

    def copies(self, other: Catalog) -> NDArray[np.intp]:
        """Return the faces here that `other` has too, under whatever name."""
        found = [np.zeros(0, np.intp)]
        for face in range(len(other.faces)):
            glyphs, styles, *_ = other.description(face)
            near = _best(self._block(-1) @ styles[0], 8)
            cosines = np.einsum("cfd,cd->f", self._glyphs[:, near], glyphs) / STEPS
            found.append(near[cosines > SAME_DESIGN * np.square(glyphs).sum()])
        return np.concatenate(found)

    def _block(self, character: int) -> Floats:
        """Return a character's (faces, dims) descriptors; -1 and -2 are the two styles'."""
        if character not in self._floats:
            block = self._styles[-1 - character] if character < 0 else self._glyphs[character]
            self._floats[character] = block.astype(np.float32)
        return self._floats[character]


def _best(scores: Floats, count: int) -> NDArray[np.intp]:
    """Return the places of the `count` highest scores, in no order."""
    return scores.argpartition(-count)[-count:] if count < len(scores) else np.arange(len(scores))
