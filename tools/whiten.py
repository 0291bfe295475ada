"""Make an encoder heed less whatever varies within a face: by its cut, or by how it was reproduced.

usage: python tools/whiten.py FONT_DIR RUN_DIR OUTPUT_DIR WEB_DIR [FONT_DIR...]
RUN_DIR is from `deepfont train-encoder` on the first FONT_DIR, and the folders after OUTPUT_DIR are
as for add_cuts.py. The change is linear, so it is folded into the last layer and costs no time.
"""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import torch
from cuts import CACHE, describe_cuts, find_cuts

from deepfont.catalog.specimens import unit
from deepfont.catalog.store import Catalog
from deepfont.evaluation.renders import held_out_lines
from deepfont.fonts.faces import FontSet
from deepfont.fonts.folders import scan_folder
from deepfont.imaging.crops import Crop
from deepfont.matching.calibration import log_priors
from deepfont.matching.glyphs import GlyphMatcher
from deepfont.training.encoder import checkpoints
from deepfont.training.encoder.export import write_model
from deepfont.training.encoder.network import GLYPH_DIMS, HEAD_CHANNELS
from deepfont.training.encoder.trainer import Trainer

LINES = 2000
CUT_SHARE = 0.25  # of the variation; more helps with other cuts, and costs on scans
RIDGE = 0.1  # of the mean variance, or the quietest directions would be mostly rounding
REDRAWN, SAME = 0.7, 0.985  # cosines outside which a cut says nothing about small changes


def cut_changes(catalog: Catalog, cuts: Catalog) -> Iterator[np.ndarray]:
    """Yield how each cut's glyphs differ from those of the face with its weight and slope."""
    numbers = {face._replace(style=None): n for n, face in enumerate(catalog.faces)}
    for number, face in enumerate(cuts.faces):
        if (usual := numbers.get(face._replace(style=None))) is not None:
            ours, theirs = catalog.description(usual).glyphs, cuts.description(number).glyphs
            if REDRAWN < (ours * theirs).sum(1).mean() < SAME:
                yield theirs - ours


def medium_changes(matcher: GlyphMatcher, fonts: FontSet) -> Iterator[np.ndarray]:
    """Yield how the letters of degraded lines differ from their face's."""
    numbers = {face: number for number, face in enumerate(matcher.faces)}
    weights = np.exp(log_priors(matcher.faces, matcher.families)).tolist()
    for face, line in held_out_lines(fonts, LINES, CACHE, weights, (8, 24)):
        for run in matcher.read(Crop(line.pixels), closely=False)[:1]:
            changes = unit(run.evidence.query) - matcher.catalog.description(numbers[face]).glyphs
            yield changes[run.evidence.counts > 0.5]


def covariance(changes: Iterable[np.ndarray]) -> np.ndarray:
    """Return the (dims, dims) covariance, scaled to a mean variance of 1."""
    rows = np.concatenate(list(changes))
    return rows.T @ rows * (GLYPH_DIMS / np.square(rows).sum())


corpus, run, output, *folders = map(Path, sys.argv[1:])
fonts, matcher = scan_folder(corpus, CACHE), GlyphMatcher.load(run)
cuts = describe_cuts(find_cuts(fonts.families, *folders), matcher.catalog, matcher.encoder)
variances, axes = np.linalg.eigh(
    CUT_SHARE * covariance(cut_changes(matcher.catalog, cuts))
    + (1 - CUT_SHARE) * covariance(medium_changes(matcher, fonts))
)
whitening = torch.tensor(axes * (variances + RIDGE) ** -0.5 @ axes.T, dtype=torch.float32)

weights = run / checkpoints.WEIGHTS_FILE
trainer = Trainer(matcher.faces, checkpoints.stored_size(weights), torch.device("cpu"))
position = checkpoints.resume(weights, trainer, checkpoints.digest(matcher.faces))
for tensor in trainer.network.head.parameters():
    glyphs = tensor.data.split(HEAD_CHANNELS)[1]
    glyphs.copy_(whitening @ glyphs)
checkpoints.save_training(output / weights.name, trainer, position, optimizers=False)
write_model(trainer.network, fonts, output, CACHE)
