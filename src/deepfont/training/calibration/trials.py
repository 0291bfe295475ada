"""Lines whose fonts are known, and the catalogs in which they might be looked up."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deepfont.evaluation.renders import held_out_lines
from deepfont.fonts.faces import Face, FontSet
from deepfont.imaging.pixels import Floats, Pixels
from deepfont.matching.calibration import log_likelihood, softmax
from deepfont.matching.matcher import Matcher
from deepfont.matching.priors import favored_priors
from deepfont.matching.search import Scores
from deepfont.model.manifest import Calibration
from deepfont.pipeline.stages import Pipeline
from deepfont.reading.evidence import Evidence

UNKNOWN_SHARE = 0.25  # This share of the lines is taken to be in a font that no catalog has.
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
    prior: float
    """The best face's."""


def face_numbers(matcher: Matcher) -> dict[Face, int]:
    """Number the faces. One that the catalog has in several releases gets its first number."""
    return {face: number for number, face in reversed([*enumerate(matcher.faces)])}


def rendered_lines(
    matcher: Matcher, fonts: FontSet, count: int, cache: Path | None, lengths: tuple[int, int]
) -> Iterator[tuple[int, Pixels]]:
    """Draw degraded lines, each font as often as the prior expects it, with its face's number."""
    numbers = face_numbers(matcher)
    odds = [
        np.exp(matcher.priors[numbers[f.face]]) if f.face in numbers else 0 for f in fonts.files
    ]
    for face, line in held_out_lines(fonts, count, cache, [float(n) for n in odds], lengths):
        yield numbers[face], line.pixels


def make_trials(matcher: Matcher, lines: Iterable[tuple[int, Pixels]]) -> list[Trial]:
    """Read and compare lines, each with its face's number, as `identify` would."""
    pipeline, names = Pipeline.of(matcher), np.array([face.family for face in matcher.faces])
    trials = []
    for face, pixels in lines:
        if (evidence := pipeline.evidence(pixels)) and evidence.letters > 0.5:
            right = np.isin(names, [names[face], *matcher.families[names[face]].twins])
            trials.append(Trial(evidence, matcher.rank(evidence).scores, face, right))
    return trials


def make_cases(
    trials: Sequence[Trial], priors: Floats, calibration: Calibration, size: int | None
) -> Iterator[Case]:
    """Leave some fonts out. With a `size`, give each line a user's catalog of that many faces.

    That catalog has the font in half of the cases where any has. In some of the other cases it
    has the font's nearest lookalike, as a brand's catalog often does.
    """
    rng = Random(str(size))
    for trial in trials:
        wrong = np.flatnonzero(~trial.right)
        if len(wrong) < (size or 1):
            continue
        others = np.where(trial.right, -1, trial.scores.similarity).astype(np.float32)
        if not (known := rng.random() > UNKNOWN_SHARE):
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
        yield Case(trial, known, own, chances, float(odds[chances.argmax()]))
