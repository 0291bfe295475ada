"""Cutting from a page the crops in which its lines are to be read."""

from collections.abc import Callable

from deepfont.engine.layout.chains import is_sideways
from deepfont.engine.reading.crops import USUAL_MARGIN, Crop
from deepfont.io.frames import Box, Frame
from deepfont.io.pixels import Pixels

Detect = Callable[[Pixels], list[Frame]]
"""The first stage: it frames each line of a picture loosely, the longest first."""

LARGEST_LONE_LINE = 1_500_000  # A picture with more pixels is always searched for lines.
BOX_MARGIN = 0.15  # OCR engines draw tight boxes, so we add this share of the height on each side.


def lone_crop(pixels: Pixels, region: Box) -> Crop | None:
    """Take a whole region as the crop of one line, unless it is too large to be that."""
    left, top, right, bottom = region
    if (right - left) * (bottom - top) > LARGEST_LONE_LINE:
        return None
    return Crop(pixels[top:bottom, left:right], frame=Frame(left, top, right - left, bottom - top))


def detected_frames(detect: Detect, pixels: Pixels, region: Box) -> list[Frame]:
    """Frame the lines in a region, in the coordinates of the whole page."""
    left, top, right, bottom = region
    return [f._replace(x=f.x + left, y=f.y + top) for f in detect(pixels[top:bottom, left:right])]


def line_crop(pixels: Pixels, frame: Frame) -> Crop:
    """Cut out a line that the detector framed."""
    return Crop.of_line(pixels, frame, USUAL_MARGIN)


def box_crop(pixels: Pixels, box: Box) -> Crop:
    """Cut out the line or word in a caller's box."""
    left, top, right, bottom = box
    if is_sideways(box):
        return tight_crop(pixels, Frame(left, bottom, bottom - top, right - left, 90))
    return tight_crop(pixels, Frame(left, top, right - left, bottom - top))


def tight_crop(pixels: Pixels, frame: Frame) -> Crop:
    """Cut out a line whose frame touches its letters."""
    margin = round(BOX_MARGIN * frame.height)
    size = frame.width + 2 * margin, frame.height + 2 * margin
    loose = Frame.centered(frame.point(frame.width / 2, frame.height / 2), *size, frame.angle)
    return Crop.of_line(pixels, loose, BOX_MARGIN / 2)
