"""A line crop as the network takes it: a fixed height, with bright ink at full contrast."""

import cv2

from deepfont.imaging.pixels import Gray, quantiles, resize

COLUMN_WIDTH = 4  # pixels of the strip for each column of the network's output
GROUND_SHARE = 0.1  # even the blackest face leaves this much of its crop bare
INK_SHARE = 0.997  # even the thinnest covers more than the rest


def to_strip(crop: Gray, height: int, width: int | None = None) -> Gray:
    """Scale a crop with bright ink to (height, width), and stretch its contrast.

    Levels are measured before the last halving, which would dim hairlines: stretched after it,
    a thin face would pass for a heavier one.
    """
    if len(crop) > 2 * height:
        crop = resize(crop, 2 * height)
    ground, ink = quantiles(crop, GROUND_SHARE, INK_SHARE)
    gain = 255 / max(ink - ground, 8)
    strip = resize(crop, height, width)
    return cv2.addWeighted(strip, gain, strip, 0, -ground * gain)
