"""Lines whose fonts are known, and the catalogs in which they might be looked up."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deepfont.engine.matching.calibration import known_features, log_likelihood, softmax
from deepfont.engine.matching.matcher import Matcher
from deepfont.engine.matching.priors import favored_priors
from deepfont.engine.matching.search import ABSENT, Scores
from deepfont.engine.model.manifest import Calibration
from deepfont.engine.pipeline import Pipeline
from deepfont.engine.reading.evidence import Evidence
from deepfont.io.pixels import Floats
from deepfont.training.calibration.lines import Line

# This share of the lines is taken to be in a font that no catalog has. Such fonts are little known,
# so the share falls for a family with more renown than RARE.
UNKNOWN_SHARE, RARE = 1 / 3, 190
LOOKALIKE_SHARE = 0.1  # How often a user's catalog that lacks the font has its nearest lookalike.


class Trial(NamedTuple):
    """A line, its own face's number, and for each face whether it counts as right."""

    evidence: Evidence
    scores: Scores
    face: int
    right: NDArray[np.bool_]


class Case(NamedTuple):
    """A trial whose font may be left out of every catalog, and the user's own faces, if any."""

    trial: Trial
    known: bool
    own: list[int] | None
    chances: Floats
    """Each face's probability, supposing that the font is known."""
    features: list[float]
    """What the probability that the font is known goes by."""


def make_trials(matcher: Matcher, lines: Iterable[Line], script: str) -> list[Trial]:
    """Read and compare lines as `identify` would. Those taken for another script are left out."""
    pipeline, names = Pipeline(matcher), np.array([face.family for face in matcher.faces])
    trials = []
    for face, pixels in lines:
        evidence = pipeline.evidence(pixels)
        if evidence and evidence.letters > 0.5 and evidence.alphabet.script == script:
            right = np.isin(names, [names[face], *matcher.families[names[face]].twins])
            trials.append(Trial(evidence, matcher.rank(evidence).scores, face, right))
    return trials


def make_cases(
    trials: Sequence[Trial], matcher: Matcher, calibration: Calibration, size: int | None
) -> Iterator[Case]:
    """Leave some fonts out. With a `size`, give each line a user's catalog of that many faces.

    That catalog has the font in half of the cases where any has. In some of the other cases it
    has the font's nearest lookalike, as a brand's catalog often does.
    """
    rng = Random(str(size))
    for trial in trials:
        script = trial.evidence.alphabet.script
        priors, wrong = (
            matcher.priors(script),
            np.flatnonzero(~trial.right & (trial.scores.similarity > ABSENT)),
        )
        if len(wrong) < (size or 1):
            continue
        others = np.where(trial.right, ABSENT, trial.scores.similarity).astype(np.float32)
        renown = matcher.families[matcher.faces[trial.face].family].renown
        if not (known := rng.random() > UNKNOWN_SHARE * min(1, RARE / renown)):
            trial = trial._replace(scores=trial.scores._replace(similarity=others))
        own, odds = None, priors
        if size:
            own = wrong[rng.sample(range(len(wrong)), size)].tolist()
            if known and rng.random() < 0.5:
                own[0] = trial.face
            elif rng.random() < LOOKALIKE_SHARE:
                own[0] = int(others.argmax())
            odds = favored_priors(priors, own)
        chances = softmax(log_likelihood(trial.scores, calibration) + odds)
        best = int(chances.argmax())
        unseen = matcher.search(script).unseen_share(trial.evidence, best)
        features = known_features(trial.scores, trial.evidence, float(odds[best]), unseen)
        yield Case(trial, known, own, chances, features)
