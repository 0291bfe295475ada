"""What print and screens do to a reference line, for the faces that are most often met so."""

import cv2
import numpy as np

from deepfont.catalog.references import ReferenceLine
from deepfont.imaging.pixels import Gray, resize

SPREAD, SPREAD_LEVEL = 0.027, 62  # Ink spreads by a blur of this many ems, cut off at this level.
STROKE = 0.032  # A faked bold is outlined with a pen of this many ems.
X_HEIGHTS = 0.37, 0.63  # A text face's x-height lies between these shares of its em.
FINE = 4  # A line is first drawn this many times as large.
SUBPIXELS = np.array([[0.12, 0.76, 0.12]], np.float32)


def thickened(line: ReferenceLine) -> ReferenceLine:
    """Return a line as heavy print has it, with thicker stems and rounded corners."""
    soft = cv2.GaussianBlur(line.specimen.pixels, (0, 0), SPREAD * line.specimen.em)
    pixels = cv2.addWeighted(soft, 8, soft, 0, 128 - 8 * SPREAD_LEVEL)
    return line._replace(specimen=line.specimen._replace(pixels=pixels))


def faked_bold(line: ReferenceLine) -> ReferenceLine:
    """Return a line as a word processor outlines it, for want of a bold face."""
    pixels, em = line.specimen.pixels, line.specimen.em
    pen = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (round(FINE * STROKE * em) | 1,) * 2)
    fine = cv2.dilate(resize(pixels, FINE * len(pixels), FINE * pixels.shape[1]), pen)
    return line._replace(specimen=line.specimen._replace(pixels=resize(fine, *pixels.shape)))


def hinted(line: ReferenceLine, em: int, x_height: float, *, smooth: bool) -> ReferenceLine:
    """Return a line at a small `em`, with its x-height and its strokes moved onto whole pixels."""
    pixels, _, centers, large = line.specimen
    across, down = em / large, np.floor(x_height * em + 0.65) / (x_height * large)
    warp = FINE * np.array([[across, 0, 0], [0, down, em + 2 - line.baseline * down]])
    size = FINE * int(pixels.shape[1] * across + 1), FINE * int(1.5 * em + 2)
    fine = cv2.warpAffine(pixels, warp, size).astype(np.float32) / 255
    ink = cv2.resize(fine, None, fx=1 / FINE, fy=1 / FINE, interpolation=cv2.INTER_AREA)
    around = np.pad(ink, 1)
    left, right, up, below = (
        around[1:-1, :-2],
        around[1:-1, 2:],
        around[:-2, 1:-1],
        around[2:, 1:-1],
    )
    bars = (ink >= up) & (ink > below) & (ink + np.maximum(up, below) > 0.45)
    if smooth:  # A thin bar takes the ink of the rows beside it, as ClearType draws it.
        fringe = (np.maximum(up, below) > ink) & (np.minimum(up, below) < 0.1) & (ink < 0.5)
        ink = np.select(
            [bars & (up + below < 0.8), fringe], [1.2 * (ink + up + below), ink / 5], ink
        )
        ink = cv2.filter2D(ink.clip(0, 1), -1, SUBPIXELS)
    else:
        stems = (ink >= left) & (ink > right) & (ink + np.maximum(left, right) > 0.5)
        ink = ((ink > 0.62) | ((bars | stems) & (ink > 0.28))).astype(np.float32)
    small: Gray = cv2.convertScaleAbs(ink, alpha=255)
    specimen = line.specimen._replace(pixels=small, centers=[x * across for x in centers], em=em)
    return line._replace(specimen=specimen, baseline=em + 2)


def x_height(lines: list[ReferenceLine]) -> float:
    """Return the height in ems at which the most ink begins, which is that of the small letters."""
    em = lines[0].specimen.em
    heights = np.arange(round(X_HEIGHTS[1] * em) + 1, round(X_HEIGHTS[0] * em), -1)
    rows = (line.specimen.pixels[round(line.baseline) - heights].sum(1, float) for line in lines)
    return float(heights[np.diff(sum(rows)).argmax() + 1] / em)
