"""A better frame for a line, from where the network saw its baseline and its ascenders."""

import math

import numpy as np

from deepfont.engine.reading.runs import Reading
from deepfont.engine.reading.sizes import size_steps
from deepfont.io.frames import Frame
from deepfont.io.pixels import Floats

# These four are shares of the frame's height. A frame that passes none of them is good enough.
SMALLEST_ASCENT = 0.52  # With lower letters, the frame holds more than the line.
LARGEST_CUT = 0.15  # How much the letters may lose at the frame's top or bottom.
LARGEST_RISE = 0.2  # How far the baseline may rise or fall from one end to the other.
LARGEST_SAG = 0.15  # How far its middle may be from a straight line.
LARGEST_TAPER = 0.25  # The log of how much taller the letters may be at one end.
ABOVE, BELOW = 1.1, 0.36  # How far a new frame reaches from the baseline, in ascents.
TALL = "bdfhklBDFHKLT"  # No letter without an ascender is mistaken for one of these.
SHORT = "aemnrgq"  # These have no ascender, and are not shaped like their capitals.
X_HEIGHT = 0.7  # This share of the ascent is usual.
FAINT = 0.5  # With less clarity than this, a bend seen in the letters is noise.


def better_frame(reading: Reading) -> Frame | None:
    """Frame the line where the network saw it, unless the present frame is good enough."""
    if reading.columns.script != reading.columns.alphabet.script:
        return None
    frame, (baseline, ascent) = reading.frame, reading.columns.course
    level = abs(baseline[0] - baseline[2]) < LARGEST_RISE
    straight = abs((baseline[0] + baseline[2]) / 2 - baseline[1]) < LARGEST_SAG
    even = abs(math.log(ascent[2] / ascent[0])) < LARGEST_TAPER
    whole = baseline[1] - ascent[1] > -LARGEST_CUT and baseline[1] < 1 + LARGEST_CUT
    if level and straight and even and whole and ascent[1] > SMALLEST_ASCENT:
        return None
    if size_steps(reading):  # Its parts will each get a frame of their own.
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


def frame_with_ascenders(reading: Reading) -> Frame | None:
    """If a line may have no tall letter, return its frame with room for them."""
    frame, columns = reading.frame, reading.columns
    counts = columns.letter_shares.sum(0)
    tall, short = (_count(reading, counts, letters) for letters in (TALL, SHORT + SHORT.upper()))
    baseline, ascent = (course[1] for course in columns.course)
    if tall > 0.5 + 0.1 * short or short < 0.5 or baseline - ascent < -LARGEST_RISE:
        return None
    inked = np.flatnonzero(np.count_nonzero(columns.strip > 128, axis=1) > 0.4 * counts.sum())
    if not len(inked) or baseline - inked[0] / len(columns.strip) < 0.85 * ascent:
        return None  # The network has already allowed for ascenders above the ink.
    room = round((1 / X_HEIGHT - 1) * (baseline - inked[0] / len(columns.strip)) * frame.height)
    x, y = frame._replace(taper=0, sag=0).point(0, -room)
    return frame._replace(x=x, y=y, height=frame.height + room)


def is_lowercase(reading: Reading) -> bool:
    """Tell whether a line is in small letters, none of them tall."""
    counts = reading.columns.letter_shares.sum(0)
    capitals = counts[~reading.columns.alphabet.is_lowercase].sum()
    short = _count(reading, counts, SHORT)
    return bool(
        short > 0.7 and capitals < 0.25 * counts.sum() and _count(reading, counts, TALL) < 0.5
    )


def _count(reading: Reading, counts: Floats, letters: str) -> float:
    return float(counts[list(map(reading.columns.alphabet.letters.find, letters))].sum())
