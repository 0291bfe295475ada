"""What sets a line's words apart besides their face: their size and their color."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from deepfont.engine.reading.reader import Read
from deepfont.engine.reading.rules import struck_words, underlined_words
from deepfont.engine.reading.runs import Reading
from deepfont.engine.reading.segmentation import kinds_of
from deepfont.engine.reading.sizes import size_steps
from deepfont.io.pixels import Floats

SAME_HUE = 42  # Two words of one color differ by fewer levels than this, apart from their contrast.
SAME_CONTRAST = 0.36  # Thin strokes are paler, so the logs of their contrasts differ by up to this.
SOLID = 0.85  # A word's color is that of the strokes with this share of its strongest ink.
FRINGE = 6  # The colored fringes of screen text matter in text of about this many pixels to the em.


def part_by_size(read: Read, lines: Sequence[Reading]) -> list[Reading]:
    """Read again, each in a frame of its own, the stretches of a line that differ in size."""
    crops, owners = [], []
    for line in lines:
        if steps := size_steps(line):
            cuts = [0, *sorted(map(line.along, steps)), line.crop.frame.width]
            crops += [line.crop.part(start, end, line.ink) for start, end in pairwise(cuts)]
            owners += [line] * (len(steps) + 1)
    again: dict[Reading, list[Reading | None]] = {line: [] for line in owners}
    for line, part in zip(owners, read(crops), strict=True):
        again[line].append(part and replace(part, row=line.row))
    whole = {line: [*filter(None, parts)] for line, parts in again.items() if all(parts)}
    return [part for line in lines for part in whole.get(line, [line])]


def looks(line: Reading) -> list[tuple[int, bool, bool]]:
    """Return for each word a label for its color, and whether it is underlined and struck."""
    return list(zip(_colors(line), underlined_words(line), struck_words(line), strict=True))


def _colors(line: Reading) -> list[int]:
    if len(line.words) == 1:
        return [0]
    colors = _word_colors(line)
    contrasts = np.linalg.norm(colors, axis=1) + 1
    cosines = np.minimum(colors @ colors.T / np.outer(contrasts, contrasts), 1)
    hues = np.sqrt(1 - cosines**2 * (cosines > 0)) * np.minimum.outer(contrasts, contrasts)
    levels = np.abs(np.log(contrasts / contrasts[:, None]))
    differences = np.hypot(hues / SAME_HUE, levels / SAME_CONTRAST) / (1 + (FRINGE / line.em) ** 2)
    return kinds_of(differences, line.letters)


def _word_colors(line: Reading) -> Floats:
    """Return (words, 3) how each word's ink differs from the ground beside it."""
    pixels, ink = line.frame.cut(line.crop.pixels), line.cut
    across, rows = np.arange(ink.shape[1]), ink.argmax(0)
    steps = np.subtract(pixels[rows, across], pixels[ink.argmin(0), across], dtype=np.float32)
    starts = [min(int(word.ink[0] * len(across)), len(across) - 1) for word in line.words]
    levels = np.ptp(ink, axis=0)
    peaks = np.maximum.reduceat(levels, starts)[np.searchsorted(starts, across, "right") - 1]
    solid = (levels >= SOLID * peaks)[:, None]
    sums = np.add.reduceat(solid * steps.reshape(len(across), -1) * np.ones(3), starts)
    return np.asarray(sums / (np.add.reduceat(solid, starts, dtype=np.float32) + 1e-6))
