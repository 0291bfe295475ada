"""Finding a text's letters in a strip, and correcting them by the font's own shapes."""

import bisect
import math
import re
import string
from collections.abc import Callable
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cache, cached_property
from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import as_strided, sliding_window_view

from deepfont.fonts.alphabets import CYRILLIC, GREEK, base_letter, script_of
from deepfont.fonts.rendering.raster import Placement, rasterize
from deepfont.fonts.rendering.shaping import Layout, Typeface
from deepfont.io.pixels import Floats
from deepfont.retype.lettering import Lettering, plainest, tidied
from deepfont.retype.strips import EM, Strip

MARKS = string.digits + "!\"#$%&'()*+,-./:;=?@[]|‘’“”„–—•«»€£©®°¿¡"
ACCENTED = "àáâãäåæçèéêëìíîïñòóôõöøùúûüýœąćčďęěğıłńňőřśşšťůűźżž"
RARER_ACCENTED = "".join(
    map(chr, (*range(0x100, 0x1B1), *range(0x218, 0x21C), *range(0x1EA0, 0x1EFA)))
)
LETTERS = {
    "latin": string.ascii_letters + ACCENTED + ACCENTED.upper() + "ßİ",
    "cyrillic": CYRILLIC.letters + "ёЁїЇ",
    "greek": GREEK.letters + "άέήίόύώ",
}
TIGHTEST = 0.1  # Letters are at most this many ems closer than the font sets them.
GAP_COST = 0.03  # A gap that is one em off costs as much as this many square ems of wrong ink.
LEAST_GAIN = 0.0004  # A correction must explain this many more square ems of ink.
LEAST_SHARE = 0.7  # A new letter must explain this share of the ink in its box.
# The worse the face fits the other letters, the more it takes to change one. A correction must
# explain this many times the ink that is left unexplained for each letter.
OTHER_FORM, OTHER_LETTER = 0.3, 2.5
ODD_LETTER = 4  # It takes this many more for each oddity that it adds.
ODDITY = re.compile(
    r"""(?= [a-z][A-Z] | [A-Z]{2}[a-z]           # The case changes within a word.
          | [^\W\d]\d | \d[^\W\d]               # A letter stands next to a digit,
          | [^\W\d][$£€|\[\]°•]                 # or before a symbol.
          | \bI[aeiu] | \bl[cdfgkmnprstv]       # A word starts with the wrong one of I and l.
    )""",
    re.VERBOSE,
)
LOOKALIKES = str.maketrans("0ol", "OOI")  # These differ no more than case or an accent does.
REACH = EM  # A glyph's origin may be this many pixels outside the strip.


class Alignment(NamedTuple):
    """The best places for a text's glyphs."""

    score: float
    """How many pixels of ink they explain, less those that they add and the cost of odd gaps."""
    xs: Floats
    """The x of each glyph's origin."""


