"""Matching lines, and splitting them between words where the face changes."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from deepfont.imaging.pixels import Floats
from deepfont.matching.matcher import Matcher, Ranked
from deepfont.reading.evidence import Evidence
from deepfont.reading.runs import Reading
from deepfont.reading.scripts import alike, split_scripts

MatchLines = Callable[[Sequence[Reading]], list[list[Ranked]]]
"""The third stage: it parts each line into runs, and ranks the faces for each run."""

MOST_OTHER_FACES = 4
# Some face always fits one word a little better than the line's own does, so a change of face
# costs log odds. It costs more if neither face fits, as when the font is in no catalog.
SWITCH_COST, MISFIT_COST = 3.5, 0.5


def match_lines(matcher: Matcher, lines: Sequence[Reading]) -> list[list[Ranked]]:
    """Return the runs of each line, with their rankings."""
    return [
        [part for run in split_scripts(line) for part in split_faces(matcher, matcher.ranked(run))]
        for line in lines
    ]


def split_faces(matcher: Matcher, whole: Ranked) -> list[Ranked]:
    """Part the words that other faces explain far better than the best face for them all."""
    run, limits = whole.run, matcher.thresholds()
    if len(run.words) == 1 or not run.can_be_named:
        return [whole]
    columns, words = run.columns, run.words
    starts = [word.start - words[0].start for word in words]

    def fit(face: int) -> Floats:
        """Return each word's log odds of being in a face, up to a constant."""
        expected = columns.letter_shares @ matcher.catalog.description(face).glyphs
        return np.add.reduceat((expected * columns.glyphs).sum(1), starts)

    letters = np.add.reduceat(columns.letters, starts)
    perfect = np.add.reduceat(columns.letters * np.linalg.norm(columns.glyphs, axis=1), starts)
    fits, untried = [fit(whole.ranking.face)], np.ones(len(words), bool)
    while len(fits) <= MOST_OTHER_FACES:
        lack = (limits.well_explained * perfect - np.max(fits, axis=0)) * untried
        if lack[worst := int(lack.argmax())] <= 0:
            break
        untried[worst] = False
        word = run.line.columns.part(words[worst].start, words[worst].end)
        fits.append(fit(matcher.rank(Evidence.of(word)).face))
    if len(fits) == 1:
        return [whole]
    gains = np.stack(fits, axis=1)
    misfit = (limits.well_explained * perfect[:, None] - gains[:, 1:]).clip(min=0)
    gains[:, 1:] -= limits.letter_cost * letters[:, None] + MISFIT_COST * misfit
    parts = alike(words, _best_path(gains))
    return [whole] if len(parts) == 1 else [matcher.ranked(replace(run, words=p)) for p in parts]


def _best_path(gains: Floats) -> list[int]:
    """Choose a column in each row of `gains`, paying for each change (Viterbi)."""
    totals, sources = gains[0], []
    for row in gains[1:]:
        switched = totals.max() - SWITCH_COST
        sources.append(np.where(totals >= switched, np.arange(len(row)), totals.argmax()))
        totals = np.maximum(totals, switched) + row
    path = [int(totals.argmax())]
    for source in reversed(sources):
        path.append(int(source[path[-1]]))
    return path[::-1]
