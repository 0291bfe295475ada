"""The colors of letters, taken from the page where the encoder sees their fill."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from deepfont.engine.model.strips import COLUMN_WIDTH, LUMA
from deepfont.engine.reading.readings import Reading
from deepfont.engine.reading.segmentation import Numbers, best_path, changes, quantile_of_each
from deepfont.io.pixels import Floats, edge_color, resize, unit

SOLID = 0.85  # A word's color is that of the places with this share of its most solid fill.
# Under this many pixels to the em, few pixels have the ink's full color, so the strongest count.
THIN_EM, THIN_SHARE = 40, 0.9
SAME_HUE = 42  # Two words of one color differ by fewer levels than this, apart from their contrast.
SAME_CONTRAST = 0.36  # Thin strokes are paler, so the logs of their contrasts differ by up to this.
FRINGE = 6  # The colored fringes of screen text matter in text of about this many pixels to the em.
CHANGE_COST = 3.0  # A change of color must explain this many letters.
HAIRLINE = 170  # The fill of a thinner stroke stays under this level.
STEP_SAMPLES, LEAST_STEP = 4, 60  # A change within a word is of these samples and levels, or more.


class Samples(NamedTuple):
    """For each column, the pixel of the page that lies deepest in a letter."""

    colors: Floats
    grounds: Floats
    """The column's mean color."""
    solidity: Floats