class Templates:
    """Slides a face's glyphs along a strip, at the size and on the baseline of a lettering."""

    def __init__(self, strip: Strip, lettering: Lettering) -> None:
        self._strip, self._lettering = strip, lettering
        self._em = lettering.size * lettering.stretch
        self._gains: dict[tuple[Typeface, int, int], Floats] = {}
        height, width = strip.ink.shape
        self._baseline = lettering.origin.imag
        # Each column is shifted, so that a baseline that is slightly tilted becomes level.
        slope = math.tan(math.radians(lettering.angle))
        drops = np.rint((lettering.origin.real - np.arange(width)) * slope).astype(int)
        rows = (np.arange(height)[:, None] + drops).clip(0, height - 1)
        level = np.take_along_axis(strip.soft_ink, rows, 0) if drops.any() else strip.soft_ink
        self._ink = np.pad(level, ((0, 0), (3 * REACH, 5 * REACH)))
        self._places = width + 2 * REACH

    def align(self, lettering: Lettering) -> Alignment:
        """Place each glyph where it fits, with gaps that are near those of the lettering."""
        layout, places = lettering.layout, np.arange(self._places, dtype=np.float32)
        steps = np.rint(np.diff([x for _, x, _ in layout.glyphs]) * self._em).astype(int)
        slack = round((TIGHTEST + max(lettering.letter_spacing, 0)) * self._em)
        cost, scores = np.float32(GAP_COST * self._em), [self._gain(layout, 0)]
        squeezes = 3 * cost * np.arange(slack + 1, dtype=np.float32)[:, None]
        for number, step in enumerate(steps.tolist(), 1):
            before = np.full(self._places + slack, -np.inf, np.float32)
            kept = scores[-1][max(-step, 0) : max(len(before) - step, 0)]
            before[max(step, 0) :][: len(kept)] = kept
            tighter = (sliding_window_view(before, self._places) - squeezes).max(axis=0)
            looser = np.maximum.accumulate(before[: self._places] + cost * places) - cost * places
            scores.append(np.maximum(tighter, looser) + self._gain(layout, number))
        xs = [int(scores[-1].argmax())]
        for step, earlier in zip(steps[::-1], scores[-2::-1], strict=True):
            expected = xs[-1] - step
            allowed = slice(max(expected + slack + 1, 1))
            off = places - expected
            xs.append(int((earlier - cost * np.maximum(3 * off, -off))[allowed].argmax()))
        return Alignment(float(scores[-1].max()), np.array(xs[::-1], float) - REACH)

    def corrected(self, stray: Callable[[int, int], float]) -> str:
        """Return the lettering's text, with those corrections that explain clearly more ink.

        `stray` gives the squared error around a span of the text, which limits the gain there.
        """
        lettering = self._lettering
        old, new = lettering.text, self._read()
        spans = _differences(old, new)
        pieces = [(old[a:b], new[c:d]) for a, b, c, d in spans]

        def spelled(choices: list[bool]) -> str:
            return tidied("".join(p[choice] for p, choice in zip(pieces, choices, strict=True)))

        @cache
        def score(text: str) -> float:
            return self.align(replace(lettering, text=text, kerns=())).score if text else -math.inf

        choices = [False] * len(pieces)
        best = score(old)
        most = max(best, score(tidied(new)))
        unexplained = max(float(np.square(self._strip.soft_ink).sum()) - most, 0) / len(old)
        for number in [n for n, (was, read) in enumerate(pieces) if was != read] * 2:
            trial = [choice or n == number for n, choice in enumerate(choices)]
            before, after = (len(ODDITY.findall(spelled(own))) for own in (choices, trial))
            doubt = _doubt(*pieces[number]) + ODD_LETTER * max(after - before, 0)
            needed = LEAST_GAIN * lettering.size**2 + doubt * unexplained
            is_possible = not doubt or 3 * stray(*spans[number][:2]) > needed
            if is_possible and (tried := score(spelled(trial))) > best + needed:
                choices, best = trial, tried
        return spelled(choices)

    def _read(self) -> str:
        """Choose, without regard to the text, the characters that together explain the most ink."""
        lettering = self._lettering
        typeface, found = lettering.typeface, []
        # An accent is sought only on the letters that were read.
        read, letters = plainest(lettering.text), LETTERS.get(script_of(lettering.text), "")
        wanted = "".join(c for c in letters if base_letter(c) == c or plainest(c) in read)
        if any(base_letter(c) != c for c in lettering.text):  # Then rarer accents may be there too.
            wanted += "".join(c for c in RARER_ACCENTED if plainest(c) in read)
        wanted += MARKS + lettering.text.replace(" ", "")
        slack = np.clip(lettering.letter_spacing, -TIGHTEST, 0) - TIGHTEST * 0.7
        for rank, character in enumerate(typeface.drawable("".join(dict.fromkeys(wanted)))):
            layout = typeface.shape(character)
            gain = self._gain(layout, 0)
            advance = lettering.advance(layout.glyphs[0][0])
            # Of glyphs that look the same, the one that was read wins, and then the plainer one.
            least = (
                LEAST_GAIN
                * lettering.size**2
                * (0.5 + (character not in lettering.text) * (0.5 + rank / 400))
            )
            peaks = (gain[1:-1] > least) & (gain[1:-1] >= gain[:-2]) & (gain[1:-1] > gain[2:])
            if character not in lettering.text or not character.isalnum():
                peaks &= (gain > LEAST_SHARE * self._ink_around(layout))[1:-1]
            width = max(advance + slack, advance / 2, 0.05) * self._em
            for x in (np.flatnonzero(peaks) + 1).tolist():
                found.append((x + width, x, float(gain[x]) - least, character, advance))
        found.sort()
        ends, totals, chains = [-math.inf], [0.0], [list[tuple[int, str, float]]()]
        for end, x, worth, character, advance in found:
            before = bisect.bisect(ends, x) - 1
            if totals[before] + worth > totals[-1]:
                ends.append(end)
                totals.append(totals[before] + worth)
                chains.append([*chains[before], (x, character, advance)])
        return self._with_spaces(chains[-1])

    def _with_spaces(self, letters: list[tuple[int, str, float]]) -> str:
        """Join letters, each an x, a character and an advance, with a space in each wide gap."""
        if len(letters) < 2:
            return "".join(character for _, character, _ in letters)
        xs, characters, advances = zip(*letters, strict=True)
        space = self._lettering.advance(self._lettering.typeface.font.get_nominal_glyph(32) or 0)
        gaps = np.diff(xs) / self._em - advances[:-1]
        is_wide = gaps > np.quantile(gaps, 0.4) + min(space / 2, 0.12)
        return "".join(" " * w + c for w, c in zip([0, *is_wide.tolist()], characters, strict=True))

    def _ink_around(self, layout: Layout) -> Floats:
        """Return the squared ink in and just around a glyph's box, with its origin at each x."""
        left, top, right, bottom = layout.ink
        edges = self._baseline + np.array([top, bottom]) * self._lettering.size + (-2, 3)
        first, last = edges.astype(int).clip(0, len(self._ink))
        sums = self._sums[last] - self._sums[first]
        start, end = (
            2 * REACH + round(np.clip(x, -REACH, 3 * REACH))
            for x in (left * self._em - 2, right * self._em + 2)
        )
        return np.asarray(sums[end:][: self._places] - sums[start:][: self._places])

    @cached_property
    def _sums(self) -> Floats:
        return np.asarray(cv2.integral(np.square(self._ink)))

    def _gain(self, layout: Layout, number: int) -> Floats:
        """Return by how much one glyph lessens the squared error, with its origin at each x."""
        glyph, x, y = layout.glyphs[number]
        if (key := (layout.typeface, glyph, round(y * EM))) not in self._gains:
            size, slant = self._lettering.size, self._lettering.slant
            left, top, right, bottom = layout.boxes[number]
            lean = abs(slant) * size + 4
            first = max(math.floor((left - x) * self._em - lean), -2 * REACH)
            width = min(math.ceil((right - x) * self._em + lean), 4 * REACH) - first
            row = min(max(math.floor(self._baseline + top * size) - 4, 0), len(self._ink) - 1)
            ink = self._ink[row : max(math.ceil(self._baseline + bottom * size) + 4, row + 1)]
            placement = Placement(self._em, 0, -slant * size, size, -first, self._baseline - row)
            alone = replace(layout, glyphs=[(glyph, 0, y)])
            drawn = rasterize(
                alone, placement, (len(ink), max(width, 1)), embolden=self._lettering.embolden
            )
            template = self._strip.softened(drawn, row)
            start = 2 * REACH + first
            products = template.T @ ink[:, start : start + self._places + width]
            down, across = products.strides
            sums = as_strided(products, (len(products), self._places), (down + across, across))
            self._gains[key] = 2 * sums.sum(axis=0) - np.square(template).sum()
        return self._gains[key]


def likelier(text: str) -> str:
    """Choose between I and l, which many faces draw alike, by the letters around them."""
    text = re.sub(r"\bl(?=[cdfgkmnprstv])|(?<=[A-Z]{2})l\b|(?:\b|(?<=[A-Z]))l(?=[A-Z])", "I", text)
    return re.sub(r"(?<=[a-z])I(?![A-Z])|\bI(?=[aeiu])", "l", text)


def _doubt(was: str, read: str) -> float:
    """Weigh a correction: a space costs nothing, and another form of a letter costs little."""
    was, read = was.replace(" ", ""), read.replace(" ", "")
    if plainest(was) == plainest(read) or was.translate(LOOKALIKES) == read.translate(LOOKALIKES):
        return OTHER_FORM * len(was)
    return OTHER_LETTER * max(len(was), len(read))


def _differences(old: str, new: str) -> list[tuple[int, int, int, int]]:
    """Cut two texts into matching pieces. Pieces of the same length are cut into characters."""
    spans = []
    for kind, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if kind == "replace" and b - a == d - c:
            spans += [(a + n, a + n + 1, c + n, c + n + 1) for n in range(b - a)]
        else:
            spans.append((a, b, c, d))
    return spans
