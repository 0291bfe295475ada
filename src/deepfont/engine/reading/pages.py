"""Finding and reading all the lines of a page."""

from dataclasses import replace

from deepfont.engine.layout.order import reading_order
from deepfont.engine.reading.crops import Crop
from deepfont.engine.reading.cutting import Detect, detected_frames, line_crop, lone_crop
from deepfont.engine.reading.lettering import on_colors
from deepfont.engine.reading.reader import Read
from deepfont.engine.reading.runs import Reading
from deepfont.io.frames import Box, Frame
from deepfont.io.pixels import Pixels

FILLS_ITS_BAND = 0.9  # A line that is less of its band's height may share the band with others.
STEEPEST_LONE_LINE = 4  # A band that slopes by more degrees than this may hold several lines.
STEEPEST_REFRAMED = 15  # The detector frames a line better if it slopes by more degrees than this.
LETTERS_A_HEIGHT = 0.35  # Even wide, spaced capitals have more letters in a height of their line.


def read_page(detect: Detect, read: Read, pixels: Pixels, region: Box) -> list[Reading]:
    """Read all the lines in a region, and number them in the order of reading."""
    lines = _find_and_read(detect, read, pixels, region)
    if len(lines) < 2:
        return lines
    outlines = [
        [line.crop.frame.point(*corner) for corner in line.frame.corners()] for line in lines
    ]
    order = reading_order(outlines, lines[0].angle)
    return [replace(lines[number], row=row) for row, number in enumerate(order)]


def _find_and_read(detect: Detect, read: Read, pixels: Pixels, region: Box) -> list[Reading]:
    """Read the lines, the longest first. A picture of one line does not pay for the detector."""
    crop, lone = lone_crop(pixels, region), None
    if crop and crop.has_one_band:
        (lone,) = read([crop])
        if lone and _is_legible(lone) and _fills_its_band(lone):
            return [lone]
    frames = detected_frames(detect, pixels, region)
    one_level_line = len(frames) < 2 and all(frame.tilt < STEEPEST_REFRAMED for frame in frames)
    if lone and _is_legible(lone) and one_level_line:
        return [lone]
    if lines := _read_frames(read, pixels, frames):
        return lines
    if crop and not crop.has_one_band:  # Letters that fill a picture can be too large to detect.
        (lone,) = read([crop])
        if frames and not lone:  # The detector sees text, so the ground may have several colors.
            others = [Crop(crop.pixels, ink, crop.frame) for ink in on_colors(crop.pixels)]
            lone = next(filter(None, read(others)), None)
        lone = lone if lone and lone.frame.height > crop.frame.height / 3 else None
    return [lone] if lone and (frames or _is_legible(lone)) else []


def _is_legible(line: Reading) -> bool:
    """Tell whether a line was read as letters. A paragraph, seen as one line, is not."""
    letters = sum(character.isalnum() for word in line.words for character in word.text)
    readable = line.columns.script == line.columns.alphabet.script
    return readable and letters > LETTERS_A_HEIGHT * line.frame.width / line.frame.height


def _fills_its_band(line: Reading) -> bool:
    """Tell whether a line accounts for its crop's whole band of ink."""
    _, top, _, bottom = line.crop.boxes[0]
    level = abs((line.angle + 90) % 180 - 90) < STEEPEST_LONE_LINE
    return level and line.crop.is_slim and line.frame.height > FILLS_ITS_BAND * (bottom - top)


def _read_frames(read: Read, pixels: Pixels, frames: list[Frame]) -> list[Reading]:
    """Read the longest frame at each angle, and then the others the same way up as it."""
    longest = {round(frame.angle / 45): frame for frame in reversed(frames)}
    first = list(longest.values())
    lines = dict(zip(first, read([line_crop(pixels, frame) for frame in first]), strict=True))
    upside_down = {
        way
        for way, frame in longest.items()
        if (line := lines[frame]) and abs(line.angle_in_crop) > 90
    }
    rest = [frame for frame in frames if frame not in lines]
    facing = [f.turned() if round(f.angle / 45) in upside_down else f for f in rest]
    lines.update(zip(rest, read([line_crop(pixels, frame) for frame in facing]), strict=True))
    return [line for frame in frames if (line := lines[frame])]
