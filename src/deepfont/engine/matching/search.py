"""Comparing evidence with the faces of a catalog, in one script."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deepfont.engine.catalog.blocks import best_places
from deepfont.engine.catalog.packing import STEPS, Columns
from deepfont.engine.catalog.store import Catalog
from deepfont.engine.reading.evidence import Evidence
from deepfont.fonts.alphabets import Alphabet
from deepfont.io.pixels import Floats, unit

STYLE_WEIGHT = 0.03  # The style descriptor's weight, beside 1 for the glyphs. More is worse.
FAINTEST_LETTER = 0.15  # A smaller count is only the network's doubt about some other letter.
# The style descriptor makes a long list of faces. With the most telling letters it then makes a
# short list, which is compared on every letter.
LONG_LIST, FIRST_LETTERS, FIRST_STYLE_WEIGHT, SHORT_LIST = 1200, 3, 0.25, 128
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
    """Searches a catalog: all its faces by their style, and ever fewer by more letters."""

    def __init__(self, catalog: Catalog, alphabet: Alphabet) -> None:
        self._alphabet, self._count = alphabet, len(catalog.faces)
        self.block = catalog.blocks[alphabet.script]
        self._styles: dict[bool, Floats] = {}

    def compare(
        self,
        evidence: Evidence,
        favored: NDArray[np.intp] | None = None,
        among: NDArray[np.intp] | None = None,
    ) -> Scores:
        """Compare evidence with every face, or only `among` some that have the script.

        The best of the `favored` always get a close look.
        """
        block, counts = self.block, evidence.counts
        seen = np.flatnonzero(counts >= min(FAINTEST_LETTER, counts.max()))
        query, style = evidence.query[seen], unit(evidence.style)
        lengths = np.sqrt(np.einsum("ij,ij->i", query, query))

        if among is None:
            is_favored = None if favored is None else np.isin(block.faces, favored)
            rough = self._style_cosines(style, evidence.capitals > 0.5)
            columns = _best(np.arange(len(rough)), rough, LONG_LIST, is_favored)
            first = best_places(lengths, FIRST_LETTERS)
            glyphs = block.dots(seen[first], query[first], columns).sum(0)
            closer = glyphs / (lengths[first].sum() + 1e-6) + FIRST_STYLE_WEIGHT * rough[columns]
            _refine(rough, columns, closer / (1 + FIRST_STYLE_WEIGHT))
            columns = _best(columns, closer, SHORT_LIST, is_favored)
        else:
            rough = np.full(len(block.faces), ABSENT, np.float32)
            columns = block.faces.searchsorted(among)

        glyphs = self._by_letters(query, seen, lengths, columns)
        lowercase, capitals = block.styles.take(columns, 1).astype(np.float32) @ (style / STEPS)
        styles = lowercase + evidence.capitals * (capitals - lowercase)
        _refine(rough, columns, (glyphs + STYLE_WEIGHT * styles) / (1 + STYLE_WEIGHT))
        return Scores(self._for_all_faces(rough), float(lengths.sum()) + 1e-6)

    def by_style(self, evidence: Evidence) -> Floats:
        """Return (faces,) cosines with the style descriptor alone."""
        cosines = self._style_cosines(unit(evidence.style), evidence.capitals > 0.5)
        return self._for_all_faces(cosines)

    def _style_cosines(self, style: Floats, capitals: bool) -> Floats:
        if capitals not in self._styles:
            self._styles[capitals] = self.block.styles[int(capitals)].astype(np.float32)
        return np.asarray(self._styles[capitals] @ (style / STEPS))

    def _by_letters(
        self, query: Floats, letters: NDArray[np.intp], lengths: Floats, columns: Columns
    ) -> Floats:
        """Compare (letters, dims) descriptors, weighted by their lengths, with some columns'."""
        block, total = self.block, lengths.sum() + 1e-6
        guessed = block.guessed.take(letters[:, None] * len(block.faces) + columns)
        unseen = lengths @ guessed / total
        if not self._alphabet.spells:
            # With so few letters, the rounding of their lengths would not average out.
            theirs = unit(block.letters(columns)[letters].astype(np.float32))
            means = np.einsum("cfd,cd->f", theirs, query) / total
            return np.where(unseen > 0.5, ABSENT, means)  # It lacks the text's kana or Hangul.
        both = np.concatenate([letters, self._alphabet.other_case[letters]])
        own, other = block.dots(both, np.concatenate([query, query]), columns).reshape(
            2, len(letters), -1
        )
        gains = np.maximum(own, other - OTHER_CASE_COST * lengths[:, None])
        means = gains.sum(0) / total
        of_seen = (gains * ~guessed).sum(0) / (total * (1 - unseen) + 1e-3)
        return np.asarray(means + GUESS_BENEFIT * (1 - unseen) * np.maximum(of_seen - means, 0))

    def unseen_share(self, evidence: Evidence, face: int) -> float:
        """Return the share of some letters that are only guessed for a face."""
        lengths = np.linalg.norm(evidence.query, axis=1)
        guessed = self.block.guessed[:, self.block.column(face) or 0]
        return float(lengths @ guessed / (lengths.sum() + 1e-6))

    def glyphs(self, faces: Sequence[int]) -> Floats:
        """Return (letters, faces, dims) descriptors; zeros for a face that lacks the script."""
        columns = self.block.faces.searchsorted(faces).clip(max=len(self.block.faces) - 1)
        scales = (self.block.faces[columns] == faces) / np.float32(STEPS)
        return np.asarray(self.block.letters(columns) * scales[:, None])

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


def _best(
    columns: Columns, scores: Floats, count: int, is_favored: NDArray[np.bool_] | None
) -> Columns:
    """Return the columns with the highest scores, and the best few of those that are favored."""
    places = best_places(scores, count)
    if is_favored is not None:
        favored = np.flatnonzero(is_favored[columns])
        places = np.union1d(places, favored[best_places(scores[favored], count // 3)])
    return columns[places]


def _refine(estimates: Floats, columns: Columns, better: Floats) -> None:
    """Put in better values for some columns, and keep all others below the middle of those."""
    np.minimum(estimates, np.partition(better, len(better) // 2)[len(better) // 2], out=estimates)
    estimates[columns] = better
