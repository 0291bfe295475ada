"""A run cut from the picture, level and at one size, with its ink told apart from its ground."""

import cmath
import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, partial

import cv2
import numpy as np
from PIL import ImageColor

from deepfont.io.pixels import Floats, Gray, Pixels
from deepfont.results import Line

EM = 48  # A strip has about this many pixels to the em.
MARGIN = 0.5  # It reaches this many ems past the run on every side.
PADDING, ACCENT_ROOM = 0.06, 0.3  # Letters and accents may stand this many ems outside their run.
FAINT = 0.2  # Less coverage than this is not ink.
CELL = 6  # The colors of the ground and of the ink are followed in cells of this many pixels.


@dataclass(frozen=True)
class Strip:
    """A run's part of the picture. Its point `p` is at `corner + step * p` in the picture."""

    corner: complex
    step: complex
    span: tuple[float, float]
    """The x where the run starts, and where it ends."""
    pixels: Floats
    coverage: Floats
    """From 0 to 1, how much of each pixel has the letters' color."""
    ink: Floats
    """The coverage by this run's letters alone."""
    rules: tuple[tuple[int, int], ...]
    """The first and the last row of each underline or strikethrough."""

    @cached_property
    def soft_ink(self) -> Floats:
        """The ink, smoothed for comparing with drawn letters."""
        return blurred(self.ink * self._unruled, 1)

    def softened(self, drawn: Gray, first_row: int = 0) -> Floats:
        """Smooth drawn letters as much as `soft_ink`, which is blurrier if it was enlarged."""
        shown = drawn * self._unruled[first_row:][: len(drawn)] / 255
        return blurred(shown, math.hypot(1, 0.3 / min(abs(self.step), 1)))

    @cached_property
    def _unruled(self) -> Floats:
        """0 for each row in which a rule hides the letters, and 1 for the others."""
        rows = np.ones((len(self.ink), 1), np.float32)
        for top, bottom in self.rules:
            rows[top : bottom + 1] = 0
        return rows

    def to_picture(self, values: Floats, box: tuple[int, int, int, int]) -> Floats:
        """Resample values of the strip's pixels into a box of the picture."""
        left, top, right, bottom = box
        matrix = _matrix((complex(left, top) - self.corner) / self.step, 1 / self.step)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(values, matrix, (right - left, bottom - top), flags=flags)

    @property
    def corners(self) -> list[complex]:
        """Its corners in the picture."""
        return _corners(self.corner, self.step, self.ink.shape)


def cut_strip(pixels: Pixels, run: Line) -> Strip:
    """Cut a run out of an RGB picture."""
    step = heading(run.angle) * (run.size_px or EM) / EM
    outline = np.array(outline_of(run)) / step
    start = complex(outline.real.min(), outline.imag.min()) - MARGIN * EM * (1 + 1j)
    outline -= start
    shape = round(outline.imag.max() + MARGIN * EM), round(outline.real.max() + MARGIN * EM)
    colors, sharp = _resampled(pixels, start * step, step, shape)
    inside = np.zeros(shape, np.uint8)
    cv2.fillPoly(inside, [np.c_[outline.real, outline.imag].round().astype(np.int32)], (1,))
    coverage = _coverage(sharp, inside > 0, ImageColor.getrgb(run.color))
    span = float(outline.real.min()), float(outline.real.max())
    rules = _rules(coverage, span) if run.underline or run.strikethrough else ()
    letters = coverage.copy()
    for top, bottom in rules:  # Only a stroke that goes on above and below a rule is a letter's.
        letters[top : bottom + 1] = np.minimum(letters[top - 1], letters[bottom + 1])
    ink = letters * _own_ink(letters, inside)
    return Strip(start * step, step, span, colors, coverage, ink, rules)


def bounds(
    points: list[complex], shape: tuple[int, ...], margin: float = 0
) -> tuple[int, int, int, int]:
    """Return the box around some points, within a picture. It has at least one pixel."""
    xs, ys = [point.real for point in points], [point.imag for point in points]
    left = min(max(math.floor(min(xs) - margin), 0), shape[1] - 1)
    top = min(max(math.floor(min(ys) - margin), 0), shape[0] - 1)
    right = max(min(math.ceil(max(xs) + margin), shape[1]), left + 1)
    return left, top, right, max(min(math.ceil(max(ys) + margin), shape[0]), top + 1)


def extent(points: Iterable[complex], direction: complex) -> tuple[complex, complex]:
    """Return the first and the last corner of the box around some points, along `direction`."""
    level = np.array(list(points)) / direction
    xs, ys = level.real, level.imag
    return complex(xs.min(), ys.min()), complex(xs.max(), ys.max())


def heading(angle: float) -> complex:
    """Return one pixel's step along a baseline, whose angle is in degrees counterclockwise."""
    return cmath.rect(1, -math.radians(angle))


def outline_of(run: Line) -> list[complex]:
    """Return a run's polygon. One from a classifier has only its box."""
    return [complex(*point) for point in run.polygon or (run.box[:2], run.box[2:])]


def blurred(values: Floats, sigma: float) -> Floats:
    """Apply a Gaussian blur."""
    return cv2.GaussianBlur(values, (0, 0), sigma)


def grown(mask: Gray, radius: float) -> Gray:
    """Return a mask with all the pixels that are within `radius` of it."""
    return np.asarray(cv2.distanceTransform((mask == 0).view(np.uint8), cv2.DIST_L2, 3) <= radius)


