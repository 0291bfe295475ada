"""Other things that may be a crop's ink, when the first guess fits no face."""

from collections.abc import Iterator

import cv2
import numpy as np

from deepfont.engine.reading.ink import ground_level
from deepfont.io.pixels import Floats, Gray, Pixels, quantiles

PURE = (255 * np.linspace(0, 1, 256) ** 4).astype(np.uint8)  # This dims all but the highest levels.
MANY_HUES = 25  # A ground has several hues if it deviates by this from the two main colors' line.
FLAT, SAME_COLOR = 14, 30  # Levels between neighbors in a flat area, and within one color.
LEAST_FILL = 0.01  # A color must cover this share of a crop to be the letters' fill.
MOST_FILLS = 3
LEAST_DECORATION = 0.08  # An outline or a shadow is at least this share of the ink.
LEAST_HOLLOW = 0.4  # Hollow letters enclose at least this much for each pixel of their outline.
LARGEST_OVERLAP = 0.09  # The place where two contours cross is at most this many ems wide.
UNEVEN = 0.4  # A ground is uneven if it changes by this share of the letters' contrast.
AROUND = np.ones((3, 3), np.uint8)


def fills(pixels: Pixels, ink: Gray) -> Iterator[Gray]:
    """Yield each flat color alone, if that leaves out an outline or a shadow that `ink` has."""
    colors = pixels if pixels.ndim == 3 else cv2.merge([pixels] * 3)
    for color in _flat_colors(colors):
        solid = cv2.inRange(colors, color - SAME_COLOR / 2, color + SAME_COLOR / 2)
        if ground_level(solid):
            continue
        inked, with_edge = _inked(ink), cv2.dilate(solid, AROUND)
        if np.count_nonzero(inked > with_edge) > LEAST_DECORATION * np.count_nonzero(inked):
            # A pixel at the fill's edge is part of the way to its neighbor that is most unlike it.
            distance = cv2.transform(
                cv2.absdiff(colors, np.append(color, 0)), np.full((1, 3), 1 / 3)
            )
            furthest = np.maximum(cv2.dilate(distance, AROUND), SAME_COLOR)
            coverage = cv2.bitwise_not(cv2.divide(distance, furthest, scale=255))
            yield cv2.max(solid, cv2.min(with_edge, coverage))


def _flat_colors(colors: Pixels) -> Iterator[Floats]:
    """Yield the colors that cover flat areas, the most common first."""
    half = np.ascontiguousarray(colors[::2, ::2])
    steps = cv2.absdiff(colors[:-1:2, :-1:2], colors[1::2, 1::2])
    flat = half[: len(steps), : steps.shape[1]][cv2.cvtColor(steps, cv2.COLOR_RGB2GRAY) < FLAT]
    bins = np.bincount((flat >> 4) @ (256, 16, 1), minlength=1)
    found: list[Floats] = []
    for number in bins.argsort()[::-1][: 4 * MOST_FILLS].tolist():
        color = 16.0 * np.array([number >> 8, number >> 4 & 15, number & 15]) + 8
        if bins[number] < max(LEAST_FILL * half.size / 3, 1) or len(found) > MOST_FILLS:
            return
        if all(np.abs(color - other).sum() > 2 * SAME_COLOR for other in found):
            near = cv2.inRange(half, color - 12, color + 12)
            found.append(np.array(cv2.mean(half, near)[:3]))
            yield found[-1]


def filled(ink: Gray, em: float) -> Gray | None:
    """Fill hollow letters up to the middle of their outline. None if they enclose too little."""
    open_ = ~np.pad(_inked(ink), 2)
    count, regions = cv2.connectedComponents(open_.view(np.uint8), connectivity=4)
    outside = regions == regions[0, 0]
    if (enclosed := open_ & ~outside).sum() < LEAST_HOLLOW * (~open_).sum() + 1:
        return None
    # A letter's inside lies just behind its outline, and a counter behind a whole stem. So do the
    # small places where two contours overlap, which are inside too.
    depth = _distance_to(outside)
    shallow = depth < np.quantile(depth[enclosed], 0.01) + 1.6
    inside = np.bincount(regions[shallow], minlength=count) > 0
    inside |= np.bincount(regions.ravel()) < (LARGEST_OVERLAP * em) ** 2
    letters = inside.take(regions.astype(np.intp)) & enclosed
    edge = cv2.GaussianBlur(_distance_to(open_ & ~letters) - _distance_to(letters), (0, 0), 0.7)
    return np.asarray(np.clip(100 * edge[2:-2, 2:-2] + 70, 0, 255), np.uint8)


def on_any_ground(pixels: Pixels, ink: Gray) -> Iterator[Gray]:
    """Yield the ground as ink, and what stands out from a ground that changes along the line."""
    yield cv2.bitwise_not(ink)
    for bright in (ink, cv2.bitwise_not(ink)):
        ground = cv2.morphologyEx(
            bright, cv2.MORPH_OPEN, np.ones((len(ink) // 4 | 1,) * 2, np.uint8)
        )
        if np.ptp(ground.mean(0)) > UNEVEN * (lifted := bright - ground).max():
            yield lifted
    yield from on_colors(pixels)


def on_colors(pixels: Pixels) -> Iterator[Gray]:
    """If the ground may have several hues, yield how white and how black each pixel is."""
    if pixels.ndim == 3:
        sample = pixels[::3, ::3].reshape(-1, 3).astype(np.float32)
        sample -= sample.mean(0)
        if np.linalg.eigvalsh(sample.T @ sample)[1] >= MANY_HUES**2 * len(sample):
            yield cv2.LUT(pixels.min(2), PURE)
            yield cv2.LUT(cv2.bitwise_not(pixels.max(2)), PURE)


def _inked(ink: Gray) -> Gray:
    """Mark the pixels that differ clearly from the ground, be they brighter or darker."""
    contrast = cv2.absdiff(ink, np.full_like(ink, ground_level(ink)))
    return np.asarray(contrast > 0.4 * quantiles(contrast, 0.995)[0])


def _distance_to(places: Gray) -> Gray:
    return cv2.distanceTransform((~places).view(np.uint8), cv2.DIST_L2, 5)
