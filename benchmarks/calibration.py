"""Measure how well the built-in model's probabilities hold, and draw docs/reliability.png.

usage: python benchmarks/calibration.py FONT_DIR REFERENCE_DIR
These hold the faces of the built-in catalog. The lines are others than it was calibrated on.
"""

import sys
from itertools import islice
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from deepfont.engine.matching.calibration import CONFIDENT, known_probability
from deepfont.engine.matching.designs import Designs
from deepfont.engine.matching.matcher import Matcher
from deepfont.engine.model.folder import Model
from deepfont.fonts.folders import scan_folder
from deepfont.training.calibration.fitting import LENGTHS, MOST_LINES
from deepfont.training.calibration.lines import Material, draw_lines
from deepfont.training.calibration.trials import Trial, make_cases, make_trials

CACHE = Path("runs/encoder/font-cache")
LINES = 2000
BINS = [0, 0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 0.97, 1.001]

fonts = scan_folder(Path(sys.argv[1]), CACHE)
matcher = Matcher.open(Model.open())
calibration = matcher.model.tunings["latin"].calibration


def outcomes(trials: list[Trial], size: int | None) -> np.ndarray:
    """Return each best match's probability, and whether it is right."""
    rows, whole = [], Designs(matcher.faces, matcher.families)
    for trial, known, own, chances, features in make_cases(trials, matcher, calibration, size):
        designs = Designs(matcher.faces, matcher.families, own) if own else whole
        chances *= known_probability(features, calibration)
        ((match, face),) = designs.rank(chances, 1, capitals=trial.evidence.all_capitals)
        rows.append((match.probability, trial.right[face] and known))
    return np.array(rows)


def draw_reliability(trials: list[Trial]) -> None:
    few = [trial for trial in trials if trial.evidence.letters < 7]
    figure = Figure((5.6, 5.2), dpi=130, layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="#999", linewidth=1, linestyle="--")
    for label, rows in {
        f"{len(matcher.faces):,} faces": outcomes(trials, None),
        f"{len(matcher.faces):,} faces, under 7 letters": outcomes(few, None),
        "300 own faces": outcomes(trials[::2], 300),
        "12 own faces": outcomes(trials[::2], 12),
    }.items():
        places = np.digitize(rows[:, 0], BINS)
        bins = [rows[places == place] for place in np.unique(places)]
        error = sum(abs(np.subtract(*part.sum(0))) for part in bins) / len(rows)
        sure = rows[rows[:, 0] >= CONFIDENT, 1]
        print(f"{label}: {len(rows)} lines, calibration error {error:.1%}, ", end="")
        print(f"{len(sure) / len(rows):.1%} confident, of which {sure.mean():.1%} right")
        points = np.array([part.mean(0) for part in bins if len(part) >= 20])
        axes.plot(*points.T, marker="o", markersize=4, label=label)
    axes.set(xlabel="Probability of the best match", ylabel="Share that is right")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(Path(__file__).parents[1] / "docs" / "reliability.png")


material = Material(fonts.files, references=Path(sys.argv[2]), cache=CACHE)
lines = islice(draw_lines(matcher, material, "latin", LENGTHS), MOST_LINES, MOST_LINES + LINES)
draw_reliability(make_trials(matcher, lines, "latin"))