class Blots:
    """The connected pieces of a mask. Arrays about them have the ground's entry first."""

    def __init__(self, mask: Gray) -> None:
        self._labels: Gray = cv2.connectedComponents(mask.view(np.uint8))[1]
        self.areas = np.bincount(self._labels.ravel())

    def shares_in(self, region: Gray) -> Floats:
        """Return how much of each piece is in a region."""
        counts = np.bincount(self._labels[region], minlength=len(self.areas))
        return np.asarray(counts / self.areas.clip(1))

    def mask(self, chosen: Gray) -> Gray:
        """Return the pixels of the chosen pieces."""
        return np.asarray(np.r_[False, chosen[1:]][self._labels])


def hex_color(color: Floats) -> str:
    """Write an RGB color as CSS does."""
    return "#" + color.round().clip(0, 255).astype(np.uint8).tobytes().hex()


def _corners(corner: complex, step: complex, shape: tuple[int, ...]) -> list[complex]:
    return [corner + step * complex(x, y) for x in (0, shape[1]) for y in (0, shape[0])]


def _matrix(corner: complex, step: complex, scale: complex = 1 + 1j) -> Floats:
    """Return OpenCV's form of a map, which counts from the middle of the first pixel."""
    first = corner + step * (0.5 + 0.5j)
    rows = np.array([[step.real, -step.imag, first.real], [step.imag, step.real, first.imag]])
    return np.asarray(rows * [[scale.real], [scale.imag]] - [0, 0, 0.5])


def _resampled(
    pixels: Pixels, corner: complex, step: complex, shape: tuple[int, int]
) -> list[Floats]:
    """Return a strip twice: with true colors, and with sharper edges whose colors overshoot."""
    left, top, right, bottom = bounds(_corners(corner, step, shape), pixels.shape, 2)
    part, shrink = pixels[top:bottom, left:right], max(abs(step), 1)
    width, height = math.ceil((right - left) / shrink), math.ceil((bottom - top) / shrink)
    part = cv2.resize(part, (width, height), interpolation=cv2.INTER_AREA)
    scale = complex(width / (right - left), height / (bottom - top))
    matrix = _matrix(corner - complex(left, top), step, scale)
    warp = partial(cv2.warpAffine, part, matrix, shape[::-1], borderMode=cv2.BORDER_REPLICATE)
    methods = cv2.INTER_LINEAR, cv2.INTER_CUBIC
    return [warp(flags=method | cv2.WARP_INVERSE_MAP).astype(np.float32) for method in methods]


def _coverage(colors: Floats, inside: Gray, color: tuple[int, ...]) -> Floats:
    """Tell the ink from the ground. The colors of both may change gradually."""
    fill = np.broadcast_to(np.array(color, np.float32), colors.shape)
    distance = np.sqrt(_dot(colors - fill, colors - fill))
    coverage = 1 - distance / max(float(np.quantile(distance[inside], 0.8)), 1)
    near = grown(inside, PADDING * EM)
    for limit in (0.5, FAINT):
        ground = spread(colors, near & ~grown(coverage > limit, 2))
        cores = cv2.erode((near & (coverage > 0.6)).view(np.uint8), np.ones((3, 3))) > 0
        if cores.sum() > 0.3 * np.count_nonzero(inside & (coverage > 0.6)):
            fill = spread(colors, cores)
        contrast, seen = fill - ground, colors - ground
        length = _dot(contrast, contrast) + 1
        coverage = _dot(seen, contrast) / length
        # A color that is no mix of the ground and the fill belongs to something else.
        off = np.sqrt(np.maximum(_dot(seen, seen) / length - coverage**2, 0))
        coverage = coverage.clip(0, 1) * np.clip(2 - 3 * off, 0, 1)
    return np.asarray(coverage)


def _dot(one: Floats, other: Floats) -> Floats:
    return np.asarray(np.einsum("...c,...c->...", one, other))


def spread(colors: Floats, known: Gray) -> Floats:
    """Give every pixel the mean color of the nearest known ones."""
    height, width = known.shape
    weighted = cv2.cvtColor(colors, cv2.COLOR_RGB2RGBA)
    weighted[..., 3] = 1
    weighted[~known] = 0
    cells = cv2.resize(weighted, (width // CELL, height // CELL), interpolation=cv2.INTER_AREA)
    sums = blurred(cells, 1) + 1e-2 * blurred(cells, 4) + 1e-5 * cells.mean(axis=(0, 1))
    return np.asarray(cv2.resize(sums[..., :3] / (sums[..., 3:] + 1e-12), (width, height)))


def _rules(coverage: Floats, span: tuple[float, float]) -> tuple[tuple[int, int], ...]:
    """Find the thin bands of rows that are inked from one end of the run to the other."""
    shares = np.quantile(coverage[1:-1, round(span[0]) : round(span[1])], 0.12, axis=1)
    edges = np.flatnonzero(np.diff(shares > 0.4, prepend=False, append=False)).reshape(-1, 2)
    last = len(coverage) - 2
    return tuple((max(a, 1), min(b + 1, last)) for a, b in edges.tolist() if b - a < 0.2 * EM)


def _own_ink(coverage: Floats, inside: Gray) -> Gray:
    """Mark the run's own ink: what is in its outline or mostly so, and accents just over it."""
    near = grown(inside, PADDING * EM)
    above = cv2.dilate(inside, np.ones((round(ACCENT_ROOM * EM), 1)), anchor=(0, 0)) > 0
    blots = Blots(coverage > FAINT)
    is_accent = (blots.shares_in(above) == 1) & (blots.areas < 0.06 * EM**2)
    whole = blots.mask((blots.shares_in(near) > 0.7) | is_accent)
    # A letter that touches something else reaches the middle of the outline. A frame does not.
    touching = blots.mask(blots.shares_in(~grown(inside == 0, 0.2 * EM)) > 0)
    return grown(whole | (touching & near), 2)