def sample_colors(line: Reading) -> Samples:
    """Take a line's samples."""
    crop, (height, width) = line.crop, line.fill.shape
    depth = cv2.addWeighted(line.fill, 0.5, cv2.blur(line.fill, (3, 3)), 0.5, 0)
    if line.way.hollow or not line.is_plain:  # The inside of a hollow letter is not its color.
        apart = cv2.absdiff(
            resize(crop, height, width), np.array([*edge_color(crop), 0, 0, 0][:4], float)
        )
        depth = cv2.min(
            depth, cv2.convertScaleAbs(apart.reshape(height, width, -1).max(2), alpha=12)
        )
    depth = cv2.transpose(depth).reshape(-1, COLUMN_WIDTH * height)
    columns, best = np.arange(len(depth)), depth.argmax(1)
    xs = ((COLUMN_WIDTH * columns + best // height + 0.5) * (crop.shape[1] / width)).astype(int)
    ys = ((best % height + 0.5) * (len(crop) / height)).astype(int)
    solid, inked = crop, line.inked >= line.inked.max() / 2
    is_thin = len(crop) > 1.3 * height and depth[columns, best][inked].mean() < HAIRLINE
    if is_thin or line.way.hollow:
        # The strip does not show exactly where so thin a stroke is, so it is first made thicker.
        around = np.ones((len(crop) // height + 2,) * 2)
        darker = crop.mean((0, 1)) < edge_color(crop)
        solid = np.where(darker, cv2.erode(crop, around), cv2.dilate(crop, around))
    means = cv2.reduce(crop, 0, cv2.REDUCE_AVG, dtype=cv2.CV_32F)
    pair = solid[ys, xs], cv2.resize(means, (len(xs), 1), interpolation=cv2.INTER_AREA)
    colors, grounds = (np.ones(3, np.float32) * part.reshape(len(xs), -1) for part in pair)
    return Samples(colors, grounds, depth[columns, best])


def color_steps(samples: Samples, words: Numbers, levels: Floats) -> Numbers:
    """Return the columns at which a word changes from one even color to another.

    Each column is in one of the `words`, and has some of the `levels` of fill.
    """
    solid, count = np.flatnonzero(_is_solid(samples, words)), STEP_SAMPLES
    if len(solid) < 2 * count:
        return solid[:0]
    colors, kernel = samples.colors[solid], np.full((count, 1), 1 / count, np.float32)
    means, squares = (cv2.filter2D(c, -1, kernel, anchor=(0, 0)) for c in (colors, colors**2))
    spread = (squares - means**2).sum(1)
    before, after = np.s_[: 1 - 2 * count], np.s_[count : 1 - count]
    steps = np.square(means[after] - means[before]).sum(1)
    even = steps > LEAST_STEP**2 + 14 * (spread[before] + spread[after])
    found = np.flatnonzero(even & (words[solid[before]] == words[solid[2 * count - 1 :]])) + count
    gaps = zip(solid[found - 1].tolist(), solid[found].tolist(), strict=True)
    return np.array([a + 1 + levels[a + 1 : b + 1].argmin() for a, b in gaps], int)


def word_colors(
    samples: Samples, words: Numbers, ems: Floats, papers: Floats
) -> tuple[Floats, Floats]:
    """Return each word's ink, and its mean color, given each column's word.

    JPEG spreads the hue of a thin stroke around it. So on plain `papers`, the hue is taken from all
    that the ink adds to them.
    """
    starts, solid = np.flatnonzero(changes(words)), np.flatnonzero(_is_solid(samples, words))
    grounds = np.add.reduceat(samples.grounds, starts) / np.bincount(words)[:, None]
    colors = typical(samples.colors[solid], grounds[words[solid]], words[solid], ems)
    seen, added = colors - papers, grounds - papers
    shows = np.abs(added @ LUMA) > 0.3 * np.abs(added).max(1)
    added *= (seen @ LUMA / np.where(shows, added @ LUMA, 1))[:, None]
    ours, spread = (part - (part @ LUMA)[:, None] for part in (seen, added))
    paler = np.einsum("ij,ij->i", unit(ours), spread) > 1.35 * np.linalg.norm(ours, axis=1) + 6
    hued = (papers + added).clip(0, 255).round()
    return np.where((shows & paler & (ems < THIN_EM))[:, None], hued, colors), grounds


def typical(colors: Floats, grounds: Floats, labels: Numbers, ems: Floats) -> Floats:
    """Return the color that stands for each label's, whose text has one of the `ems`."""
    contrasts = np.square(colors - grounds).sum(1)
    return colors[quantile_of_each(labels, contrasts, np.where(ems < THIN_EM, THIN_SHARE, 0.5))]


def unlikeness(contrasts: Floats, others: Floats, ems: Floats | float) -> Floats:
    """Compare inks by how they differ from their grounds. Under 1, they may be one color."""
    ours, theirs = (np.sqrt(np.square(c).sum(-1)) + 1 for c in (contrasts, others))
    cosines = np.clip((contrasts * others).sum(-1) / (ours * theirs), 0, 1)
    hues = np.sqrt(1 - cosines**2) * np.minimum(ours, theirs) / SAME_HUE
    return np.asarray(
        np.hypot(hues, np.log(ours / theirs) / SAME_CONTRAST) / (1 + (FRINGE / ems) ** 2)
    )


def color_kinds(
    colors: Floats, grounds: Floats, letters: Floats, ems: Floats, lines: Numbers
) -> NDArray[np.intp]:
    """Give the words of each line the same label for as long as they have one color."""
    starts, kinds = np.flatnonzero(firsts := changes(lines)), np.zeros(len(lines), np.intp)
    ends, lines = np.append(starts[1:], len(lines)), firsts.cumsum() - 1
    usual = quantile_of_each(lines, letters, 1.0)[lines]
    contrasts = colors - grounds[usual]
    for line in np.unique(lines[unlikeness(contrasts, contrasts[usual], ems) > 1]).tolist():
        own = np.s_[starts[line] : ends[line]]
        apart = unlikeness(contrasts[own, None], contrasts[own], ems[own, None])
        costs = (np.clip(apart**2 - 1, 0, 2) + 0.1 * apart) * letters[own, None]
        path = np.array(best_path(-costs, CHANGE_COST))
        kinds[own] = changes(path).cumsum()
    return kinds


def _is_solid(samples: Samples, words: Numbers) -> NDArray[np.bool_]:
    peaks = np.maximum.reduceat(samples.solidity, np.flatnonzero(changes(words)))
    return np.asarray(samples.solidity >= SOLID * peaks[words])
