"""Making an encoder heed less whatever varies within a face: its cut, or how it was reproduced.

The change is linear, so it is folded into the last layer and costs no time.
"""

from collections.abc import Iterable, Iterator

import numpy as np
import torch

from deepfont.engine.catalog.store import Catalog
from deepfont.engine.matching.matcher import Matcher
from deepfont.engine.pipeline import Pipeline
from deepfont.io.pixels import Floats, Pixels, unit
from deepfont.training.encoder.network import GLYPH_DIMS, Network

CUT_SHARE = (
    0.25  # The cuts' share of the variation. More helps with other cuts, and costs on scans.
)
RIDGE = 0.1  # This is added to each variance, or the quietest directions would be mostly rounding.
REDRAWN, SAME = 0.7, 0.985  # A cut outside these similarities says nothing about small changes.


def whiten(
    network: Network, matcher: Matcher, lines: Iterable[tuple[int, Pixels]], cuts: Catalog | None
) -> None:
    """Change the network, by the `matcher` that was made from it and by lines in its faces."""
    variation = _covariance(_changes_by_medium(matcher, lines))
    if cuts and (changes := list(_changes_by_cut(matcher.catalog, cuts))):
        variation = CUT_SHARE * _covariance(changes) + (1 - CUT_SHARE) * variation
    variances, axes = np.linalg.eigh(variation)
    whitening = torch.tensor(axes * (variances + RIDGE) ** -0.5 @ axes.T, dtype=torch.float32)
    for tensor in network.head.parameters():
        glyphs = torch.split(tensor.data, network.channels)[1]
        glyphs.copy_(whitening.to(glyphs.device) @ glyphs)


def _changes_by_cut(catalog: Catalog, cuts: Catalog) -> Iterator[Floats]:
    """Yield how each cut's glyphs differ from those of the face with its weight and slope."""
    numbers = {face._replace(style=None): n for n, face in enumerate(catalog.faces)}
    for number, face in enumerate(cuts.faces):
        if (usual := numbers.get(face._replace(style=None))) is not None:
            ours, theirs = catalog.description(usual).glyphs, cuts.description(number).glyphs
            if REDRAWN < (ours * theirs).sum(1).mean() < SAME:
                yield theirs - ours


def _changes_by_medium(matcher: Matcher, lines: Iterable[tuple[int, Pixels]]) -> Iterator[Floats]:
    """Yield how the letters of degraded lines differ from their face's."""
    pipeline = Pipeline(matcher)
    for face, pixels in lines:
        if (evidence := pipeline.evidence(pixels)) and evidence.alphabet is matcher.model.alphabet:
            glyphs = matcher.catalog.description(face).glyphs
            yield (unit(evidence.query) - glyphs)[(evidence.counts > 0.5) & glyphs.any(1)]


def _covariance(changes: Iterable[Floats]) -> Floats:
    """Return the (dims, dims) covariance, scaled to a mean variance of 1.

    One row along each axis is added, so that too few changes leave the encoder nearly as it is.
    """
    rows = np.concatenate([np.eye(GLYPH_DIMS), *changes])
    return np.asarray(rows.T @ rows * (GLYPH_DIMS / np.square(rows).sum()))
