"""Text to positioned glyphs, by HarfBuzz: kerning, ligatures and contextual forms."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import uharfbuzz as hb

from deepfont.errors import FontError
from deepfont.fonts.faces import Axes, FaceFile
from deepfont.fonts.opening import open_font, read_font

Box = tuple[float, float, float, float]  # left, top, right, bottom

FALLBACK_SPACE = 0.25  # em, for faces that have no space glyph
NO_LIGATURES = {"liga": False, "clig": False}
# Some faces substitute the missing-glyph box for letters that they can draw one by one.
NO_SUBSTITUTIONS = dict.fromkeys(["liga", "clig", "calt", "rlig", "rclt", "ccmp", "locl"], False)


@dataclass(frozen=True, slots=True)
class Layout:
    """A shaped line, in ems from the start of its baseline, with y downwards."""

    typeface: "Typeface"
    text: str
    glyphs: list[tuple[int, float, float]]
    """The id and origin of each glyph that has ink."""
    centers: list[float]
    """The middle of each character of `text`, along the line."""
    ink: Box
    clusters: list[int]
    """For each glyph, the place in `text` of the first character that it draws."""
    boxes: list[Box]
    """The ink of each glyph."""


class Typeface:
    """A face that is open for shaping and drawing."""

    def __init__(self, data: bytes, index: int = 0, axes: Axes = ()) -> None:
        self.data = data
        self.index = index
        self.font = open_font(data, index, axes)
        self.units: int = self.font.face.upem
        self._boxes: dict[int, Box | None] = {}

    @classmethod
    def open(cls, file: FaceFile, cache: Path | None = None) -> Self:
        """Open a face's file. See `read_font` for `cache`."""
        return cls(read_font(file.path, cache), file.index, file.axes)

    def static(self, characters: Iterable[int]) -> bytes:
        """Return some code points of this face as a plain font file, which a browser can load."""
        plan = hb.SubsetInput()
        plan.unicode_set.update(hb.Set(set(characters)))
        face = self.font.face
        for axis, value in zip(face.axis_infos, self.font.get_var_coords_design(), strict=False):
            plan.pin_axis_location(face, axis.tag, value)
        try:
            return bytes(plan.subset(face).blob.data)
        except RuntimeError as error:
            raise FontError("the font is damaged") from error

    def has(self, character: str) -> bool:
        """Tell whether the face draws `character`, rather than a box or nothing."""
        return character == " " or self._character_box(character) is not None

    def drawable(self, text: str) -> str:
        """Return `text` without the characters that the face lacks."""
        return "".join(filter(self.has, text))

    @cached_property
    def ascent(self) -> float:
        """How far capitals and ascenders rise above the baseline, in ems."""
        tall = self.drawable("HEBdhk") or "НЕВΗΕΒ"  # Cyrillic, Greek
        tops = sorted(-box[1] for box in map(self._character_box, tall) if box)
        return max(tops[len(tops) // 2], 0.1) if tops else 0.75

    @cached_property
    def x_height(self) -> float:
        """How far short letters rise above the baseline, in ems."""
        box = self._character_box("x") or self._character_box("х") or self._character_box("π")
        return min(-box[1], self.ascent) if box and box[1] < 0 else self.ascent

    @cached_property
    def descent(self) -> float:
        """How far descenders fall below the baseline, in ems."""
        low = self.drawable("gp") or "рμ"  # Cyrillic, Greek
        return max([0.0, *(box[3] for box in map(self._character_box, low) if box)])

    def shape(
        self, text: str, tracking: float = 0.0, *, ligatures: bool = True, space: float = 1.0
    ) -> Layout:
        """Lay out one line with `tracking` ems after each letter, and spaces `space` times as wide.

        As in browsers, tracking turns optional ligatures off. Raises FontError rather than
        return a missing-glyph box or a line without ink.
        """
        buffer = self._shaped(text, {} if ligatures and not tracking else NO_LIGATURES)
        glyphs, clusters, boxes, pen = [], [], [], 0.0
        spans: dict[int, tuple[float, float]] = {}
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
            glyph, advance = info.codepoint, place.x_advance / self.units
            if not glyph:
                advance = FALLBACK_SPACE
            if text[info.cluster] == " ":
                advance *= space
            span = pen, pen + advance
            if box := self._box(glyph):
                x, y = pen + place.x_offset / self.units, -place.y_offset / self.units
                span = x + box[0], x + box[2]
                glyphs.append((glyph, x, y))
                clusters.append(info.cluster)
                boxes.append((span[0], y + box[1], span[1], y + box[3]))
            spans.setdefault(info.cluster, span)
            if advance:
                pen += advance + tracking
        if not boxes:
            raise FontError(f"the face draws nothing for {text!r}")
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        ink = min(lefts), min(tops), max(rights), max(bottoms)
        return Layout(self, text, glyphs, _centers(spans, len(text)), ink, clusters, boxes)

    def _shaped(self, text: str, features: dict[str, bool]) -> hb.Buffer:
        for attempt in (features, NO_SUBSTITUTIONS):
            buffer = hb.Buffer()
            buffer.add_codepoints([ord(character) for character in text])
            buffer.guess_segment_properties()
            hb.shape(self.font, buffer, attempt)
            lacking = (text[info.cluster] for info in buffer.glyph_infos if not info.codepoint)
            if not (missing := "".join(lacking).replace(" ", "")):
                return buffer
        raise FontError(f"the face has no glyph for {missing[0]!r}")

    def _character_box(self, character: str) -> Box | None:
        return self._box(self.font.get_nominal_glyph(ord(character)) or 0)

    def _box(self, glyph: int) -> Box | None:
        if glyph not in self._boxes:
            box = None
            if glyph and (extents := self.font.get_glyph_extents(glyph)) and extents.height:
                x, y, width, height = (value / self.units for value in extents)
                box = x, -y, x + width, -y - height
            self._boxes[glyph] = box
        return self._boxes[glyph]


def _centers(spans: dict[int, tuple[float, float]], length: int) -> list[float]:
    """Share each cluster's span evenly among its characters, as those of a ligature."""
    starts = sorted(spans)
    centers = [0.0] * starts[0]
    for start, end in zip(starts, [*starts[1:], length], strict=True):
        left, right = spans[start]
        step = (right - left) / (end - start)
        centers += [left + (place + 0.5) * step for place in range(end - start)]
    return centers
