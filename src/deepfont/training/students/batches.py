"""Painting lines in color for the students, while the teacher sees the same lines in gray."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from random import Random
from typing import NamedTuple

import cv2
import numpy as np
import torch

from deepfont.engine.catalog.specimens import Specimen
from deepfont.engine.model.encoder import Encoder, Mark
from deepfont.engine.model.strips import to_color_strip, to_strip
from deepfont.errors import FontError
from deepfont.fonts.alphabets import ICONS, KINDRED_SCRIPTS, LATIN, TEXTURE
from deepfont.fonts.rendering import augment
from deepfont.io.pixels import Floats, Gray, Pixels, resize, unit
from deepfont.training.encoder.network import HEIGHT
from deepfont.training.encoder.samples import ASPECT, COLUMNS, EDGE, WIDTH
from deepfont.training.samples.figures import figure
from deepfont.training.samples.framing import Medium
from deepfont.training.samples.lettering import letter
from deepfont.training.samples.media import degrade, draw_texture
from deepfont.training.samples.scenery import (
    Scenery,
    color_against,
    flat,
    lay,
    photographed,
    random_color,
)
from deepfont.training.students.lines import Line, Typesetter, reference_line
from deepfont.training.students.network import PLAIN_STRIPS, STRIPS, Batch

MEDIA = {
    Medium.VECTOR: 33,
    Medium.SCREEN: 22,
    Medium.BITONAL: 4,
    Medium.SCAN: 16,
    Medium.PHOTO: 21,
    Medium.ARTWORK: 4,
}
DISPLAY_SHARE, REFERENCE_SHARE, BLANK_SHARE = 0.1, 0.15, 0.035
# A letter's target is the teacher's descriptor, moved this far towards the plain face's own.
TOWARDS_PLAIN = 0.35
DECORATED_LENGTH = 0.85  # Lettering is less telling than the plain ink that the teacher is shown.


class _Sample(NamedTuple):
    line: Line
    strip: Pixels
    gray: Gray
    """What the teacher sees."""
    fill: Gray
    trust: float = 1.0


class Batches(NamedTuple):
    """All that the batches are made from."""

    typesetter: Typesetter
    references: Sequence[Specimen]
    scenery: Scenery
    teacher: Encoder

    def endless(self, seed: int) -> Iterator[Batch]:
        """Yield batches without end."""
        rng = Random(seed)
        while True:
            samples: list[_Sample] = []
            while len(samples) < STRIPS:
                with suppress(FontError):
                    display = len(samples) >= PLAIN_STRIPS or rng.random() < DISPLAY_SHARE
                    samples.append(self._sample(rng, display=display))
            yield self._batch(samples)

    def _sample(self, rng: Random, *, display: bool) -> _Sample:
        kind = rng.random()
        medium = Medium.ARTWORK if display else rng.choices(list(MEDIA), list(MEDIA.values()))[0]
        if kind < BLANK_SHARE:
            return self._blank(rng)
        if kind < BLANK_SHARE + 0.012 and "cjk" in self.typesetter.others.names:
            line = self.typesetter.column(medium, rng)
        elif kind > 1 - REFERENCE_SHARE and self.references:
            line = reference_line(rng.choice(self.references), medium, rng)
        else:
            line = self.typesetter.line(medium, rng, display=display)
        pixels, gray, fill = (self._decorated if display else _plain)(line, rng)
        if line.symbol:
            self.scenery.put_thing(pixels, *line.symbol, rng)
        if display:
            pixels = photographed(pixels, line.em, rng)
        elif rng.random() < 0.3:
            pixels = augment.jpeg(pixels, rng.randint(35, 95))
        if line.characters and (way := rng.random()) < 0.055:
            pixels, fill = (
                cv2.flip(a, -1 if way < 0.03 else int(way < 0.047)) for a in (pixels, fill)
            )
            _flip(line, upside_down=not 0.03 <= way < 0.047, mirrored=way >= 0.03)
        trust = DECORATED_LENGTH if display else 1
        return _Sample(
            line,
            _strip(pixels, rng),
            to_strip(gray, HEIGHT, WIDTH),
            resize(fill, HEIGHT, WIDTH),
            trust,
        )

    def _decorated(self, line: Line, rng: Random) -> tuple[Pixels, Gray, Gray]:
        """Return a line as a poster or a logo has it, its plain ink, and where its fill is."""
        pixels, ink = (
            self.scenery.ground(line.letters.shape[:2], rng, 0.45),
            line.letters | line.others,
        )
        ground = np.array(cv2.mean(pixels)[:3])
        color = color_against(ground, rng)
        if rng.random() < 0.15 and ground.mean() < 190:
            color = np.full(3, 255.0)
        if rng.random() < 0.7:
            painted = letter(pixels, ink, color, line.em, self.scenery, rng)
            near = cv2.dilate(line.letters, np.ones((3, 3), np.uint8))
            return pixels, line.letters, painted & near if line.others.any() else painted
        lay(pixels, ink, _colors(line, ground, color, rng))
        return pixels, line.letters, line.letters

    def _blank(self, rng: Random) -> _Sample:
        """Draw a strip that holds no text."""
        height = rng.randint(14, 2 * HEIGHT)
        shape, kind, script = (height, ASPECT * height), rng.random(), TEXTURE
        pixels = self.scenery.ground(shape, rng, float(kind < 0.4))
        color = color_against(np.array(cv2.mean(pixels)[:3]), rng)
        if kind > 0.8:
            script, step = ICONS, height * rng.uniform(0.9, 1.5)
            for x in np.arange(height / 2, shape[1], step).tolist():
                self.scenery.put_thing(pixels, (x, height / 2), height * rng.uniform(0.7, 1.5), rng)
        elif kind > 0.55:
            ink = figure(shape[1], round(height * rng.uniform(1, 4)), rng)
            ink = np.tile(ink[rng.randint(0, max(0, len(ink) - height)) :], (1, ASPECT))
            lay(pixels, cv2.resize(ink[:height, : shape[1]], shape[::-1]), color)
        elif kind > 0.4:
            lay(pixels, draw_texture(rng, shape), color)
        letters, others = np.zeros((2, HEIGHT, WIDTH), np.uint8)
        line = Line(letters, others, height, Medium.PHOTO)
        line.note(0, WIDTH, script)
        return _Sample(
            line, _strip(photographed(pixels, height, rng), rng), line.letters, line.letters
        )

    def _batch(self, samples: list[_Sample]) -> Batch:
        lines = [sample.line for sample in samples]
        characters = np.zeros((len(lines), COLUMNS, LATIN.blank + 1), np.float32)
        sights = [
            sight
            for number, sample in enumerate(samples)
            for sight in self._sights(sample, number * COLUMNS, characters[number])
        ]
        places, *wanted = zip(*sights, strict=True)
        arrays = (
            np.stack([sample.strip for sample in samples]),
            characters,
            *(
                np.stack([getattr(line, name) for line in lines])
                for name in ("geometry", "scripts", "marks")
            ),
            np.stack([sample.fill for sample in samples])[:, None] * np.float32(1 / 255),
            np.array(places),
            *(np.array(part, np.float32) for part in wanted),
        )
        return Batch(*map(torch.from_numpy, arrays))

    def _sights(
        self, sample: _Sample, first: int, characters: Floats
    ) -> Iterator[tuple[int, float, Floats, Floats]]:
        """Fill in a strip's `characters`, and yield each letter's place, share and descriptors."""
        line, seen = sample.line, [c for c in sample.line.characters if 0 <= c.column < COLUMNS - 1]
        if seen:
            _, glyphs, styles, geometry, *_ = self.teacher.run(sample.gray)
            if line.clean is not None:
                _, clean, _, geometry, *_ = self.teacher.run(to_strip(line.clean, HEIGHT, WIDTH))
                inked = line.scripts >= 0
                line.geometry[inked, :3] = np.median(geometry[inked], axis=0)
        for kind, column, plain, altered in (c for c in seen if c.kind >= 0):
            left, share = int(column), column % 1
            shares = np.array([1 - share, share], np.float32)
            characters[left : left + 2, kind] += shares
            if kind < len(LATIN.letters) and EDGE < column < COLUMNS - 1 - EDGE:
                glyph, style = shares @ glyphs[left : left + 2], shares @ styles[left : left + 2]
                length = np.sqrt(glyph @ glyph)
                plain = plain if line.clean is None else unit(shares @ clean[left : left + 2])
                if plain is not None and plain.any():
                    glyph = (
                        unit(plain + (not altered) * (1 / TOWARDS_PLAIN - 1) * glyph / length)
                        * length
                    )
                for step in (0, 1):
                    yield first + left + step, shares[step], glyph * sample.trust, style
        characters[:, -1] = np.maximum(1 - characters.sum(1), 0)
        # Flipped text, and scripts that share letters with Latin, are not asked to read as nothing.
        kindred = (line.scripts > 0) & (line.scripts < len(KINDRED_SCRIPTS))
        characters[kindred | (line.marks[:, : Mark.SIDEWAYS] == 1).any()] = 0


def _plain(line: Line, rng: Random) -> tuple[Pixels, Gray, Gray]:
    """Return a line as a page or a screen has it, the same in gray, and its letters."""
    ink = np.multiply(line.letters | line.others, 1 / 255, dtype=np.float32)
    gray = augment.to_gray(degrade(ink, line.medium, line.em, rng), 0, 255)
    ground = np.full(3, 255.0) if rng.random() < 0.4 else random_color(rng)
    color = (
        255 - ground.round()
        if ground.min() == 255 and rng.random() < 0.6
        else color_against(ground, rng)
    )
    pixels, colors = flat(gray.shape, ground), _colors(line, ground, color, rng)
    if line.edges and rng.random() < 0.22:  # These words are selected, highlighted or on a button.
        start, end = max(0, line.edges[0] - 1), [*line.edges[1:], gray.shape[1]][0]
        bar, margin = color_against(ground, rng), round(len(gray) * rng.uniform(-0.2, 0.08))
        pixels[
            max(0, margin) : len(gray) - margin, start : max(start, end - round(line.em / 6))
        ] = bar
        colors[:, start:end] = rng.choice([ground, color_against(bar, rng)])
    lay(pixels, gray, colors)
    if line.medium is Medium.SCREEN and rng.random() < 0.25:  # Subpixels leave colored fringes.
        red, green, blue = cv2.split(pixels)
        kernel = np.array([[0.33, 0.67, 0]], np.float32)
        pixels = cv2.merge(
            [cv2.filter2D(red, -1, kernel), green, cv2.filter2D(blue, -1, kernel[:, ::-1].copy())]
        )
    return pixels, gray, line.letters


def _colors(line: Line, ground: Floats, color: Floats, rng: Random) -> Pixels:
    """Return a picture of the line's color, which may change from one piece to the next."""
    colors = flat(line.letters.shape, color)
    for edge in line.edges[:2] if rng.random() < 0.5 else ():
        colors[:, max(0, edge) :] = color_against(ground, rng) if edge == line.edges[0] else color
    return colors


def _flip(line: Line, *, upside_down: bool, mirrored: bool) -> None:
    """Change a line's labels to those of its turned or mirrored picture."""
    if upside_down != mirrored:
        line.scripts, line.marks = line.scripts[::-1].copy(), line.marks[::-1].copy()
    line.characters, line.geometry[:], line.marks[:, Mark.UNDERLINE :] = [], np.nan, np.nan
    line.marks[line.scripts >= 0, : Mark.SIDEWAYS] = upside_down, mirrored


def _strip(pixels: Pixels, rng: Random) -> Pixels:
    """Make a strip. Its levels are set for a whole line, and so may not suit this part of it."""
    strip = to_color_strip(pixels, HEIGHT, WIDTH, swapped=rng.random() < 0.025)
    if rng.random() < 0.12:
        gain = rng.uniform(0.4, 1)
        strip[..., 0] = strip[..., 0] * gain + 255 * (1 - gain) * rng.random() ** 2
    return strip
