"""Naming and styling each font as the PDF does, by the characters that lie under its runs."""

import math
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deepfont.engine.matching.naming import restyled
from deepfont.fonts.pdf_names import face_from_pdf_name
from deepfont.io.frames import Box
from deepfont.io.pages import Page
from deepfont.results import Font, Line

# Characters that reach across less of a word than this are only printed over a picture of it.
LEAST_REACH = 0.4
MARK_WEIGHT = 0.01  # Punctuation decides a word's font only if the word has no letters.


class _Label(NamedTuple):
    """A font's name, if it means anything, and the style that the PDF fakes with that font."""

    name: str | None = None
    weight: int | None = None
    italic: bool = False


class _Characters:
    """The page's characters in embedded fonts."""

    def __init__(self, page: Page) -> None:
        spans = [span for span in page.spans if span.setting.embedded]
        meant = {name for name in {s.setting.font for s in spans} if face_from_pdf_name(name)}
        found = [(s.setting, c) for s in spans for word in s.words for c in word]
        self._labels = [
            _Label(s.font if s.font in meant else None, s.weight, s.italic) for s, _ in found
        ]
        self._weights = [1 if c.text.isalnum() else MARK_WEIGHT for _, c in found]
        self._boxes = np.array([c.box for _, c in found]).reshape(-1, 4)
        self._xs, self._ys = (self._boxes[:, :2] + self._boxes[:, 2:]).T.copy() / 2

    def label_at(self, box: Box) -> _Label:
        """Return the label of most of the letters in a box."""
        (left, top, right, bottom), xs, ys = box, self._xs, self._ys
        inside = ((xs >= left) & (xs <= right) & (ys >= top) & (ys <= bottom)).nonzero()[0]
        if not len(inside):
            return _Label()
        reach = math.dist(self._boxes[inside, :2].min(0), self._boxes[inside, 2:].max(0))
        votes: dict[_Label, float] = defaultdict(float)
        for number in inside.tolist():
            votes[self._labels[number]] += self._weights[number]
        fills = reach >= LEAST_REACH * math.dist(box[:2], box[2:])
        return max(votes, key=votes.__getitem__) if fills else _Label()


def with_embedded_names(fonts: list[Font], page: Page) -> list[Font]:
    """Part fonts by the PDF's labels, and join those that have the same name and best face."""
    characters, mains, strays = _Characters(page), [], []
    for font in fonts:
        runs: dict[_Label, list[Line]] = defaultdict(list)
        for line in font.lines:
            labels = [characters.label_at(word.box) for word in line.words]
            runs[max(labels, key=any) if labels else characters.label_at(line.box)].append(line)
        parts = ((label, replace(font, lines=tuple(runs[label]))) for label in runs)
        main, *others = sorted(parts, key=_letters, reverse=True)
        mains.append(main)
        strays += others
    mains.sort(key=_letters, reverse=True)
    joined: dict[object, Font] = {}
    for number, (label, font) in enumerate(mains + [_rehomed(*stray, mains) for stray in strays]):
        matches = tuple(restyled(match, label.weight, label.italic) for match in font.matches)
        key = label.name or number, matches[0].family, matches[0].style, font.is_named
        if home := joined.get(key):
            joined[key] = replace(home, lines=home.lines + font.lines)
        else:
            joined[key] = replace(font, matches=matches, embedded_name=label.name)
    return list(joined.values())


def _rehomed(label: _Label, stray: Font, mains: list[tuple[_Label, Font]]) -> tuple[_Label, Font]:
    """Give a font's lesser part the matches of the page's other text with its label, if any.

    The matches that the part came with were mostly decided by another font's letters.
    """
    for other, font in mains if label.name else ():
        if (other, font.is_named) == (label, stray.is_named):
            return label, replace(font, lines=stray.lines)
    return label, stray


def _letters(labelled: tuple[_Label, Font]) -> int:
    return sum(len(line.text) for line in labelled[1].lines)


def label_numbers(page: Page, boxes: NDArray[np.int_], texts: list[str]) -> NDArray[np.int_]:
    """Number some words, so that neighbors differ where the PDF's font or style changes."""
    characters, numbers, last = _Characters(page), [], _Label()
    for box, text in zip(boxes.tolist(), texts, strict=True):
        label = characters.label_at(box)
        # A dash or a dot may be too small to be found, and then stays with its run.
        changed = label != last and (any(label) or any(map(str.isalnum, text)))
        numbers.append(changed)
        last = label if changed else last
    return np.cumsum(numbers)
