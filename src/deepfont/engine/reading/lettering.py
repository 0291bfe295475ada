"""Plain pictures of decorated letters, for those that the encoders do not yet see through."""

import math

import cv2
import numpy as np

from deepfont.engine.model.strips import ground_level
from deepfont.io.pixels import Gray, Pixels, edge_color

# The pixels of one fill differ by fewer levels than the first number, and cover the second share of
# a crop or more.
SAME_FILL, LEAST_FILL, MOST_FILLS = 28, 0.012, 3
FLAT_SAMPLES = 5000  # This many pixels are plenty to find the fills.
LARGEST_OVERLAP = 0.08  # Where two contours cross is at most this share of a crop's height wide.


def flat_colors(crop: Pixels) -> list[tuple[float, ...]]:
    """Return the commonest colors that cover flat areas, apart from the ground's."""
    step = 1 + int(math.sqrt(len(crop) * crop.shape[1] / FLAT_SAMPLES))
    pairs = crop[:-1:step, :-1:step], crop[1::step, 1::step]
    here, beside = (
        part.reshape(-1, crop[0, 0].size).T.astype(np.int16, order="C") for part in pairs
    )
    flat = here[:, np.abs(here - beside).max(0) < SAME_FILL / 2]
    colors, color = list[tuple[float, ...]](), np.array(edge_color(crop))
    while len(colors) < MOST_FILLS:
        flat = flat[:, np.abs(flat - color[:, None]).max(0) > SAME_FILL]
        bins = (1 << 3 * np.arange(len(flat))) @ (flat >> 5)
        if not len(bins) or (counts := np.bincount(bins)).max() < LEAST_FILL * here.shape[1]:
            break
        colors.append(tuple((color := flat[:, bins == counts.argmax()].mean(1)).tolist()))
    return colors


def only_color(crop: Pixels, color: tuple[float, ...]) -> Gray:
    """Return how much of each pixel a color covers."""
    apart = cv2.absdiff(crop, np.array([*color, 0, 0, 0][:4]))
    apart = apart if apart.ndim == 2 else cv2.transform(apart, np.full((1, 3), 0.4))
    solid, around = (
        cv2.threshold(apart, 0.6 * SAME_FILL, 255, cv2.THRESH_BINARY_INV)[1],
        np.ones((3, 3), np.uint8),
    )
    # A pixel at the edge is part of the way to its neighbor that is most unlike the color.
    shares = 255 - cv2.divide(apart, np.maximum(cv2.dilate(apart, around), SAME_FILL), scale=255)
    return cv2.max(solid, cv2.min(shares, cv2.dilate(solid, around)))


def filled(ink: Gray) -> Gray:
    """Fill hollow letters up to the middle of their outline."""
    open_ = np.pad(ink < 0.6 * ground_level(ink) + 0.4 * ink.max(), 2, constant_values=True)
    count, regions = cv2.connectedComponents(open_.view(np.uint8), connectivity=4)
    outside = regions == regions[0, 0]
    if not (enclosed := open_ & ~outside).any():
        return ink
    # A letter's inside lies just behind its outline, and a counter behind a whole stem. So do the
    # small places where two contours overlap, which are inside too.
    depth = _distance_to(outside)
    inside = np.bincount(regions[depth < depth[enclosed].min() + 1.8], minlength=count) > 0
    inside |= np.bincount(regions.ravel()) < (LARGEST_OVERLAP * len(ink)) ** 2
    letters = inside[np.asarray(regions, int)] & enclosed
    edge = cv2.GaussianBlur(_distance_to(open_ & ~letters) - _distance_to(letters), (0, 0), 0.7)
    return np.asarray(np.clip(100 * edge[2:-2, 2:-2] + 70, 0, 255), np.uint8)


def _distance_to(places: Gray) -> Gray:
    return cv2.distanceTransform((~places).view(np.uint8), cv2.DIST_L2, 5)
