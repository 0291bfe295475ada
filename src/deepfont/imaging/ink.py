"""Telling ink from its ground, and a first guess at where a line of it is."""

import cv2
import numpy as np

from deepfont.imaging.frames import Box
from deepfont.imaging.pixels import Gray, Pixels, quantiles

FAINTEST_EDGE = 4  # gray levels; less is dither or a gradient's banding
EDGE_SHARE = 0.22  # of the strongest edge, for a step between pixels to count as a stroke's
DOT_REACH = 0.6  # dots and accents are bands of their own, within this much of a line's height
SHORTEST_LINE = 5  # pixels
COLOR_SAMPLE = 10_000  # pixels are plenty to find the direction of the ink's color
LUMA = np.array([0.299, 0.587, 0.114])
LUMA_SUFFICES = 0.4  # of the color contrast; brightness is what JPEG and video keep sharp


def to_ink(pixels: Pixels) -> Gray:
    """Return gray pixels in which the text is probably brighter than its ground."""
    gray = pixels if pixels.ndim == 2 else _to_gray(pixels)
    ground = ground_level(gray)
    darkest, brightest = quantiles(gray, 0.002, 0.998)
    if darkest == brightest:  # very little ink
        darkest, brightest = int(gray.min()), int(gray.max())
    return gray if brightest - ground > ground - darkest else cv2.bitwise_not(gray)


def ground_level(pixels: Pixels) -> int:
    """Return the median level of the image's border."""
    border = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    return quantiles(border.reshape(1, -1), 0.5)[0]


def ink_boxes(gray: Gray) -> list[Box]:
    """Box the band of rows with the most upright strokes, then all the bands if there are more.

    Shading, underlines and the top and bottom of a border have no upright strokes, and slivers
    of other lines are smaller bands. The list is empty for a blank image.
    """
    if gray.shape[1] < 3:
        return []
    steps = cv2.absdiff(gray[:, 2:], gray[:, :-2])
    strongest = int(steps.max())
    _, edges = cv2.threshold(
        steps, max(EDGE_SHARE * strongest, FAINTEST_EDGE), 1, cv2.THRESH_BINARY
    )
    counts = cv2.reduce(edges, 1, cv2.REDUCE_SUM, dtype=cv2.CV_32S).ravel()
    limits = np.flatnonzero(np.diff(counts > 0, prepend=False, append=False)).tolist()
    if not limits:
        return []
    bands = list(zip(limits[::2], limits[1::2], strict=True))
    top, bottom = max(bands, key=lambda band: counts[band[0] : band[1]].sum())
    reach = max(0, top - DOT_REACH * (bottom - top))
    line = next(start for start, _ in bands if start > reach or start == top), bottom
    boxes = []
    for top, bottom in dict.fromkeys([line, (limits[0], limits[-1])]):
        left, _, width, _ = cv2.boundingRect(edges[top:bottom])
        if bottom - top >= SHORTEST_LINE:
            boxes.append((left + 1, top, left + width + 1, bottom))
    return boxes


def ink_color(pixels: Pixels, ink: Gray, box: Box) -> str:
    """Return the color of the most solid ink in `box`, as #rrggbb."""
    left, top, right, bottom = box
    levels = ink[top:bottom, left:right]
    solid = (levels >= quantiles(levels, 0.99)[0]).view(np.uint8)
    red, green, blue, _ = cv2.mean(pixels[top:bottom, left:right], solid)
    color = (red, red, red) if pixels.ndim == 2 else (red, green, blue)
    return "#" + "".join(f"{round(channel):02x}" for channel in color)


def _to_gray(pixels: Pixels) -> Gray:
    """Use brightness, unless neighboring pixels differ mostly in hue; then use that hue."""
    rows = pixels[:: max(1, min(pixels.size // (3 * COLOR_SAMPLE), len(pixels) // 8, 8))]
    steps = np.subtract(rows[:, 1:], rows[:, :-1], dtype=np.float32).reshape(-1, 3)
    direction = np.linalg.eigh(steps.T @ steps)[1][:, -1]
    if abs(direction @ LUMA) >= LUMA_SUFFICES * abs(direction).max():
        return cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    weights = direction / abs(direction).sum()
    return cv2.transform(pixels, np.append(weights, -255 * weights.clip(max=0).sum())[None])
