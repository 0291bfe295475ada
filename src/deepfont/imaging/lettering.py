"""Other things that may be a crop's ink, when the first guess fits no face."""

from collections.abc import Iterator

import cv2
import numpy as np

from deepfont.imaging.ink import ground_level
from deepfont.imaging.pixels import Gray, Pixels, quantiles

PURE = (255 * np.linspace(0, 1, 256) ** 4).astype(np.uint8)  # This dims all but the highest levels.
MANY_HUES = 25  # A ground has several hues if it deviates by this from the two main colors' line.
FLAT, SAME_COLOR = 14, 30  # Levels between neighbors in a flat area, and within one color.
LEAST_FILL = 0.01  # A color must cover this share of a crop to be the letters' fill.
MOST_FILLS = 3
AROUND = np.ones((3, 3), np.uint8)


def fills(pixels: Pixels, ink: Gray) -> Iterator[Gray]:
    """Yield each flat color alone, if that leaves out an outline or a shadow that `ink` has."""
    colors = pixels if pixels.ndim == 3 else cv2.merge([pixels] * 3)
    steps = cv2.cvtColor(cv2.morphologyEx(colors, cv2.MORPH_GRADIENT, AROUND), cv2.COLOR_RGB2GRAY)
    flat, inked = colors[::2, ::2][steps[::2, ::2] < FLAT].astype(np.int32), _bright(ink)
    for _ in range(MOST_FILLS + 1):
        if len(flat) < max(LEAST_FILL * ink.size / 4, 1):
            return
        bins = (flat >> 4) @ (256, 16, 1)
        color = np.median(flat[bins == np.bincount(bins).argmax()], axis=0)
        flat = flat[np.abs(flat - color).sum(1) > SAME_COLOR]
        distance = cv2.transform(cv2.absdiff(colors, (*color, 0)), np.full((1, 3), 1 / 3))  # type: ignore[call-overload]
        solid = distance < SAME_COLOR / 3
        if ground_level(solid.view(np.uint8)) or _is_all(solid, inked):
            continue
        # A pixel at the fill's edge is part of the way to its neighbor that is most unlike it.
        coverage = 255 - cv2.divide(
            distance, np.maximum(cv2.dilate(distance, AROUND), 20), scale=255
        )
        yield np.where(solid, 255, coverage * cv2.dilate(solid.view(np.uint8), AROUND)).astype(
            np.uint8
        )


def _is_all(solid: Gray, inked: Gray) -> bool:
    """Tell whether a fill with its soft edge accounts for the ink."""
    return bool(
        (inked & ~cv2.dilate(solid.view(np.uint8), AROUND).view(bool)).sum() < 0.08 * inked.sum()
    )


def filled(ink: Gray, em: float) -> Gray | None:
    """Fill hollow letters up to the middle of their outline. None if they enclose too little."""
    strokes = np.pad(_bright(cv2.absdiff(ink, np.full_like(ink, ground_level(ink)))), 2)
    count, regions, boxes, _ = cv2.connectedComponentsWithStats(
        (~strokes).view(np.uint8), None, None, None, 4
    )
    outside = regions == regions[0, 0]
    if (~strokes & ~outside).sum() < 0.4 * strokes.sum():
        return None
    depth = _distance_to(outside)
    outline = np.quantile(depth[~strokes & ~outside], 0.02)
    # A counter lies behind a whole stem. The small places where contours overlap do too.
    inside = np.bincount(regions[depth < outline + 1.5], minlength=count) > 0
    inside |= boxes[:, cv2.CC_STAT_AREA] < (0.09 * em) ** 2
    letters = inside[regions] & ~strokes & ~outside
    edge = _distance_to(~strokes & ~letters) - _distance_to(letters)
    return np.asarray(np.clip(cv2.GaussianBlur(edge, (0, 0), 0.7) * 100 + 128, 0, 255), np.uint8)[
        2:-2, 2:-2
    ]


def on_any_ground(pixels: Pixels, ink: Gray) -> Iterator[Gray]:
    """Yield what is lighter, and what is darker, than a ground that changes along the line."""
    yield cv2.bitwise_not(ink)
    stroke = np.ones((len(ink) // 4 | 1,) * 2, np.uint8)
    for way in (cv2.MORPH_TOPHAT, cv2.MORPH_BLACKHAT):
        lifted = cv2.morphologyEx(ink, way, stroke)
        if (
            np.ptp(
                cv2.reduce(
                    cv2.absdiff(ink, lifted) if way == cv2.MORPH_TOPHAT else cv2.add(ink, lifted),
                    0,
                    cv2.REDUCE_AVG,
                )
            )
            > 0.4 * lifted.max()
        ):
            yield lifted
    if pixels.ndim == 3:
        sample = pixels[::3, ::3].reshape(-1, 3).astype(np.float32)
        sample -= sample.mean(0)
        if np.linalg.eigvalsh(sample.T @ sample)[1] >= MANY_HUES**2 * len(sample):
            yield cv2.LUT(pixels.min(2), PURE)
            yield cv2.LUT(cv2.bitwise_not(pixels.max(2)), PURE)


def _bright(ink: Gray) -> Gray:
    ground, (brightest,) = ground_level(ink), quantiles(ink, 0.995)
    return ink > ground + 0.4 * (brightest - ground)


def _distance_to(places: Gray) -> Gray:
    return cv2.distanceTransform((~places).view(np.uint8), cv2.DIST_L2, 5)
