"""Reading every line of a page with an engine."""

from collections.abc import Iterator, Sequence
from typing import Any

from deepfont.imaging.crops import Crop
from deepfont.imaging.frames import Box, Frame
from deepfont.imaging.pixels import Pixels
from deepfont.matching.engine import Engine
from deepfont.matching.placing import Run

LARGEST_CROP = 1_500_000  # pixels; a larger picture is always searched for lines
FILLS_ITS_BAND = 0.6  # a line that is less of its band's height may share it with others
STEEPEST_LONE_LINE = 4  # degrees; a steeper band may hold several lines
STEEPEST_REFRAMED = 15  # degrees; a steeper line is better framed by the detector
LETTERS_A_HEIGHT = 0.35  # of a line's length; even wide, spaced capitals have more
SLIM, TALLEST_STUBBY_LINE = 4, 100  # a band that is neither slim nor low may be a paragraph
FEW_LINES = 8  # more, if they are level, are a document, whose pooled letters need no second look
BOX_MARGIN = 0.15  # of a caller's box's height, since OCR engines draw them tight
LINE_MARGIN = 0.15  # of a detected frame's height, above and below its letters
SIDEWAYS = 2.5  # a caller's box that is this many times taller than wide


def read_page(engine: Engine[Any], pixels: Pixels, region: Box) -> list[Run]:
    """Read all the text in a region, line by line from the top."""
    left, top, right, bottom = region
    return [
        Run(sighting, crop._replace(x=crop.x + left, y=crop.y + top), row, place)
        for row, line in enumerate(_find_and_read(engine, pixels[top:bottom, left:right]))
        for place, (sighting, crop, *_) in enumerate(line)
    ]


def _find_and_read(engine: Engine[Any], pixels: Pixels) -> list[list[Run]]:
    """Return the runs of each line. A picture of one line does not pay for the detector."""
    height, width = pixels.shape[:2]
    whole, crop = Frame(0, 0, width, height), None
    lone: list[Run] = []
    if width * height <= LARGEST_CROP and (crop := Crop(pixels)).has_one_band:
        lone = [Run(sighting, whole) for sighting in engine.read(crop)]
        if _legible(lone) and _fills(lone[0], crop.boxes[0]):
            return [lone]
    from deepfont.imaging.detection import find_lines

    frames = find_lines(pixels)
    if _legible(lone) and len(frames) < 2 and all(_tilt(f) < STEEPEST_REFRAMED for f in frames):
        return [lone]
    if lines := list(_read_lines(engine, pixels, frames)):
        return _in_order(lines)
    if crop and not crop.has_one_band:  # letters that fill a picture can be too large to detect
        lone = [Run(s, whole) for s in engine.read(crop) if s.frame.height > height / 3]
    return [lone] if _legible(lone) or frames else []


def read_boxes(engine: Engine[Any], pixels: Pixels, boxes: Sequence[Box | None]) -> list[Run]:
    """Read one line or word in each box. None stands for a box outside the image."""
    runs = []
    for row, box in enumerate(boxes):
        if not box:
            continue
        left, top, right, bottom = box
        width, height, angle = right - left, bottom - top, 0
        if height > SIDEWAYS * width and width > 12:
            width, height, angle = height, width, 90
        margin = 2 * round(BOX_MARGIN * height)
        middle = (left + right) / 2, (top + bottom) / 2
        frame = Frame.centered(middle, width + margin, height + margin, angle)
        sightings = engine.read(
            Crop.of_line(frame.cut(pixels), BOX_MARGIN / 2), closely=len(boxes) <= FEW_LINES
        )
        runs += [Run(sighting, frame, row, place) for place, sighting in enumerate(sightings)]
    return runs


def _legible(line: list[Run]) -> bool:
    """Tell whether a line was read as letters. A paragraph, seen as one line, is not."""
    if not line:
        return False
    first = line[0].sighting
    aspect = first.frame.width / first.frame.height
    if first.script is None:  # the classifier reads no letters
        return True
    letters = sum(
        char.isalnum() for run in line for *_, text in run.sighting.words for char in text
    )
    return letters > LETTERS_A_HEIGHT * aspect


def _fills(run: Run, band: Box) -> bool:
    """Tell whether a line accounts for its whole band of ink."""
    level = abs((run.angle + 90) % 180 - 90) < STEEPEST_LONE_LINE
    width, height = band[2] - band[0], band[3] - band[1]
    slim = width > SLIM * height or height < TALLEST_STUBBY_LINE
    return level and slim and run.sighting.frame.height > FILLS_ITS_BAND * height


def _tilt(frame: Frame) -> float:
    """Return the degrees by which a frame is off level, or off plumb."""
    return abs((frame.angle + 45) % 90 - 45)


def _read_lines(engine: Engine[Any], pixels: Pixels, frames: list[Frame]) -> Iterator[list[Run]]:
    """Read each frame the way up that the first, and longest, one at its angle proved to be."""
    turns: dict[int, bool] = {}
    for frame in frames:
        way = round(frame.angle / 45)
        tilted = _tilt(frame) > STEEPEST_LONE_LINE
        facing = frame.turned() if turns.get(way) else frame
        if sightings := engine.read(
            Crop.of_line(facing.cut(pixels), LINE_MARGIN),
            closely=len(frames) <= FEW_LINES or tilted,
        ):
            turns.setdefault(way, abs((sightings[0].angle + 180) % 360 - 180) > 90)
            yield [Run(sighting, facing) for sighting in sightings]


def _in_order(lines: list[list[Run]]) -> list[list[Run]]:
    """Sort lines from the top and then from the left, as the first one's reader holds the page."""
    upright = Frame(0, 0, 1, 1, -lines[0][0].angle)
    places = []
    for number, (run, *_) in enumerate(lines):
        corners = [upright.point(*corner) for corner in run.corners(*run.sighting.span)]
        places.append(((corners[0][1] + corners[3][1]) / 2, corners[3][1], corners[0][0], number))
    rows: list[tuple[float, float, int]] = []
    foot = float("-inf")
    for middle, bottom, left, number in sorted(places):
        foot = bottom if middle > foot else foot
        rows.append((foot, left, number))
    return [lines[number] for *_, number in sorted(rows)]
