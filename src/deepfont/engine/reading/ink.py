"""Telling ink from its ground."""

import cv2
import numpy as np

from deepfont.io.frames import Box
from deepfont.io.pixels import Floats, Gray, Pixels, quantiles

COLOR_SAMPLE = 10_000  # pixels are plenty to find the direction of the ink's color
LUMA = np.array([0.299, 0.587, 0.114])
LUMA_SUFFICES = 0.4  # of the color contrast; brightness is what JPEG and video keep sharp
PLAIN = 10  # The levels of a plain ground deviate by no more than this.
THICK = 7  # A stroke of this many pixels has its true color in the middle.
SURROUND_LEVEL = 0.3  # Rules are often paler than the text: this share of its contrast counts.


def to_ink(pixels: Pixels, band: tuple[slice, slice] = np.s_[:, :]) -> Gray:
    """Return gray pixels in which the text in `band` is probably brighter than its ground."""
    gray = to_gray(pixels, pixels[band])
    ground = ground_level(gray[band])
    darkest, brightest = quantiles(gray[band], 0.002, 0.998)
    if darkest == brightest:  # There is very little ink.
        darkest, brightest = int(gray[band].min()), int(gray[band].max())
    return gray if brightest - ground > ground - darkest else cv2.bitwise_not(gray)


def line_ink(pixels: Pixels, margin: float, *, swapped: bool = False) -> Gray:
    """Return the ink of a line that lies `margin` of the crop's height from its top and bottom.

    Only the letters' own band decides what is ink, since the crop's border may be beyond the
    button or the bar that they are on. If `swapped`, ink and ground are the other way round.
    """
    height, width = pixels.shape[:2]
    above = min(round(margin * height), (height - 1) // 2)
    before = min(2 * above, (width - 1) // 3)
    ink = to_ink(pixels, np.s_[above : height - above, before : width - before])
    ink = cv2.bitwise_not(ink) if swapped else ink
    return _without_surround(ink, (before, above, width - before, height - above))


def _without_surround(ink: Gray, band: Box) -> Gray:
    """Paint over what encloses the letters: the rules of a cell, or the page around a button."""
    (height, width), (left, top, right, bottom) = ink.shape, band
    letters, slack = ink[top:bottom, left:right], (bottom - top) // 5
    ground, (brightest,) = ground_level(letters), quantiles(letters, 0.99)
    bright = (ink > ground + SURROUND_LEVEL * (brightest - ground)).view(np.uint8)
    # The rules above and below go first, so that any letters which touch them come free.
    shortest_rule, rules = (3 * height // 2) | 1, np.zeros_like(bright)
    for rows in (np.s_[: top + slack], np.s_[bottom - slack :]):
        if len(bright[rows]) and bright[rows].sum(1).max() >= shortest_rule:
            kernel = np.ones((1, shortest_rule), np.uint8)
            rules[rows] = cv2.morphologyEx(bright[rows], cv2.MORPH_OPEN, kernel, borderValue=(0,))
    # Only the two ends are searched for the rest. Whatever reaches further in is a letter.
    surround, reach = rules.copy(), min(left + slack + 1, width // 2)
    for end in (np.s_[:, :reach], np.s_[:, : -reach - 1 : -1]):
        if (marks := bright[end] - rules[end]).any():
            surround[end] |= _enclosing(marks, max(top - 1, 0), min(bottom + 1, height))
    if not surround.any():
        return ink
    with_fringe = cv2.dilate(surround, np.ones((3, 3), np.uint8)) > bright - surround
    return np.where(with_fringe, np.uint8(ground), ink)


def _enclosing(marks: Gray, top: int, bottom: int) -> Gray:
    """Pick, at the left end of a crop, the marks that touch that end or span the letters' rows."""
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(marks)
    x, y, across, down, _ = boxes.T
    encloses = (x + across < marks.shape[1]) & ((x == 0) | ((y <= top) & (y + down >= bottom)))
    encloses[0] = False  # This label is the ground's.
    return np.asarray(encloses[labels], np.uint8)


def ground_level(pixels: Pixels) -> int:
    """Return the median level of the image's border."""
    border = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    return quantiles(border.reshape(1, -1), 0.5)[0]


def ink_color(pixels: Pixels, ink: Gray, box: Box) -> str:
    """Return the color of the most solid ink in `box`, as #rrggbb."""
    left, top, right, bottom = box
    left, top = min(left, right - 1, ink.shape[1] - 1), min(top, bottom - 1, len(ink) - 1)
    left, top, right, bottom = max(left, 0), max(top, 0), max(right, 1), max(bottom, 1)
    levels = ink[top:bottom, left:right]
    solid = (levels >= quantiles(levels, 0.99)[0]).view(np.uint8)
    window = pixels[top:bottom, left:right]
    if pixels.ndim == 2:
        color = np.repeat(cv2.mean(window, solid)[0], 3)
    else:
        color = _with_its_hue(np.array(cv2.mean(window, solid)[:3]), window, levels)
    return "#" + "".join(f"{round(channel):02x}" for channel in color.clip(0, 255).tolist())


def _with_its_hue(color: Floats, pixels: Pixels, ink: Gray) -> Floats:
    """On a plain ground, take the hue from all that the ink adds to it, and not from its middle.

    JPEG and video spread the hue of a thin stroke around it, and screens give it colored fringes.
    """
    dimmest, brightest = quantiles(ink, 0.1, 0.99)
    inked = (ink > dimmest + SURROUND_LEVEL * (brightest - dimmest)).view(np.uint8)
    near = cv2.dilate(inked, np.ones((5, 5), np.uint8))
    ground, deviation = (part.ravel() for part in cv2.meanStdDev(pixels, mask=1 - near))
    added = cv2.mean(pixels, near)[:3] - ground
    thin = not cv2.erode(inked, np.ones((THICK, THICK), np.uint8)).any()
    shows = abs(added @ LUMA) > 0.3 * np.abs(added).max()
    if near.all() or deviation.max() > PLAIN or not (thin and shows):
        return color
    return np.asarray(ground + added * ((color - ground) @ LUMA / (added @ LUMA)))


def to_gray(pixels: Pixels, sample: Pixels) -> Gray:
    """Use brightness, unless neighbors in the `sample` differ mostly in hue; then use that hue."""
    if pixels.ndim == 2:
        return pixels
    rows = sample[:: max(1, min(sample.size // (3 * COLOR_SAMPLE), len(sample) // 8, 8))]
    steps = np.subtract(rows[:, 1:], rows[:, :-1], dtype=np.float32).reshape(-1, 3)
    direction = np.linalg.eigh(steps.T @ steps)[1][:, -1]
    if abs(direction @ LUMA) >= LUMA_SUFFICES * abs(direction).max():
        return cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    weights = direction / abs(direction).sum()
    return cv2.transform(pixels, np.append(weights, -255 * weights.clip(max=0).sum())[None])
