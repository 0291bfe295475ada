"""Giving each word of a page a face, with few searches of the catalog.

The line that is worst explained proposes its best face, until all are explained, and then the odd
words do. A word's fit to a face is its log odds of being in that face, up to a constant.
"""

from collections.abc import Callable

import numpy as np

from deepfont.engine.matching.matcher import Matcher, Ranking
from deepfont.engine.matching.search import OTHER_CASE_COST
from deepfont.engine.reading.segmentation import Numbers, best_path, changes
from deepfont.engine.reading.words import Words
from deepfont.io.pixels import Floats

Rank = Callable[[Numbers], Ranking]
"""Ranks every face by some words."""

# A line is explained if it is less similar to a face than that face's first line was by no more
# than the first amount, and the second amount over the root of its letters.
SLACK, NOISE = 0.03, 0.08
ODD_WORD = 0.1  # A word that is less similar than its line by this much gets a search of its own.
# Some face always fits one word a little better than the line's own does, so a change of face
# costs log odds. It costs more if neither face fits, as when the font is in no catalog.
SWITCH_COST, MISFIT_COST = 2.5, 0.5
EMPHASIS_COST = 0.25  # A bold or an italic of the line's own family pays this share of the usual.
FAMILIARITY = 1.5  # A line gains these log odds for each factor of e in a face's use on the page.


class _Candidates:
    """The faces that have been proposed for one script, and how well each word fits them."""

    def __init__(self, matcher: Matcher, words: Words, members: Numbers) -> None:
        self._matcher, self._alphabet = matcher, words.line_of(members[0]).alphabet
        places = np.full(len(words), -1)
        places[members] = range(len(members))
        kinds, owners, _, glyphs = words.sights
        rows = np.flatnonzero(places[owners] >= 0)
        self._owners, self._glyphs = places[owners[rows]], glyphs[rows]
        self._case_costs = OTHER_CASE_COST * np.linalg.norm(self._glyphs, axis=1, keepdims=True)
        starts = np.flatnonzero(changes(kinds[rows])).tolist()
        self._letters = [
            *zip(kinds[rows[starts]].tolist(), starts, [*starts[1:], None], strict=False)
        ]
        self.faces: list[int] = []
        self.fits: Floats = np.zeros((len(members), 0))

    def add(self, faces: list[int]) -> None:
        """Compare every word with those of some faces that are new."""
        if not (faces := [face for face in faces if face not in self.faces]):
            return
        theirs = self._matcher.search(self._alphabet.script).glyphs(faces)
        both = np.concatenate([theirs, theirs[self._alphabet.other_case]], axis=1).transpose(
            0, 2, 1
        )
        dots = np.empty((len(self._glyphs), 2 * len(faces)), np.float32)
        for kind, start, end in self._letters:
            np.dot(self._glyphs[start:end], both[kind], out=dots[start:end])
        gains = np.maximum(dots[:, : len(faces)], dots[:, len(faces) :] - self._case_costs)
        places = self._owners[:, None] * len(faces) + np.arange(len(faces))
        fits = np.bincount(places.ravel(), gains.ravel(), len(self.fits) * len(faces))
        self.faces, self.fits = (
            self.faces + faces,
            np.hstack([self.fits, fits.reshape(-1, len(faces))]),
        )


def faces_of_words(matcher: Matcher, rank: Rank, words: Words, members: Numbers) -> Numbers:
    """Choose a face for each of the `members`, which are whole lines in one script."""
    limits = matcher.thresholds(words.line_of(members[0]).script)
    firsts = changes(words.line[members])
    starts, line = np.flatnonzero(firsts), firsts.cumsum() - 1
    letters, perfect = words.letters[members], words.strength[members]
    line_letters, line_perfect = (np.add.reduceat(part, starts) for part in (letters, perfect))
    found, usual = _Candidates(matcher, words, members), dict[int, float]()

    lack, untried = line_perfect, np.ones(len(starts), bool)
    while lack[worst := lack.argmax()] > 0:
        untried[worst], face = False, rank(members[line == worst]).face
        seen_before = face in found.faces
        found.add(kin := [face, *matcher.emphases(face)])
        line_fits = np.add.reduceat(found.fits, starts)
        mixed = np.add.reduceat(found.fits.max(1), starts) - limits.letter_cost * line_letters
        similarity = np.maximum(line_fits.max(1), mixed) / line_perfect
        # A poor fit is taken to be usual for a face only once two lines have shown it.
        level = similarity[worst] if seen_before else max(similarity[worst], limits.well_explained)
        usual |= {other: min(level, usual.get(other, 1)) for other in kin}
        wanted = np.array([usual[face] for face in found.faces])[line_fits.argmax(1)]
        lack = (
            (wanted - SLACK - NOISE / np.sqrt(line_letters + 0.1) - similarity)
            * line_perfect
            * untried
        )

    counts = np.bincount(line)
    others = np.where(counts > 3, similarity - ODD_WORD, counts > 1)
    least, untried = np.minimum(limits.well_explained, others)[line] * perfect, letters > 1.5
    for _ in range(3 + len(starts) // 2):
        lack = (least - found.fits.max(1)) * untried
        if lack[worst := lack.argmax()] <= SWITCH_COST:
            break
        untried[worst] = False
        found.add([rank(members[worst : worst + 1]).face])

    line_fits = np.add.reduceat(found.fits, starts)
    use = np.bincount(line_fits.argmax(1), line_letters, len(found.faces))
    own = (line_fits + FAMILIARITY * np.log1p(use)).argmax(1)
    shares = np.ones((len(found.faces),) * 2)
    for number in np.unique(own).tolist():
        shares[number, np.isin(found.faces, matcher.emphases(found.faces[number]))] = EMPHASIS_COST
    np.fill_diagonal(shares, 0)
    misfits = np.maximum((limits.well_explained * perfect)[:, None] - found.fits, 0)
    costs = limits.letter_cost * letters[:, None] + MISFIT_COST * misfits
    gains, chosen = found.fits - costs * shares[own[line]], own[line]
    leads = gains.max(1) - gains[np.arange(len(line)), chosen]
    for number in np.flatnonzero((np.add.reduceat(leads, starts) > SWITCH_COST) & (counts > 1)):
        part = np.s_[starts[number] : starts[number] + counts[number]]
        chosen[part] = best_path(gains[part], SWITCH_COST)
    return np.asarray(np.take(found.faces, chosen))
