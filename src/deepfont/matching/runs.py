"""Splitting a line between words, where its face or its script changes."""

from collections.abc import Callable
from itertools import groupby

import numpy as np

from deepfont.encoder.columns import Columns
from deepfont.encoder.labels import INDEXED, ONLY_LATIN
from deepfont.encoder.words import Span
from deepfont.imaging.pixels import Floats
from deepfont.matching.evidence import Evidence

WELL_EXPLAINED = 0.86  # the cosine between a word and a face, over which no other face is sought
MOST_OTHER_FACES = 4
# In log odds. Some face always fits one word a little better than the line's own does.
SWITCH_COST, LETTER_COST = 3.5, 1.5
MISFIT_COST = 0.5  # more so if neither fits, as when the font is in no catalog
OTHER_SCRIPT_ODDS = 3.0  # mean log odds, for a word to be in another script than its line
SHORTEST_OTHER_WORD = 20  # columns; fewer letters may belong to several scripts


def split_scripts(columns: Columns, words: list[Span]) -> list[list[Span]]:
    """Part the words that are clearly Latin from those that clearly are not."""
    starts, widths = [w.start for w in words], np.array([w.end - w.start for w in words])
    scripts = np.add.reduceat(columns.scripts, starts)
    odds = (scripts[:, 1:].max(1) - scripts[:, 0]) / widths
    clear = (np.abs(odds) > OTHER_SCRIPT_ODDS) & (widths >= SHORTEST_OTHER_WORD)
    if columns.script == "latin":
        return _runs(words, (clear & (odds > 0)).tolist())
    distinct = [not ONLY_LATIN.isdisjoint(word.text) for word in words]
    return _runs(words, (clear & (odds < 0) & distinct).tolist())


def split_faces(
    columns: Columns,
    words: list[Span],
    face: int,
    best_face: Callable[[Evidence], int],
    glyphs_of: Callable[[int], Floats],
) -> list[list[Span]]:
    """Part the words that other faces explain far better than `face`, the best for them all.

    `columns` are just those of the words. `glyphs_of` gives a face's (characters, dims) glyphs.
    """
    starts = [word.start - words[0].start for word in words]
    shares = columns.characters[:, : len(INDEXED)]

    def fit(face: int) -> Floats:
        """Return each word's log odds of being in a face, up to a constant."""
        return np.add.reduceat(((shares @ glyphs_of(face)) * columns.glyphs).sum(1), starts)

    letters = np.add.reduceat(columns.letters, starts)
    perfect = np.add.reduceat(columns.letters * np.linalg.norm(columns.glyphs, axis=1), starts)
    fits, untried = [fit(face)], np.ones(len(words), bool)
    while len(fits) <= MOST_OTHER_FACES:
        lack = (WELL_EXPLAINED * perfect - np.max(fits, axis=0)) * untried
        if lack[worst := int(lack.argmax())] <= 0:
            break
        untried[worst], start = False, starts[worst]
        word = columns.part(start, start + words[worst].end - words[worst].start)
        fits.append(fit(best_face(Evidence.of(word))))
    if len(fits) == 1:
        return [words]
    gains = np.stack(fits, axis=1)
    misfit = (WELL_EXPLAINED * perfect[:, None] - gains[:, 1:]).clip(min=0)
    gains[:, 1:] -= LETTER_COST * letters[:, None] + MISFIT_COST * misfit
    return _runs(words, _best_path(gains))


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


def _runs(words: list[Span], labels: list[int]) -> list[list[Span]]:
    pairs = groupby(zip(words, labels, strict=True), key=lambda pair: pair[1])
    return [[word for word, _ in run] for _, run in pairs]
