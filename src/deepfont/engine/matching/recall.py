"""Sparing most of a page's lines the search of the whole catalog."""

import numpy as np

from deepfont.engine.matching.matcher import Matcher, Ranked
from deepfont.engine.reading.runs import Run

RIVALS = 16  # This many of the best faces from each whole search are remembered.
SLACK = 0.035  # A run is explained if it is this much less similar to a face than others were.


class Recall:
    """Ranks the runs of one page. It first tries the faces that its earlier runs came near."""

    def __init__(self, matcher: Matcher) -> None:
        self._matcher = matcher
        self._faces: dict[str, set[int]] = {}
        self._closeness: dict[tuple[str, int], float] = {}

    def __call__(self, run: Run) -> Ranked:
        """Rank a run's faces. Those that the ranking leaves out are surely not the best."""
        evidence, script = run.evidence, run.evidence.alphabet.script
        if faces := self._faces.setdefault(script, set()):
            ranking = self._matcher.rank(evidence, among=np.array(sorted(faces)))
            if ranking.closeness >= self._closeness.get((script, ranking.face), 1) - SLACK:
                return Ranked(run, ranking)
        ranking = self._matcher.rank(evidence)
        similarity = ranking.scores.similarity
        if (usual := self._closeness.get((script, ranking.face))) is None:
            rivals = similarity.argpartition(-min(RIVALS, len(similarity)))[-RIVALS:]
            faces |= {ranking.face, *rivals[similarity[rivals] > 0].tolist()}
        self._closeness[script, ranking.face] = (
            ranking.closeness + (usual or ranking.closeness)
        ) / 2
        return Ranked(run, ranking)
