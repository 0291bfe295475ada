"""Naming each font as the PDF does, by the characters that lie under its runs."""

import math
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import groupby

import numpy as np

from deepfont.fonts.pdf_names import face_from_pdf_name
from deepfont.io.frames import Box, Frame, bounds
from deepfont.io.pages import Page
from deepfont.results import Font, Line, Word

# Characters that reach across less of a word than this are only printed over a picture of it.
LEAST_REACH = 0.4
MARK_WEIGHT = 0.01  # Punctuation decides a word's font only if the word has no letters.


class _Characters:
    """The page's characters in embedded fonts."""

    def __init__(self, page: Page) -> None:
        spans = [span for span in page.spans if span.setting.embedded]
        meant = {name for name in {s.setting.font for s in spans} if face_from_pdf_name(name)}
        found = [(s.setting.font, c) for s in spans for word in s.words for c in word]
        self._names = [name if name in meant else None for name, _ in found]
        self._weights = [1 if c.text.isalnum() else MARK_WEIGHT for _, c in found]
        self._boxes = np.array([c.box for _, c in found]).reshape(-1, 4)
        self._xs, self._ys = (self._boxes[:, :2] + self._boxes[:, 2:]).T.copy() / 2

    def name_at(self, box: Box) -> str | None:
        """Return the name of the font of most of the letters in a box, if it means anything."""
        (left, top, right, bottom), xs, ys = box, self._xs, self._ys
        inside = ((xs >= left) & (xs <= right) & (ys >= top) & (ys <= bottom)).nonzero()[0]
        if not len(inside):
            return None
        reach = math.dist(self._boxes[inside, :2].min(0), self._boxes[inside, 2:].max(0))
        votes: dict[str | None, float] = defaultdict(float)
        for number in inside.tolist():
            votes[self._names[number]] += self._weights[number]
        fills = reach >= LEAST_REACH * math.dist(box[:2], box[2:])
        return max(votes, key=votes.__getitem__) if fills else None


def with_embedded_names(fonts: list[Font], page: Page) -> list[Font]:
    """Part fonts by the PDF's names, and join those that have the same name and best face."""
    characters, mains, strays = _Characters(page), [], []
    for font in fonts:
        runs: dict[str | None, list[Line]] = defaultdict(list)
        for line in font.lines:
            for name, part in _parted(line, characters, page):
                runs[name].append(part)
        parts = (replace(font, lines=tuple(runs[name]), embedded_name=name) for name in runs)
        main, *others = sorted(parts, key=_letters, reverse=True)
        mains.append(main)
        strays += others
    mains.sort(key=_letters, reverse=True)
    joined: dict[object, Font] = {}
    for number, font in enumerate(mains + [_rehomed(stray, mains) for stray in strays]):
        best = font.matches[0]
        key = font.embedded_name or number, best.family, best.style, font.is_named
        home = joined.get(key)
        joined[key] = replace(home, lines=home.lines + font.lines) if home else font
    return list(joined.values())


def _rehomed(stray: Font, mains: list[Font]) -> Font:
    """Give a font's lesser part the matches of the page's other text with its name, if it has any.

    The matches that the part came with were mostly decided by another font's letters.
    """
    for font in mains if stray.embedded_name else ():
        if (font.embedded_name, font.is_named) == (stray.embedded_name, stray.is_named):
            return replace(font, lines=stray.lines)
    return stray


def _letters(font: Font) -> int:
    return sum(len(line.text) for line in font.lines)


def _parted(line: Line, characters: _Characters, page: Page) -> list[tuple[str | None, Line]]:
    """Part a run between words where the PDF's font changes."""
    if not line.words:
        return [(characters.name_at(line.box), line)]
    names = [characters.name_at(word.box) for word in line.words]
    [(usual, _)] = Counter(names).most_common(1)
    # A dash or a dot may be too small to be found, and then stays with its run.
    names = [
        name if name or any(map(str.isalnum, word.text)) else usual
        for name, word in zip(names, line.words, strict=True)
    ]
    if len(set(names)) == 1:
        return [(names[0], line)]
    pairs = groupby(zip(names, line.words, strict=True), key=lambda pair: pair[0])
    return [(name, _part(line, tuple(word for _, word in part), page)) for name, part in pairs]


def _part(line: Line, words: tuple[Word, ...], page: Page) -> Line:
    """Return the run of some of a run's words, with an outline of its own."""
    height = math.dist(line.polygon[0], line.polygon[-1])
    first, last = (_frame(word, height, line.angle).corners() for word in (words[0], words[-1]))
    return replace(
        line,
        box=bounds([p for w in words for p in (w.box[:2], w.box[2:])], page.pixels.shape),
        text=" ".join(word.text for word in words),
        words=words,
        polygon=tuple((round(x), round(y)) for x, y in (first[0], *last[1:3], first[3])),
    )


def _frame(word: Word, height: float, angle: float) -> Frame:
    """Return the rectangle of a given height and angle that a word's upright box holds."""
    left, top, right, bottom = word.box
    spread = abs(math.cos(math.radians(angle))) + abs(math.sin(math.radians(angle)))
    length = (right - left + bottom - top) / spread - height
    return Frame.centered(((left + right) / 2, (top + bottom) / 2), length, height, angle)
