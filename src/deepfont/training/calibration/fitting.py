"""Choosing a manifest's numbers, by lines whose fonts are known."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, replace
from itertools import islice, product

import numpy as np

from deepfont.engine.catalog.store import MAIN, Catalog
from deepfont.engine.matching.calibration import log_likelihood, softmax
from deepfont.engine.matching.matcher import Matcher
from deepfont.engine.model.folder import Model
from deepfont.engine.model.manifest import Calibration, Thresholds, Tuning
from deepfont.engine.model.manifest_defaults import DEFAULT_TUNING
from deepfont.errors import DataError
from deepfont.training.calibration.lines import Line, Material, draw_lines
from deepfont.training.calibration.trials import Trial, make_cases, make_trials

LINES_A_FACE, FEWEST_LINES, MOST_LINES, MOST_OTHER_LINES = 40, 200, 4000, 1000
LENGTHS = 1, 24  # The characters in a line, before its last word is finished.
SPREAD_LINES = 500
SPREAD_RANGE = 0.3, 2.0  # Thresholds are scaled by no less and no more, so they stay above zero.
OWN_CATALOGS = None, 0, 300, 12  # The faces in a user's catalog. Half of the users have none.
USUAL_STRENGTH = 300
# These pull towards the default values, which matters only when there are few faces to fit on.
SCALE_PULL, KNOWN_PULL = 2.0, 0.1

FEWEST_FACES = 30  # With fewer faces in another script, its values are left as they are.


def calibrate(
    model: Model,
    material: Material,
    track: Callable[[Sequence[Line]], Iterable[Line]] = iter,
) -> Model:
    """Fit a model's thresholds and calibration on lines in its faces, and write its manifest."""
    matcher = Matcher.open(model)
    if not {file.face for file in material.fonts} & set(matcher.faces):
        raise DataError(f"{model.folder}: the model's catalog has none of these fonts")
    for script in matcher.scripts:
        faces = len(matcher.catalog.blocks[script].faces)
        if script == MAIN or faces >= FEWEST_FACES:
            most = MOST_LINES if script == MAIN else MOST_OTHER_LINES
            count = min(max(LINES_A_FACE * faces, FEWEST_LINES), most)
            lines = list(islice(draw_lines(matcher, material, script, LENGTHS), count))
            model = _fitted(model, matcher.catalog, script, lines, track) if lines else model
    model.save_manifest()
    return model


def _fitted(
    model: Model,
    catalog: Catalog,
    script: str,
    lines: list[Line],
    track: Callable[[Sequence[Line]], Iterable[Line]],
) -> Model:
    """Fit one script's values. The thresholds decide which lines get a second look, so go first."""

    def tuned(tuning: Tuning) -> Model:
        return replace(model, manifest=model.manifest.with_tuning(tuning))

    tuning = replace(DEFAULT_TUNING, alphabet=model.tunings[script].alphabet)
    trials = make_trials(Matcher(tuned(tuning), catalog), lines[:SPREAD_LINES], script)
    tuning = replace(tuning, thresholds=fit_thresholds(trials))
    matcher = Matcher(tuned(tuning), catalog)
    trials = make_trials(matcher, track(lines), script)
    return tuned(replace(tuning, calibration=fit_calibration(trials, matcher, script)))


def fit_thresholds(trials: Sequence[Trial]) -> Thresholds:
    """Scale the default thresholds by how far this encoder puts a line from its own face."""
    usual = DEFAULT_TUNING.thresholds
    distances = [1 - trial.scores.similarity[trial.right].max() for trial in trials]
    spread = float(np.median(distances)) if trials else usual.spread
    factor = float(np.clip(spread / usual.spread, *SPREAD_RANGE))
    amounts = "spread", "letter_cost", "letter_behind"  # The others are similarities.
    scaled = {
        name: round(value * factor if name in amounts else 1 - (1 - value) * factor, 3)
        for name, value in asdict(usual).items()
        if name not in ("legible", "faked_bold", "faked_lean")  # These involve no face.
    }
    return replace(usual, **scaled)


def fit_calibration(trials: Sequence[Trial], matcher: Matcher, script: str) -> Calibration:
    """Fit how sharply distances decide among the faces, and then whether any face is right."""
    usual, priors = DEFAULT_TUNING.calibration, matcher.priors(script)
    spread = matcher.thresholds(script).spread / DEFAULT_TUNING.thresholds.spread
    usual = replace(usual, noise=round(usual.noise * spread, 4))
    usual_sharpness = usual.scale * USUAL_STRENGTH**usual.strength_power

    def scaled(factor: float, power: float) -> Calibration:
        scale = round(factor * usual_sharpness / USUAL_STRENGTH**power, 3)
        return replace(usual, scale=scale, strength_power=power)

    def loss(point: tuple[float, float]) -> float:
        tried, (factor, power) = scaled(*point), point
        chances = [softmax(log_likelihood(t.scores, tried) + priors) @ t.right for t in trials]
        pull = SCALE_PULL * (math.log(factor) ** 2 + (power - usual.strength_power) ** 2)
        return float(-np.log(np.maximum(chances, 1e-4)).sum()) + pull

    grid = product(1.2 ** np.arange(-5.0, 5), (0.2, 0.3, 0.45))
    calibration = scaled(*map(float, min(grid, key=loss)))
    return replace(calibration, known_weights=_fit_known(trials, matcher, calibration))


def _fit_known(
    trials: Sequence[Trial], matcher: Matcher, calibration: Calibration
) -> tuple[float, ...]:
    """Fit the logistic regression by Newton's method, over users' catalogs of several sizes."""
    usual = np.array(calibration.known_weights)
    rows = [
        [case.known, *case.features]
        for size in OWN_CATALOGS
        for case in make_cases(trials, matcher, calibration, size)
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
