"""Comparing evidence with the faces of a catalog, in one script."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deepfont.engine.catalog.blocks import STEPS
from deepfont.engine.catalog.specimens import unit
from deepfont.engine.catalog.store import Catalog
from deepfont.engine.reading.evidence import Evidence
from deepfont.fonts.alphabets import Alphabet
from deepfont.io.pixels import Floats

STYLE_WEIGHT = 0.03  # The style descriptor's weight, beside 1 for the glyphs. More is worse.
FAINTEST_LETTER = 0.15  # A smaller count is only the network's doubt about some other letter.
# The style descriptor and this many letters choose the faces that are compared on every letter.
FIRST_LETTERS, FIRST_STYLE_WEIGHT, SHORTLIST = 3, 0.25, 200
OTHER_CASE_COST = 0.01  # Small capitals are read as capitals, so a letter may match either case.
# A guessed letter is never quite right, so it gets back this share of what it lacks, compared with
# the letters that were seen.
GUESS_BENEFIT = 0.9
ABSENT = -1.0  # This is the similarity of a face that cannot be the answer.


class Scores(NamedTuple):
    """How well each face of the catalog explains some evidence."""

    similarity: Floats
    """(faces,) mean cosines, at most 1. Those far from the best are estimates."""
    strength: float
    """Grows with the number of different letters, and with how clear they are."""


class Search:
    """Searches a catalog: all its faces by a few letters, then the best by every letter."""

    def __init__(self, catalog: Catalog, alphabet: Alphabet) -> None:
        self._alphabet, self._count = alphabet, len(catalog.faces)
        self.block = catalog.blocks[alphabet.script]
        self._floats: dict[int, Floats] = {}

    def compare(
        self,
        evidence: Evidence,
        favored: NDArray[np.intp] | None = None,
        among: NDArray[np.intp] | None = None,
    ) -> Scores:
        """Compare evidence with every face, or only `among` some that have the script.

        The best of the `favored` always get a close look.
        """
        query, block = evidence.query, self.block
        style, seen, lengths = _parts(evidence)
        if among is None:
            rough = self._roughly(evidence, style, seen, lengths)
            columns = best_places(rough, SHORTLIST)
            if favored is not None:
                favored = np.flatnonzero(np.isin(block.faces, favored))
                columns = np.union1d(columns, favored[best_places(rough[favored], SHORTLIST // 4)])
        else:
            rough = np.full(len(block.faces), ABSENT, np.float32)
            columns = block.faces.searchsorted(among)

        strength = float(lengths.sum()) + 1e-6
        glyphs = self._mean_cosines(query[seen], seen, lengths, columns)
        lowercase, capitals = block.styles[:, columns].astype(np.float32) @ (style / STEPS)
        styles = lowercase + evidence.capitals * (capitals - lowercase)
        close = (glyphs + STYLE_WEIGHT * styles) / (1 + STYLE_WEIGHT)
        np.minimum(rough, np.partition(close, len(close) // 2)[len(close) // 2], out=rough)
        rough[columns] = close
        return Scores(self._for_all_faces(rough), strength)

    def roughly(self, evidence: Evidence) -> Floats:
        """Return (faces,) estimates of the similarities, which are enough to make a shortlist."""
        return self._for_all_faces(self._roughly(evidence, *_parts(evidence)))

    def _roughly(
        self, evidence: Evidence, style: Floats, letters: NDArray[np.intp], lengths: Floats
    ) -> Floats:
        """Return (columns,) similarities by the style and the most telling letters alone."""
        order, scale = (
            lengths.argsort()[::-1][:FIRST_LETTERS],
            1 / (STEPS * (1 + FIRST_STYLE_WEIGHT)),
        )
        rough = self._rows(-1 - (evidence.capitals > 0.5)) @ (style * (FIRST_STYLE_WEIGHT * scale))
        for letter in letters[order].tolist():
            rough += self._rows(letter) @ (
                evidence.query[letter] * (scale / (lengths[order].sum() + 1e-6))
            )
        return np.asarray(rough)

    def _mean_cosines(
        self, query: Floats, letters: NDArray[np.intp], lengths: Floats, columns: NDArray[np.intp]
    ) -> Floats:
        """Compare (letters, dims) descriptors, weighted by their lengths, with some columns'."""
        block, both = self.block, np.stack([letters, self._alphabet.other_case[letters]])
        rows = both[..., None] * len(block.faces) + columns
        theirs = block.glyphs.reshape(-1, query.shape[1]).take(rows, axis=0).astype(np.float32)
        if not self._alphabet.spells:  # With so few letters, rounding would not average out.
            theirs = unit(theirs) * STEPS
        own, other = (theirs @ (query[..., None] / STEPS))[..., 0]
        gains = np.maximum(own, other - OTHER_CASE_COST * lengths[:, None])
        total, guessed = lengths.sum() + 1e-6, block.guessed.take(rows[0])
        means, unseen = gains.sum(0) / total, lengths @ guessed / total
        if not self._alphabet.spells:  # A face without kana or Hangul cannot have set them.
            return np.where(unseen > 0.5, ABSENT, means)
        of_seen = (gains * ~guessed).sum(0) / (total * (1 - unseen) + 1e-3)
        return np.asarray(means + GUESS_BENEFIT * (1 - unseen) * np.maximum(of_seen - means, 0))

    def unseen_share(self, evidence: Evidence, face: int) -> float:
        """Return the share of some letters that are only guessed for a face."""
        lengths = np.linalg.norm(evidence.query, axis=1)
        guessed = self.block.guessed[:, self.block.column(face) or 0]
        return float(lengths @ guessed / (lengths.sum() + 1e-6))

    def fits(self, sums: Floats, faces: Sequence[int]) -> Floats:
        """Return (texts, faces) dot products with (texts, letters, dims) summed descriptors.

        A face that does not have the script gets zero.
        """
        columns = self.block.faces.searchsorted(faces).clip(max=len(self.block.faces) - 1)
        theirs = self.block.glyphs[:, columns].transpose(1, 0, 2).reshape(len(columns), -1)
        scales = (self.block.faces[columns] == faces) / np.float32(STEPS)
        return np.asarray(sums.reshape(len(sums), -1) @ theirs.astype(np.float32).T * scales)

    def glyphs(self, face: int) -> Floats:
        """Return a face's (letters, dims) descriptors; zeros if it does not have the script."""
        column = self.block.column(face)
        return self.block.description(column or 0).glyphs * (column is not None)

    def em_scale(self, face: int) -> float:
        """Return a face's true em over the encoder's estimate."""
        column = self.block.column(face)
        return 1.0 if column is None else float(self.block.em_scales[column])

    def _for_all_faces(self, similarity: Floats) -> Floats:
        if len(similarity) == self._count:
            return similarity
        spread = np.full(self._count, ABSENT, np.float32)
        spread[self.block.faces] = similarity
        return spread

    def _rows(self, letter: int) -> Floats:
        """Return a letter's (columns, dims) descriptors; -1 and -2 are the two styles'."""
        if letter not in self._floats:
            rows = self.block.styles[-1 - letter] if letter < 0 else self.block.glyphs[letter]
            self._floats[letter] = rows.astype(np.float32)
        return self._floats[letter]


def _parts(evidence: Evidence) -> tuple[Floats, NDArray[np.intp], Floats]:
    """Return the unit style descriptor, the letters that were seen, and the weight of each."""
    seen = np.flatnonzero(evidence.counts >= min(FAINTEST_LETTER, evidence.counts.max()))
    query, style = evidence.query[seen], evidence.style
    return (
        style / (np.sqrt(style @ style) + 1e-9),
        seen,
        np.sqrt(np.einsum("ij,ij->i", query, query)),
    )


def best_places(scores: Floats, count: int) -> NDArray[np.intp]:
    """Return the places of the `count` highest scores, in no order."""
    return scores.argpartition(-count)[-count:] if count < len(scores) else np.arange(len(scores))
