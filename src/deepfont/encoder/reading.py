"""Reading one line: a rough frame from the ink, then a better one from the network if needed."""

import math
from dataclasses import dataclass

import cv2

from deepfont.encoder.columns import Columns
from deepfont.encoder.runtime import Encoder
from deepfont.imaging.crops import Crop
from deepfont.imaging.frames import Frame
from deepfont.imaging.ink import ground_level
from deepfont.imaging.pixels import Gray

SMALLEST_ASCENT = 0.52  # of the frame's height; under it, the frame holds more than the line
LARGEST_CUT = 0.15  # of the frame's height, that letters may lose at its top or bottom
LARGEST_RISE = 0.2  # of the frame's height, that the baseline may rise or fall within it
LARGEST_SAG = 0.15  # of the frame's height
LARGEST_TAPER = 0.25
ABOVE, BELOW = 1.1, 0.36  # a new frame's reach from the baseline, in ascents
MOST_REFRAMES = 2
FAINT = 0.5  # the clarity under which a bend seen in the letters is noise
WORSE = 0.08  # the loss of clarity for which a new frame is given up


@dataclass(frozen=True, slots=True)
class Reading:
    """The columns of a line, and the part of the image that they describe."""

    columns: Columns
    frame: Frame
    ink: Gray
    """The whole image, with the text bright."""

    @property
    def angle(self) -> float:
        """The baseline's angle in the image, in degrees counterclockwise."""
        start, _, end = self.columns.course.baseline
        x0, y0 = self.frame.point(0, start * self.frame.height)
        x1, y1 = self.frame.point(self.frame.width, end * self.frame.height)
        return math.degrees(math.atan2(y0 - y1, x1 - x0))


def read_line(encoder: Encoder, crop: Crop, *, sure_of_ink: bool = False) -> Reading | None:
    """Read the main line in a crop, or return None if it has no text."""
    for box in crop.boxes:
        reading = _read(encoder, crop.ink, Frame.around(box))
        if reading.columns.inverted and not sure_of_ink:
            reading = _read(encoder, cv2.bitwise_not(crop.ink), reading.frame)
        reading = _upright(encoder, reading)
        for _ in range(MOST_REFRAMES):
            if not (frame := _better_frame(reading)):
                break
            reframed = _upright(encoder, _read(encoder, reading.ink, frame))
            if reframed.columns.clarity < reading.columns.clarity - WORSE:
                break
            reading = reframed
        if reading.columns.has_text:
            return reading
    return None


def _read(encoder: Encoder, ink: Gray, frame: Frame) -> Reading:
    return Reading(encoder(frame.cut(ink, ground_level(ink))), frame, ink)


def _upright(encoder: Encoder, reading: Reading) -> Reading:
    """Turn a line that looks upside down, unless it then looks more so, as a steep one may."""
    if not reading.columns.upside_down:
        return reading
    turned = _read(encoder, reading.ink, reading.frame.turned())
    return min(reading, turned, key=lambda way: way.columns.flips[:, 0].mean())


def _better_frame(reading: Reading) -> Frame | None:
    """Frame the line where the network saw it, unless the present frame is good enough."""
    if reading.columns.script != "latin":
        return None
    frame, (baseline, ascent) = reading.frame, reading.columns.course
    level = abs(baseline[0] - baseline[2]) < LARGEST_RISE
    straight = abs((baseline[0] + baseline[2]) / 2 - baseline[1]) < LARGEST_SAG
    even = abs(math.log(ascent[2] / ascent[0])) < LARGEST_TAPER
    whole = baseline[1] - ascent[1] > -LARGEST_CUT and baseline[1] < 1 + LARGEST_CUT
    if level and straight and even and whole and ascent[1] > SMALLEST_ASCENT:
        return None
    if reading.columns.clarity < FAINT:
        even = straight = True
    if even:
        ascent = (ascent[1],) * 3
    if straight:
        rise = 0 if level and even else (baseline[2] - baseline[0]) / 2
        baseline = baseline[1] - rise, baseline[1], baseline[1] + rise

    # The new frame's middle and height at the line's start, middle and end, in the image.
    middles, heights = [], []
    for along, foot, size in zip((0, 0.5, 1), baseline, ascent, strict=True):
        top, bottom = (
            complex(*frame.point(along * frame.width, (foot + reach * size) * frame.height))
            for reach in (-ABOVE, BELOW)
        )
        middles.append((top + bottom) / 2)
        heights.append(abs(top - bottom))
    chord = middles[2] - middles[0]
    down = 1j * chord / abs(chord)
    sag = round(((middles[0] - middles[1]) / down).real, 1)
    height = max(8, round(2 / (1 / heights[0] + 1 / heights[2])))
    taper = round(2 * (heights[2] - heights[0]) / (heights[2] + heights[0]), 2)
    corner = middles[0] - down * (height / 2 + sag)
    angle = round(-math.degrees(math.atan2(chord.imag, chord.real)), 2)
    x, y, width = round(corner.real), round(corner.imag), max(1, round(abs(chord)))
    return Frame(x, y, min(width, 2 * frame.width), height, angle, max(-1, min(taper, 1)), sag)
