"""The record of a page's words: all that is kept of what the encoders saw."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import cv2
import numpy as np
from numpy.typing import NDArray

from deepfont.engine.model.encoder import Mark
from deepfont.engine.model.strips import COLUMN_WIDTH
from deepfont.engine.reading.colors import Samples, color_steps, sample_colors, word_colors
from deepfont.engine.reading.columns import Characters, find_characters, surely
from deepfont.engine.reading.evidence import Evidence
from deepfont.engine.reading.readings import INK_LEVEL, Reading, Way
from deepfont.engine.reading.scripts import Stretch
from deepfont.engine.reading.segmentation import Numbers, changes
from deepfont.fonts.alphabets import LATIN, Alphabet
from deepfont.io.frames import Frame
from deepfont.io.pixels import Floats

SURE_SPACE = 0.4
CAPITAL_HEIGHT = 0.97  # This is in ascents.
EVEN = 16  # The levels of an even ground differ by less.
FAINTEST_SHARE = 0.05  # A column with less of a letter than this adds nothing to the evidence.
# Many faces draw I, l and 1 alike, and O, o and 0, so the rest of the word decides.
LOOKALIKES = [
    (re.compile(pattern, re.MULTILINE), letter)
    for letter, pattern in {
        "l": r"(?<=[a-z])I(?![A-HJ-Z])|(?<=[a-z]I)I|(?<=[A-Z])I(?=[a-z])|(?<=[a-z])1(?=[a-z])",
        "I": r"(?<=[A-Z])[l1](?=[A-Z])|(?<=[A-Z]{2})l\b|\bl(?=[A-Z]{2}|[tnfs]?$)",
        "O": r"(?<![\d#])0(?=[A-Z]+\b)|(?<=[A-Z]{2})0(?!\d)|^0(?=[a-z]{2})",
    }.items()
]


class TextLine(NamedTuple):
    """Words on one baseline that agree in size and script."""

    source: int
    """The number of the frame in which it was found. The parts of one line share it."""
    frame: Frame
    way: Way
    plain: bool
    angle: float
    top: float
    bottom: float
    """These two are the letters' extent down the frame."""
    script: str
    alphabet: Alphabet

    @property
    def can_be_named(self) -> bool:
        """Whether it is in a script whose letters the catalog describes."""
        return self.script == self.alphabet.script


class Sights(NamedTuple):
    """One row for each different letter of each word, sorted by the letter."""

    kinds: Numbers
    words: Numbers
    counts: Floats
    glyphs: Floats
    """(rows, dims) summed descriptors."""


@dataclass(frozen=True)
class Words:
    """A page's words, as arrays with a row for each. Those of a line follow each other."""

    lines: list[TextLine]
    sights: Sights
    line: Numbers
    text: NDArray[np.object_]
    spaced: NDArray[np.bool_]
    """Whether a space comes before it. Otherwise it is a word's part in another color."""
    extent: Floats
    """(words, 2) where its ink starts and ends along its line's frame."""
    letters: Floats
    """How many letters and digits it has."""
    sure: Floats
    """How many of them were surely read."""
    em: Floats
    """Its size in pixels, before the correction for a particular face."""
    lean: Floats
    marks: Floats
    """(words, marks) mean log odds."""
    color: Floats
    ground: Floats
    style: Floats

    def __len__(self) -> int:
        return len(self.line)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """Put records end to end. There must be at least one."""
        if len(parts) == 1:
            return parts[0]
        words, lines = np.cumsum([(0, 0)] + [(len(p), len(p.lines)) for p in parts], axis=0).T
        sights = Sights(*map(np.concatenate, zip(*(p.sights for p in parts), strict=True)))
        sights.words[:] += np.repeat(words[:-1], [len(p.sights.words) for p in parts])
        order = sights.kinds.argsort(kind="stable")
        names = list(cls.__dataclass_fields__)[2:]
        arrays = [np.concatenate([getattr(part, name) for part in parts]) for name in names]
        arrays[0] += np.repeat(lines[:-1], np.diff(words))
        all_lines = [line for part in parts for line in part.lines]
        return cls(all_lines, Sights(*(array[order] for array in sights)), *arrays)

    @cached_property
    def starts(self) -> Numbers:
        """The number of each line's first word, and then the number of words."""
        return np.append(np.flatnonzero(changes(self.line)), len(self))

    @cached_property
    def strength(self) -> Floats:
        """The length of each word's descriptors, which is how well any face could fit it."""
        lengths = np.sqrt(np.einsum("ij,ij->i", self.sights.glyphs, self.sights.glyphs))
        return np.bincount(self.sights.words, lengths, len(self)) + 1e-3

    def line_of(self, word: int) -> TextLine:
        """Return the line that a word is in."""
        return self.lines[int(self.line[word])]

    def of_lines(self, name: str) -> NDArray[Any]:
        """Return, for each word, a field of its line."""
        return np.array([getattr(line, name) for line in self.lines])[self.line]

    def evidence(self, words: Numbers) -> Evidence:
        """Pool the letters of some words, which are in one alphabet."""
        alphabet, chosen = self.line_of(words[0]).alphabet, np.zeros(len(self), bool)
        chosen[words] = True
        rows = np.flatnonzero(chosen[self.sights.words])
        kinds, count = self.sights.kinds[rows], len(alphabet.letters)
        glyphs = np.zeros((count, self.sights.glyphs.shape[1]), np.float32)
        starts = np.flatnonzero(changes(kinds))
        glyphs[kinds[starts]] = np.add.reduceat(self.sights.glyphs[rows], starts)
        counts = np.bincount(kinds, self.sights.counts[rows], count).astype(np.float32)
        return Evidence(alphabet, counts, glyphs, self.style[words].sum(0))


