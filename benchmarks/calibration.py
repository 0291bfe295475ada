"""Fit the matcher's constants on held-out renders, and draw its reliability diagram.

usage: python benchmarks/calibration.py FONT_DIR [MODEL_DIR]
FONT_DIR holds the fonts of the model's catalog. Half of the lines fit the constants, and the other
half make docs/reliability.png. Copy the printed constants to matching/calibration.py.
"""

import itertools
import sys
from collections.abc import Iterator
from functools import reduce
from operator import add
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from deepfont.evaluation.renders import held_out_lines
from deepfont.files import DATA
from deepfont.fonts.folders import scan_folder
from deepfont.imaging.crops import Crop
from deepfont.matching import calibration
from deepfont.matching.designs import Designs
from deepfont.matching.evidence import Evidence
from deepfont.matching.glyphs import ALL_CAPITALS, GlyphMatcher
from deepfont.matching.similarity import Scores

LINES = 10_000
UNKNOWN_SHARE = 0.25  # of lines, whose font is taken to be in no catalog
LOOKALIKE_SHARE = 0.1
CACHE = Path("runs/encoder/font-cache")
BINS = [0, 0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 0.97, 1.001]


class Trial(NamedTuple):
    """A line, its own face's number, and which faces count as right."""

    evidence: Evidence
    scores: Scores
    face: int
    right: np.ndarray


class Case(NamedTuple):
    """A trial whose font may be left out of every catalog, and the user's own faces, if any."""

    trial: Trial
    known: bool
    own: list[int] | None
    chances: np.ndarray
    """If the font is known."""
    prior: float


fonts = scan_folder(Path(sys.argv[1]), CACHE)
matcher = GlyphMatcher.load(Path(sys.argv[2]) if sys.argv[2:] else DATA)
names = np.array([face.family for face in matcher.faces])
numbers = {face: number for number, face in reversed([*enumerate(matcher.faces)])}  # not its cuts
priors = calibration.log_priors(matcher.faces, matcher.families)


def make_trials() -> list[Trial]:
    """Draw fonts as often as the prior expects them, in lines of 2 to 30 characters."""
    weights = np.exp([priors[numbers[file.face]] for file in fonts.files]).tolist()
    trials = []
    for face, line in held_out_lines(fonts, LINES, CACHE, weights, (1, 24)):
        if runs := [run for run in matcher.read(Crop(line.pixels)) if run.script == "latin"]:
            evidence = reduce(add, (run.evidence for run in runs))
            right = np.isin(names, [face.family, *fonts.families[face.family].twins])
            trials.append(Trial(evidence, matcher.compare(evidence), numbers[face], right))
    return trials


def fit_scale(trials: list[Trial]) -> None:
    def loss(factor: float, power: float) -> float:
        calibration.SCALE, calibration.STRENGTH_POWER = factor / 300**power, power
        chances = [
            calibration.softmax(calibration.log_likelihood(trial.scores) + priors) @ trial.right
            for trial in trials
        ]
        return float(-np.log(np.maximum(chances, 1e-4)).mean())

    grid = itertools.product((13, 15, 18, 22, 26, 31, 37), (0.2, 0.3, 0.45, 0.6))
    least = loss(*min(grid, key=lambda point: loss(*point)))
    scale, power = calibration.SCALE, calibration.STRENGTH_POWER
    print(f"SCALE, STRENGTH_POWER = {scale:.3f}, {power}  # log loss {least:.3f}")


def make_cases(trials: list[Trial], size: int | None) -> Iterator[Case]:
    """Leave some fonts out. With a `size`, give each line a user's catalog of that many faces.

    That catalog has the font in half of the cases where any has. In some of the other cases it
    has the font's nearest lookalike, as a brand's catalog often does.
    """
    rng = Random(str(size))
    for trial in trials:
        others = np.where(trial.right, -1, trial.scores.similarity).astype(np.float32)
        if not (known := rng.random() > UNKNOWN_SHARE):
            trial = trial._replace(scores=Scores(others, trial.scores.strength))
        own, odds = None, priors
        if size:
            own = rng.sample(np.flatnonzero(~trial.right).tolist(), size)
            if known and rng.random() < 0.5:
                own[0] = trial.face
            elif rng.random() < LOOKALIKE_SHARE:
                own[0] = int(others.argmax())
            odds = calibration.favored_priors(priors, own)
        chances = calibration.softmax(calibration.log_likelihood(trial.scores) + odds)
        yield Case(trial, known, own, chances, float(odds[chances.argmax()]))


def fit_known(trials: list[Trial]) -> None:
    """Logistic regression by Newton's method, over catalogs of several sizes."""
    rows = [
        [
            case.known,
            *calibration.known_features(case.trial.scores, case.trial.evidence, case.prior),
        ]
        for size in (None, 0, 300, 12)
        for case in make_cases(trials, size)
    ]
    known, features = np.array(rows)[:, 0], np.array(rows)[:, 1:]
    weights, ridge = np.zeros(features.shape[1]), 0.1 * np.eye(features.shape[1])
    for _ in range(40):
        chances = 1 / (1 + np.exp(-features @ weights))
        curvature = features.T * (chances * (1 - chances)) @ features + ridge
        weights += np.linalg.solve(curvature, features.T @ (known - chances) - ridge @ weights)
    loss = -np.log(np.where(known, chances, 1 - chances)).mean()
    calibration.KNOWN_WEIGHTS = tuple(weights)
    print(f"KNOWN_WEIGHTS = {tuple(weights.round(3).tolist())}  # log loss {loss:.3f}")


def outcomes(trials: list[Trial], size: int | None) -> np.ndarray:
    """Return each best match's probability, and whether it is right."""
    rows, whole = [], Designs(matcher.faces, matcher.families)
    for (evidence, scores, _, right), known, own, chances, prior in make_cases(trials, size):
        designs = Designs(matcher.faces, matcher.families, own) if own else whole
        chances *= calibration.known_probability(scores, evidence, prior)
        ((match, face),) = designs.rank(chances, 1, capitals=evidence.capitals > ALL_CAPITALS)
        rows.append((match.probability, right[face] and known))
    return np.array(rows)


def draw_reliability(trials: list[Trial]) -> None:
    few = [trial for trial in trials if trial.evidence.letters < 7]
    figure = Figure((5.6, 5.2), dpi=130, layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="#999", linewidth=1, linestyle="--")
    for label, rows in {
        f"{len(names):,} faces": outcomes(trials, None),
        f"{len(names):,} faces, under 7 letters": outcomes(few, None),
        "300 own faces": outcomes(trials[::2], 300),
        "12 own faces": outcomes(trials[::2], 12),
    }.items():
        places = np.digitize(rows[:, 0], BINS)
        bins = [rows[places == place] for place in np.unique(places)]
        error = sum(abs(np.subtract(*part.sum(0))) for part in bins) / len(rows)
        sure = rows[rows[:, 0] >= calibration.CONFIDENT, 1]
        print(f"{label}: {len(rows)} lines, calibration error {error:.1%}, ", end="")
        print(f"{len(sure) / len(rows):.1%} confident, of which {sure.mean():.1%} right")
        points = np.array([part.mean(0) for part in bins if len(part) >= 20])
        axes.plot(*points.T, marker="o", markersize=4, label=label)
    axes.set(xlabel="Probability of the best match", ylabel="Share that is right")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(Path(__file__).parents[1] / "docs" / "reliability.png")


trials = make_trials()
fit_scale(trials[::2])
fit_known(trials[::2])
draw_reliability(trials[1::2])
