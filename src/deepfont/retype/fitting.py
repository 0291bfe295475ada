"""Fitting a face to a run: its weight, size, spacing, baseline, angle and color.

Until the last step, a lettering's place and size are in the pixels of the run's strip.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from deepfont.errors import FontError
from deepfont.io.pixels import Floats
from deepfont.retype.font_files import FontFile
from deepfont.retype.lettering import Lettering
from deepfont.retype.spelling import Templates, likelier
from deepfont.retype.strips import EM, FAINT, Blots, Strip, blurred, bounds, grown

SCALES = np.geomspace(0.7, 1.4, 29)  # The true size is among these multiples of the reported one.
STEPS = 8
# Less letter spacing than this is taken for none: in ems, or in pixels, since screens round widths.
SLIGHT_SPACING, SLIGHT_PIXELS = 0.005, 0.2
SLIGHT_ANGLE = 0.1
OTHER_WEIGHT = 0.04  # With this share more or less ink, the next weight is tried.
FAKED_BOLD = 1.12  # With this many times the ink of the nearest weight, the bold was faked.
CLOSE_FIT = 0.02  # With a smaller error, the letters were neither stretched nor skewed.
# Letters are placed one by one only if even spacing overlaps by less than this, and if that helps.
EVEN_ENOUGH, KERNS_GAIN = 0.88, 0.04
HOPELESS = 0.4  # With a larger error, no other reading will make the face fit.
STRAY_INK = 0.25  # A spot where the coverage is this far off may be a misread letter.
STRAY_GAP = 0.1  # A gap that is this many ems off may be a misread space.
OVERHANG = 0.15  # The picture's letters may reach this many ems past the fitted ones.
SMALL_TEXT = 20  # Under this many pixels to the em, hinting changes how heavy a face looks.


@dataclass(frozen=True)
class Fit:
    """A lettering in a strip, with each of its letters in its own best place."""

    strip: Strip
    lettering: Lettering

    @cached_property
    def drawn(self) -> Floats:
        """Its ink, as smooth as the strip's `soft_ink`."""
        return self.strip.softened(self.lettering.draw(self.strip.ink.shape))

    @property
    def em(self) -> float:
        """Its size in the picture's pixels."""
        return self.lettering.size * abs(self.strip.step)

    @cached_property
    def error(self) -> float:
        """From 0 for the same ink as the picture's, to 1 for no ink in common."""
        ink = self.strip.soft_ink
        return _energy(ink - self.drawn) / (_energy(ink) + _energy(self.drawn) + 1e-6)

    @property
    def overlap(self) -> float:
        """The intersection of its ink and the picture's, over their union."""
        pair = self.strip.soft_ink, self.drawn
        return float(np.minimum(*pair).sum() / (np.maximum(*pair).sum() + 1e-6))

    @property
    def rough_errors(self) -> tuple[float, float]:
        """The error with the details blurred away: in all, and in the worst stretch of half an em.

        A lookalike does well by these, and a wrong letter does not.
        """
        ink, drawn = (blurred(own, 0.03 * EM) for own in (self.strip.soft_ink, self.drawn))
        wrong, whole = np.square(ink - drawn).sum(axis=0), (ink**2 + drawn**2).sum(axis=0) + 1e-6
        window = np.ones(EM // 2)
        local = np.convolve(wrong, window) / np.convolve(
            whole + 0.3 * whole.mean(), window, "full"
        ).clip(0.5 * whole.mean() * len(window))
        return float(wrong.sum() / whole.sum()), float(local.max())

    def stray(self, start: int, end: int) -> float:
        """Return the squared error between the glyphs on either side of a span of the text."""
        own = self.lettering
        boxes = list(zip(own.layout.clusters, own.layout.boxes, strict=True))
        left = max((own.point(box[0], 0).real for at, box in boxes if at < start), default=0)
        right = min((own.point(box[2], 0).real for at, box in boxes if at >= end), default=1e6)
        columns = slice(max(int(left), 0), max(int(right), 0))
        return _energy(self.strip.soft_ink[:, columns] - self.drawn[:, columns])

    @property
    def heaviness(self) -> float:
        """How many times as much ink the picture has."""
        return float(self.strip.soft_ink.sum() / (self.drawn.sum() + 1e-6))


def fit_weights(
    strip: Strip, text: str, weights: Sequence[FontFile], weight: int, *, proofread: bool
) -> Fit:
    """Fit the best of a family's `weights`, from the one nearest to `weight`.

    With `proofread`, misread letters are corrected. Raises FontError if the face lacks a letter.
    """
    at = min(range(len(weights)), key=lambda n: abs((weights[n].face.weight or 400) - weight))
    fit = _fitted(strip, _first_guess(strip, Lettering("", weights[at], EM).with_text(text)))
    fit = _trimmed(_respelled(fit) if proofread else fit)
    strip, first, way = fit.strip, fit, 1 if fit.heaviness > 1 else -1
    while (fit.heaviness - 1) * way > OTHER_WEIGHT and 0 <= (at := at + way) < len(weights):
        try:
            other = _fitted(strip, replace(fit.lettering, font=weights[at]))
        except FontError:
            break
        if other.error > fit.error:
            break
        fit = other
    if fit.error > CLOSE_FIT:
        fit = _distorted(fit)
    if fit.heaviness > FAKED_BOLD and fit.em > SMALL_TEXT:
        fit = _emboldened(fit)
    return _respelled(fit) if proofread and fit is not first else fit


def fit_like(strip: Strip, text: str, model: Lettering, *, proofread: bool) -> Fit:
    """Fit the face of another lettering, as that one stretched, skewed or emboldened it."""
    shapes = {name: getattr(model, name) for name in ("stretch", "slant", "embolden")}
    guess = replace(Lettering("", model.font, EM).with_text(text), **shapes)
    fit = _fitted(strip, _first_guess(strip, guess))
    return _trimmed(_respelled(fit) if proofread else fit)


def in_picture(fit: Fit, *, kerned: bool) -> tuple[Lettering, float]:
    """Return a fit's lettering in the picture's pixels, and its overlap with the picture's ink.

    Its letters are evenly spaced, unless they may be `kerned` one by one and that fits better.
    """
    strip, even = fit.strip, Fit(fit.strip, _evened(fit))
    own = fit.lettering
    nominal = [own.typeface.font.get_nominal_glyph(ord(c)) for c in own.text.replace(" ", "")]
    # A browser breaks ligatures and contextual forms where a letter has a place of its own.
    is_plain = nominal == [glyph for glyph, _, _ in own.shaped.glyphs]
    if kerned and is_plain and even.overlap < min(fit.overlap - KERNS_GAIN, EVEN_ENOUGH):
        lettering, overlap = replace(own, ligatures=False), fit.overlap
    else:
        lettering, overlap = even.lettering, even.overlap
    baseline = lettering.point(sum(lettering.layout.ink[::2]) / 2, 0).imag
    rules = [
        (np.array([top + 1, bottom]) - baseline) / lettering.size for top, bottom in strip.rules
    ]
    lettering = replace(
        lettering,
        origin=strip.corner + strip.step * lettering.origin,
        size=lettering.size * abs(strip.step),
        angle=lettering.angle - math.degrees(np.angle(strip.step)),
        rules=tuple((float(top), float(bottom)) for top, bottom in rules),
    )
    if abs(off := (lettering.angle + 45) % 90 - 45) < SLIGHT_ANGLE:
        middle = sum(lettering.corners) / 4
        lettering = replace(lettering, angle=round(lettering.angle - off))
        lettering = replace(
            lettering, origin=lettering.origin + middle - sum(lettering.corners) / 4
        )
    return lettering, overlap


def _first_guess(strip: Strip, lettering: Lettering) -> Lettering:
    """Take the size and the baseline from the ink in each row, and the spacing from the length."""
    left, _, right, _ = lettering.shaped.ink
    drawn = replace(lettering, origin=complex(-left, 1.5) * EM)
    length = math.ceil((right - left) * EM * lettering.stretch)
    model = drawn.draw((2 * EM + EM // 4, length + 1)).sum(axis=1)
    seen, rows = strip.ink.sum(axis=1), np.arange(-2 * EM, EM) + 0.5
    seen, guesses = np.pad(seen / (np.linalg.norm(seen) + 1e-6), (2 * EM, EM)), []
    for scale in SCALES.tolist():
        profile = np.interp(rows / scale + 1.5 * EM - 0.5, np.arange(len(model)), model, 0, 0)
        scores = np.correlate(seen, profile / (np.linalg.norm(profile) + 1e-6))
        guesses.append((scores.max() - 0.1 * math.log(scale) ** 2, scale * EM, scores.argmax()))
    _, size, baseline = max(guesses)
    columns = np.flatnonzero(strip.ink.max(axis=0) > 0.4)
    start, end = (columns[0], columns[-1] + 1) if len(columns) else strip.span
    spare = (end - start) / (size * lettering.stretch) - (right - left)
    spacing = spare / max(lettering.gaps[-1, 0], 1)
    origin = complex(start - left * size * lettering.stretch, baseline)
    return replace(lettering, size=size, origin=origin, letter_spacing=max(spacing, -0.1))


def _fitted(strip: Strip, guess: Lettering, *, distort: bool = False) -> Fit:
    """Find each glyph, with or without ligatures, and then refine all the measures together."""
    templates = Templates(strip, guess)
    tied, untied = (replace(guess, kerns=(), ligatures=choice) for choice in (True, False))
    options = [tied] if tied.shaped.glyphs == untied.shaped.glyphs else [tied, untied]
    lettering, (_, xs) = max(((o, templates.align(o)) for o in options), key=lambda o: o[1].score)
    lettering = _placed(lettering, xs - lettering.origin.real)
    if len(options) == 1:  # Browsers form ligatures only in text without letter spacing.
        lettering = replace(lettering, ligatures=abs(lettering.letter_spacing) < 0.02)
    fit = Fit(strip, lettering)
    for _ in range(STEPS * (1 + distort)):
        better = Fit(strip, _stepped(fit, distort))
        is_done = better.error > 0.98 * fit.error
        fit = min(fit, better, key=lambda fit: fit.error)
        if is_done:
            break
    return fit


def _placed(lettering: Lettering, xs: Floats) -> Lettering:
    """Put each glyph some pixels along the baseline, with the spacing that most of them have."""
    shifts = xs / (lettering.size * lettering.stretch) - [x for _, x, _ in lettering.shaped.glyphs]
    terms = np.c_[np.ones(len(xs)), lettering.gaps]
    start, letter, word = _solve(terms, shifts, [0, 1e-4, 1e-2])
    gaps = np.diff(shifts - terms @ (start, letter, word), prepend=0)
    kerns = np.bincount(lettering.shaped.clusters, gaps, len(lettering.text))
    return replace(
        lettering,
        origin=lettering.point(start, 0),
        letter_spacing=letter,
        word_spacing=word,
        kerns=tuple(kerns.tolist()),
    )


def _stepped(fit: Fit, distort: bool) -> Lettering:
    """Take one Gauss-Newton step in each glyph's place and in the measures that they share."""
    own, drawn = fit.lettering, fit.drawn
    across, down = (cv2.Sobel(drawn, -1, *order, scale=1 / 8) for order in ((1, 0), (0, 1)))
    rows, columns = np.nonzero((np.abs(across) + np.abs(down) > 0.02)[::2])
    at = rows * 2, columns
    across, down, em = across[at], down[at], own.size * own.stretch
    level = (columns + 0.5 + 1j * (at[0] + 0.5) - own.origin) / own.direction
    x, y = level.real + level.imag * own.slant, level.imag
    xs = np.array([x for _, x, _ in own.layout.glyphs]) * em
    lefts, _, rights, _ = np.array(own.layout.boxes).T * em
    glyph = np.maximum.accumulate((rights[:-1] + lefts[1:]) / 2).searchsorted(x)
    within, middle = x - xs[glyph], (lefts[0] + rights[-1]) / 2
    # Each column says how the ink changes with one measure. The last two take up any difference in
    # weight, which would otherwise bend the others.
    shared = [
        -(across * within + down * y) / own.size,
        -down,
        (down * (x - middle) - across * y) / own.size,
        -across * within / own.size * distort,
        across * y / own.size * distort,
        np.hypot(across, down),
        drawn[at],
    ]
    terms = np.zeros((len(x), len(shared) + len(xs)), np.float32)
    terms[:, : len(shared)] = np.transpose(shared)
    terms[np.arange(len(x)), len(shared) + glyph] = -across
    steps = _solve(terms, fit.strip.soft_ink[at] - drawn[at], [0.02] * terms.shape[1])
    grow, drop, turn, widen, lean = (float(np.clip(step, -4, 4)) for step in steps[:5])
    pivot = own.origin + own.direction * complex(middle, drop)
    own = replace(
        own,
        size=float(np.clip(own.size + grow, EM / 2, EM * 1.6)),
        angle=float(np.clip(own.angle + math.degrees(turn / own.size), -15, 15)),
        stretch=float(np.clip(own.stretch * (1 + widen / own.size), 0.6, 1.6)),
        slant=float(np.clip(own.slant + lean / own.size, -0.5, 0.5)),
    )
    own = replace(own, origin=pivot - own.direction * middle)
    return _placed(own, xs + np.clip(steps[len(shared) :], -3, 3))


def _respelled(fit: Fit) -> Fit:
    """Correct the text, for as long as there is ink or a gap that it does not explain."""
    for _ in range(3):
        own, stray = fit.lettering, np.abs(fit.strip.soft_ink - fit.drawn).max()
        is_spaced = max(map(abs, (own.word_spacing, *own.kerns))) < STRAY_GAP
        if fit.error > HOPELESS or (stray < STRAY_INK and is_spaced):
            break
        # A dropped letter makes the mean spacing too wide, so the usual gap is taken instead.
        kerns = [
            own.kerns[n] for n in range(1, len(own.text)) if " " not in own.text[n - 1 : n + 1]
        ]
        spacing = own.letter_spacing + float(np.median(kerns or 0))
        own = replace(own, letter_spacing=spacing, word_spacing=0)
        text = Templates(fit.strip, own).corrected(fit.stray)
        if text == own.text:
            break
        other = _fitted(fit.strip, replace(own, text=text, kerns=()))
        if other.error > 1.05 * fit.error + 1e-3:  # A space changes no ink.
            break
        fit = other
    if (text := likelier(fit.lettering.text)) != fit.lettering.text:
        other = _fitted(fit.strip, replace(fit.lettering, text=text))
        return other if other.error < 1.1 * fit.error + 1e-4 else fit
    return fit


def _trimmed(fit: Fit) -> Fit:
    """Leave out the ink before and after the text, such as an icon that was taken into the run."""
    ink, beside = fit.strip.ink, np.ones(fit.drawn.shape, bool)
    left, _, right, _ = bounds(fit.lettering.corners, ink.shape, OVERHANG * EM)
    beside[:, left:right] = False
    blots = Blots(ink > FAINT)
    others = blots.mask((blots.shares_in(beside) > 0.5) & (blots.shares_in(fit.drawn > 0.5) == 0))
    if not others.any():
        return fit
    return Fit(replace(fit.strip, ink=ink * ~grown(others, 2)), fit.lettering)


def _distorted(fit: Fit) -> Fit:
    """Stretch or skew the letters, if that fits much better."""
    other = _fitted(fit.strip, fit.lettering, distort=True)
    if other.error > 0.7 * fit.error:
        return fit
    own = other.lettering
    stretch = own.stretch if abs(own.stretch - 1) > 0.025 else 1
    slant = own.slant if abs(own.slant) > 0.04 else 0
    return _fitted(fit.strip, replace(own, stretch=stretch, slant=slant))


def _emboldened(fit: Fit) -> Fit:
    """Thicken the stems until there is as much ink as in the picture, if that fits better."""
    trial = Fit(fit.strip, replace(fit.lettering, embolden=0.02))
    added = float(trial.drawn.sum() / fit.drawn.sum()) - 1
    embolden = min(0.02 * (fit.heaviness - 1) / max(added, 1e-3), 0.06)
    other = _fitted(fit.strip, replace(fit.lettering, embolden=embolden))
    return other if other.error < 0.8 * fit.error else fit


def _evened(fit: Fit) -> Lettering:
    """Drop the kerns, and any spacing that is too slight to have been meant."""
    lettering = fit.lettering
    slight = max(SLIGHT_SPACING, SLIGHT_PIXELS / fit.em)
    xs = np.array([x for _, x, _ in lettering.layout.glyphs])
    plain = np.array([x for _, x, _ in lettering.shaped.glyphs])
    # Without letter spacing, the line's length gives the size better than its letters do.
    is_tight = abs(lettering.letter_spacing) < slight
    is_spaced = abs(lettering.word_spacing) > 3 * slight
    used = [True, is_tight and plain[-1] > 1, not is_tight, is_spaced]
    terms = np.c_[np.ones(len(xs)), plain, lettering.gaps] * used
    start, growth, letter, word = _solve(terms, xs - plain, [0, 1e-4, 1e-4, 1e-2])
    return replace(
        lettering,
        origin=lettering.point(start, 0),
        size=lettering.size * (1 + growth),
        letter_spacing=letter,
        word_spacing=word,
        kerns=(),
    )


def _solve(terms: Floats, values: Floats, damping: Sequence[float]) -> list[float]:
    """Solve a least squares problem, with each unknown held towards zero by its damping."""
    solution = np.linalg.solve(terms.T @ terms + np.diag(damping), terms.T @ values)
    return list(map(float, solution))


def _energy(values: Floats) -> float:
    return float(np.vdot(values, values))