def find_words(stretches: Sequence[tuple[int, Stretch]]) -> Words:
    """Make the record of some stretches in one alphabet, each with the number of its source."""
    alphabet = stretches[0][1].columns.alphabet
    *arrays, colors, grounds, solidity = map(
        np.concatenate, zip(*(_per_column(stretch) for _, stretch in stretches), strict=True)
    )
    characters, glyphs, style, letters, facts, levels, places = arrays
    samples, found = Samples(colors, grounds, solidity), find_characters(characters)
    line = np.repeat(np.arange(len(stretches)), [len(s.columns.glyphs) for _, s in stretches])
    inked = levels.reshape(-1, COLUMN_WIDTH)
    column_levels = cv2.reduce(inked, 1, cv2.REDUCE_AVG)[:, 0]

    firsts = word_starts(found, alphabet, line)
    spaced = firsts.copy()
    firsts[color_steps(samples, firsts.cumsum() - 1, column_levels)] = True
    word, starts = firsts.cumsum() - 1, np.flatnonzero(firsts)

    weights = letters + column_levels / np.float32(2550) + np.float32(1e-6)
    means = (
        np.add.reduceat(facts * weights[:, None], starts)
        / np.add.reduceat(weights, starts)[:, None]
    )
    em = np.exp(means[:, 0])
    shares = characters[:, : len(alphabet.letters)]
    holding = np.flatnonzero(letters > FAINTEST_SHARE)
    surest = surely(shares[holding], alphabet)
    capitals = np.array(
        [s.line.capitals is not None and not s.line.capitals[1] for _, s in stretches]
    )
    papers = np.array([_paper(stretch.line) for _, stretch in stretches])
    return Words(
        [_text_line(*pair) for pair in stretches],
        _sights(shares[holding], glyphs[holding], word[holding]),
        line[starts],
        _texts(found, alphabet, word, capitals[line]),
        spaced[starts],
        _extents(levels, places, starts),
        np.add.reduceat(letters, starts),
        np.bincount(word[holding], surest, len(starts)),
        em,
        means[:, 1],
        means[:, 2:],
        *word_colors(samples, word, em, papers[line[starts]]),
        np.add.reduceat(style * letters[:, None], starts),
    )


def word_starts(found: Characters, alphabet: Alphabet, line: Numbers) -> NDArray[np.bool_]:
    """Tell for each column whether it starts a `line`, or is a space between two of its words."""
    firsts, is_space = changes(line), found.kinds == alphabet.characters.index(" ")
    least = SURE_SPACE * (alphabet.script == LATIN.script)  # The second encoder is never so sure.
    spaces, others = found.places[is_space & (found.chances > least)], found.places[~is_space]
    following = others.searchsorted(spaces)
    inner = (following > 0) & (following < len(others)) & changes(following)
    spaces, following = spaces[inner], following[inner]
    firsts[spaces[line[others[following - 1]] == line[others[following]]]] = True
    return firsts


