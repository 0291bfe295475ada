"""Matching lines, and splitting them between words where the face changes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from deepfont.engine.matching.matcher import Matcher, Ranked
from deepfont.engine.matching.recall import Recall
from deepfont.engine.reading.runs import Reading, Run
from deepfont.engine.reading.scripts import split_scripts
from deepfont.engine.reading.segmentation import alike, best_path
from deepfont.fonts.alphabets import KINDRED_SCRIPTS

MatchLines = Callable[[Sequence[Reading]], list[list[Ranked]]]
"""The third stage: it parts each line into runs, and ranks the faces for each run."""

MOST_OTHER_FACES = 4
# Some face always fits one word a little better than the line's own does, so a change of face
# costs log odds. It costs more if neither face fits, as when the font is in no catalog.
SWITCH_COST, MISFIT_COST = 2.5, 0.5
ODD_WORD = 0.1  # A word that is less similar than its line by this much gets a search of its own.
FEW_WORDS = 3  # A line of no more words than this does not show how well a word should fit.
EMPHASIS_COST = 0.25  # A bold or an italic of the line's own family pays this share of the usual.


def match_lines(matcher: Matcher, lines: Sequence[Reading]) -> list[list[Ranked]]:
    """Return the runs of each line, with their rankings."""
    split = partial(split_scripts, matcher.model, named=matcher.scripts)
    parted = list(map(split, lines))
    scripts = {run.script for runs in parted for run in runs if run.can_be_named}
    if scripts & {*KINDRED_SCRIPTS[1:]}:  # Its short words are then easily taken for Latin.
        parted = [
            split(line, suspicious=True) if any(run.line is line for run in runs) else runs
            for line, runs in zip(lines, parted, strict=True)
        ]
    # The longest lines go first, since they show best what the page's faces are.
    recall, order = Recall(matcher), sorted(range(len(lines)), key=lambda n: -len(lines[n].words))
    found = {
        number: [part for run in parted[number] for part in _split_faces(matcher, recall, run)]
        for number in order
    }
    return [found[number] for number in range(len(lines))]


def _split_faces(matcher: Matcher, recall: Recall, run: Run) -> list[Ranked]:
    """Part the words that other faces explain far better than the best face for them all."""
    face = (whole := recall(run)).ranking.face
    if len(run.words) == 1 or not run.can_be_named:
        return [whole]
    limits, search = matcher.thresholds(run.script), matcher.search(run.script)
    sums = run.word_sums()
    starts = [word.start - run.words[0].start for word in run.words]
    letters = np.add.reduceat(run.columns.letters, starts)
    lengths = np.linalg.norm(run.columns.glyphs, axis=1)
    perfect = np.add.reduceat(run.columns.letters * lengths, starts)
    enough = limits.well_explained * perfect

    # A fit is a word's log odds of being in a face, up to a constant.
    kin = [face, *matcher.emphases(face)]
    fits, untried = search.fits(sums, kin), np.ones(len(letters), bool)
    # If the whole line is blurred, only a word that fits worse than the others may be another's.
    usual = float(np.quantile(fits[:, 0] / (perfect + 1e-3), 0.7, method="higher")) - ODD_WORD
    least = np.minimum(enough, usual * perfect) if len(starts) > FEW_WORDS else enough
    for _ in range(MOST_OTHER_FACES):
        lack = (least - fits.max(1)) * untried
        if lack[worst := int(lack.argmax())] <= SWITCH_COST / 2:
            break
        untried[worst] = False
        other = recall(replace(run, words=run.words[worst : worst + 1])).ranking.face
        fits = np.hstack([fits, search.fits(sums, [other])])
    costs = limits.letter_cost * letters[:, None] + MISFIT_COST * (enough[:, None] - fits).clip(0)
    costs[:, 0] = 0
    costs[:, 1 : len(kin)] *= EMPHASIS_COST
    if not (gains := fits - costs).argmax(1).any():
        return [whole]
    parts = alike(run.words, best_path(gains, SWITCH_COST))
    return [whole] if len(parts) == 1 else [recall(replace(run, words=p)) for p in parts]
