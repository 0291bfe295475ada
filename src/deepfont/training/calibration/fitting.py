"""Choosing a manifest's numbers, by lines whose fonts are known."""

import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from deepfont.errors import DataError
from deepfont.fonts.faces import FontSet
from deepfont.imaging.pixels import Floats, Pixels
from deepfont.matching.calibration import known_features, log_likelihood, softmax
from deepfont.matching.matcher import Matcher
from deepfont.model.defaults import DEFAULT_MANIFEST
from deepfont.model.folder import Model
from deepfont.model.manifest import Calibration, Thresholds
from deepfont.training.calibration.trials import Trial, make_cases, make_trials, rendered_lines

LINES_A_FACE, FEWEST_LINES, MOST_LINES = 40, 200, 5000
LENGTHS = 1, 24  # The characters in a line, before its last word is finished.
SPREAD_LINES = 1000
SPREAD_RANGE = 0.3, 2.0  # Thresholds are scaled by no less and no more, so they stay above zero.
OWN_CATALOGS = None, 0, 300, 12  # The faces in a user's catalog. Half of the users have none.
USUAL_STRENGTH = 300
# These pull towards the default values, which matters only when there are few faces to fit on.
SCALE_PULL, KNOWN_PULL = 2.0, 0.1

Line = tuple[int, Pixels]


def calibrate(
    model: Model,
    fonts: FontSet,
    cache: Path | None = None,
    track: Callable[[Sequence[Line]], Iterable[Line]] = iter,
) -> Model:
    """Fit a model's thresholds and calibration on lines in its `fonts`, and write its manifest."""
    matcher = Matcher.open(model)
    if not {file.face for file in fonts.files} & set(matcher.faces):
        raise DataError(f"{model.folder}: the model's catalog has none of these fonts")
    count = min(max(LINES_A_FACE * len(fonts.files), FEWEST_LINES), MOST_LINES)
    lines = list(rendered_lines(matcher, fonts, count, cache, LENGTHS))
    # The thresholds decide which lines get a second look, so they are settled first.
    start = replace(DEFAULT_MANIFEST, alphabet=model.alphabet)
    matcher = Matcher(replace(model, manifest=start), matcher.catalog)
    manifest = replace(start, thresholds=fit_thresholds(make_trials(matcher, lines[:SPREAD_LINES])))
    matcher = Matcher(replace(model, manifest=manifest), matcher.catalog)
    calibration = fit_calibration(make_trials(matcher, track(lines)), matcher.priors)
    model = replace(model, manifest=replace(manifest, calibration=calibration))
    model.save_manifest()
    return model


def fit_thresholds(trials: Sequence[Trial]) -> Thresholds:
    """Scale the default thresholds by how far this encoder puts a line from its own face."""
    usual = DEFAULT_MANIFEST.thresholds
    distances = [1 - trial.scores.similarity[trial.right].max() for trial in trials]
    spread = float(np.median(distances)) if trials else usual.spread
    factor = float(np.clip(spread / usual.spread, *SPREAD_RANGE))
    amounts = "spread", "letter_cost", "letter_behind"  # The others are similarities.
    return Thresholds(
        **{
            name: round(value * factor if name in amounts else 1 - (1 - value) * factor, 3)
            for name, value in asdict(usual).items()
        }
    )


def fit_calibration(trials: Sequence[Trial], priors: Floats) -> Calibration:
    """Fit how sharply distances decide among the faces, and then whether any face is right."""
    usual = DEFAULT_MANIFEST.calibration
    usual_sharpness = usual.scale * USUAL_STRENGTH**usual.strength_power

    def scaled(factor: float, power: float) -> Calibration:
        scale = round(factor * usual_sharpness / USUAL_STRENGTH**power, 3)
        return replace(usual, scale=scale, strength_power=power)

    def loss(point: tuple[float, float]) -> float:
        tried, (factor, power) = scaled(*point), point
        chances = [softmax(log_likelihood(t.scores, tried) + priors) @ t.right for t in trials]
        pull = SCALE_PULL * (math.log(factor) ** 2 + (power - usual.strength_power) ** 2)
        return float(-np.log(np.maximum(chances, 1e-4)).sum()) + pull

    grid = itertools.product(1.2 ** np.arange(-5.0, 3), (0.2, 0.3, 0.45))
    calibration = scaled(*map(float, min(grid, key=loss)))
    return replace(calibration, known_weights=_fit_known(trials, priors, calibration))


def _fit_known(
    trials: Sequence[Trial], priors: Floats, calibration: Calibration
) -> tuple[float, ...]:
    """Fit the logistic regression by Newton's method, over users' catalogs of several sizes."""
    usual = np.array(calibration.known_weights)
    rows = [
        [case.known, *known_features(case.trial.scores, case.trial.evidence, case.prior)]
        for size in OWN_CATALOGS
        for case in make_cases(trials, priors, calibration, size)
    ]
    table = np.array(rows).reshape(-1, 1 + len(usual))
    known, features, ridge = table[:, 0], table[:, 1:], KNOWN_PULL * np.eye(len(usual))
    weights = np.zeros_like(usual)
    for _ in range(40):
        chances = 0.5 + 0.5 * np.tanh(features @ weights / 2)
        curvature = features.T * (chances * (1 - chances) + 1e-4) @ features + ridge
        slope = features.T @ (known - chances) - ridge @ (weights - usual)
        weights += np.linalg.solve(curvature, slope)
    return tuple(weights.round(3).tolist())
