"""Reading one line: a rough frame from the ink, then a better one from the network if needed."""

import math
from dataclasses import dataclass

import cv2

from deepfont.encoder.columns import Columns
from deepfont.encoder.runtime import Encoder
from deepfont.imaging.frames import Box, Frame
from deepfont.imaging.ink import ground_level, ink_boxes, to_ink
from deepfont.imaging.pixels import Gray, Pixels

SMALLEST_ASCENT = 0.52  # of the frame's height; under it, the frame holds more than the line
LARGEST_CUT = 0.15  # of the frame's height, that letters may lose at its top or bottom
LARGEST_RISE = 0.2  # of the frame's height, that the baseline may rise or fall within it
ABOVE, BELOW = 1.1, 0.36  # a new frame's reach from the baseline, in ascents
MOST_REFRAMES = 2
FEWEST_LETTERS = 0.6


@dataclass(frozen=True, slots=True)
class Reading:
    """The columns of a line, and the part of the image that they describe."""

    columns: Columns
    frame: Frame
    ink: Gray
    """The whole image, with the text bright."""

    @property
    def box(self) -> Box:
        """The line's upright box in the image."""
        return self.frame.bounds(self.ink.shape)

    @property
    def angle(self) -> float:
        """The baseline's angle in the image, in degrees counterclockwise."""
        start, end = self.columns.baseline
        tilt = math.atan2((start - end) * self.frame.height, self.frame.width)
        return self.frame.angle + math.degrees(tilt)

    @property
    def has_text(self) -> bool:
        """Whether there are letters, in any script."""
        script = self.columns.script
        return script not in ("texture", "icons") and (
            script != "latin" or self.columns.letters.sum() >= FEWEST_LETTERS
        )


def read_line(encoder: Encoder, pixels: Pixels) -> Reading | None:
    """Read the main line in an image, or return None if it has no text."""
    ink = to_ink(pixels)
    for box in ink_boxes(ink):
        reading = _read(encoder, ink, Frame.around(box))
        if reading.columns.inverted:
            reading = _read(encoder, cv2.bitwise_not(ink), reading.frame)
        if reading.columns.upside_down:
            reading = _read(encoder, reading.ink, reading.frame.turned())
        for _ in range(MOST_REFRAMES):
            if frame := _better_frame(reading):
                reading = _read(encoder, reading.ink, frame)
        if reading.has_text:
            return reading
    return None


def _read(encoder: Encoder, ink: Gray, frame: Frame) -> Reading:
    return Reading(encoder(frame.cut(ink, ground_level(ink))), frame, ink)


def _better_frame(reading: Reading) -> Frame | None:
    """Frame the line where the network saw it, unless the present frame is good enough."""
    columns, frame = reading.columns, reading.frame
    (start, end), ascent = columns.baseline, columns.ascent
    level, middle = abs(start - end) < LARGEST_RISE, (start + end) / 2
    whole = middle - ascent > -LARGEST_CUT and middle < 1 + LARGEST_CUT
    if (level and whole and ascent > SMALLEST_ASCENT) or columns.script != "latin":
        return None
    rise = ascent * frame.height
    foot = frame.point(0, (middle if level else start) * frame.height)
    width = frame.width if level else round(math.hypot(frame.width, (end - start) * frame.height))
    height = max(8, round((ABOVE + BELOW) * rise))
    on_baseline = Frame(*foot, width, height, frame.angle if level else reading.angle)
    x, y = on_baseline.point(0, -ABOVE * rise)
    return on_baseline._replace(x=round(x), y=round(y))