def spelled(kinds: Numbers, words: Numbers, count: int, alphabet: Alphabet) -> list[str]:
    """Return the text of each of `count` words, given each character's class and word."""
    codes = np.full(len(kinds) + count - 1, ord("\n"), "<u4")
    codes[np.arange(len(kinds)) + words] = np.array(list(alphabet.characters)).view("u4")[kinds]
    text = codes.tobytes().decode("utf-32-le")
    for pattern, letter in LOOKALIKES if alphabet.script == LATIN.script else ():
        text = pattern.sub(letter, text)
    return text.split("\n")


def _per_column(stretch: Stretch) -> tuple[NDArray[Any], ...]:
    """Return what `find_words` needs of each column of a stretch, or of each x."""
    line, start, columns, _ = stretch
    own, frame, width = np.s_[start : start + len(columns.glyphs)], line.frame, len(line.levels)
    xs = np.arange(COLUMN_WIDTH * own.start, COLUMN_WIDTH * own.stop)
    sizes = columns.geometry[:, 0] + np.float32(np.log(frame.height))
    if cells := line.way.cells:
        sizes = np.minimum(sizes, np.log(cells[1] - cells[0]))
    facts = np.column_stack([sizes, line.columns.geometry[own, 3], line.marks[own]])
    if line.capitals and columns.alphabet.script == LATIN.script:
        height, small = line.capitals
        facts[:, 0] += (
            np.log(height / CAPITAL_HEIGHT ** (not small)) - line.columns.geometry[own, 1]
        )
        facts[:, 2 + Mark.SMALL_CAPS] = 1 if small else -1
    edges = np.column_stack([xs, xs + 1]) * (frame.width / width)
    places = frame.width - edges if line.way.mirrored else edges
    outputs = columns.characters, columns.glyphs, columns.style, columns.letters
    return (
        *outputs,
        facts,
        line.levels[xs] * (line.writing[xs // COLUMN_WIDTH] > 0.5),
        places,
        *(part[own] for part in sample_colors(line)),
    )


def _paper(line: Reading) -> Floats:
    """Return the color of a line's ground, or NaN if it is not one even color."""
    rim = np.concatenate([line.crop[0, ::4], line.crop[-1, ::4]]).reshape(-1, line.crop[0, 0].size)
    low, middle, high = np.sort(rim, axis=0)[[len(rim) // 5, len(rim) // 2, -1 - len(rim) // 5]]
    return np.ones(3) * (middle if (high - low).max() < EVEN else np.nan)


def _text_line(source: int, stretch: Stretch) -> TextLine:
    line, start, columns, script = stretch
    fill = line.fill[:, COLUMN_WIDTH * start : COLUMN_WIDTH * (start + len(columns.glyphs))]
    top, bottom = line.extent(fill)
    return TextLine(
        source,
        line.frame,
        line.way,
        line.is_plain,
        line.angle,
        top,
        bottom,
        script,
        columns.alphabet,
    )


def _texts(
    found: Characters, alphabet: Alphabet, word: Numbers, capitals: NDArray[np.bool_]
) -> NDArray[np.object_]:
    """Spell the words, given each column's word and whether its line is in capitals."""
    kinds = found.kinds.copy()
    raised = np.flatnonzero(
        capitals[found.places] & np.isin(kinds, alphabet.is_lowercase.nonzero())
    )
    kinds[raised] = alphabet.other_case[kinds[raised]]
    shown = found.kinds != alphabet.characters.index(" ")
    texts = spelled(kinds[shown], word[found.places[shown]], word[-1] + 1, alphabet)
    return np.array(texts, object)


def _extents(levels: Floats, places: Floats, starts: Numbers) -> Floats:
    """Return where each word's ink starts and ends, given the fill and the place of each x."""
    starts = starts * COLUMN_WIDTH
    widths = np.diff(starts, append=len(levels))
    least = np.minimum(np.maximum.reduceat(levels, starts) // 2, INK_LEVEL)
    inked = np.flatnonzero(levels >= np.repeat(least, widths))
    first, last = inked[inked.searchsorted(starts)], inked[inked.searchsorted(starts + widths) - 1]
    return np.sort(np.column_stack([places[first, 0], places[last, 1]]), axis=1)


def _sights(shares: Floats, glyphs: Floats, word: Numbers) -> Sights:
    """Sum the descriptors of (columns, letters) shares, for each letter of each word."""
    kinds, columns = np.nonzero(shares.T > FAINTEST_SHARE)
    counts, starts = shares[columns, kinds], np.flatnonzero(changes(kinds, word[columns]))
    sums = (np.add.reduceat(part, starts) for part in (counts, glyphs[columns] * counts[:, None]))
    return Sights(kinds[starts], word[columns[starts]], *sums)
