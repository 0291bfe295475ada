"""Parting a line where its script changes, and reading each part with its script's encoder."""

from collections.abc import Container
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from deepfont.engine.reading.columns import Columns, read_other_scripts
from deepfont.engine.reading.reader import Reader
from deepfont.engine.reading.readings import WRITING, Reading
from deepfont.engine.reading.segmentation import best_path
from deepfont.fonts.alphabets import LATIN, SCRIPTS
from deepfont.io.frames import Frame

FEWEST_LETTERS = 0.6
OTHER_SHARE = 0.2  # With less of a line in other scripts, and less than a word, it is all Latin.
SHORTEST_WORD = 8  # This is in columns.
USUAL_SCRIPT = 1.2  # These are log odds for each column.
SCRIPT_CHANGE = 22.0  # A change of script within a line costs these log odds.


class Stretch(NamedTuple):
    """The part of a line that is in one script."""

    line: Reading
    start: int
    """The line's column at which it starts."""
    columns: Columns
    """Its own columns, in its script's alphabet if a catalog can describe that."""
    script: str


def split_scripts(reader: Reader, line: Reading, named: Container[str]) -> list[Stretch]:
    """Part a line by script, and leave out what is no text. The `named` scripts are read."""
    if line.levels[2::4] @ (line.writing - 0.5) <= 0:
        return []
    foreign = float(line.inked @ (1 - line.scripts[:, 0] / (line.writing + 1e-6)))
    if foreign > min(OTHER_SHARE * line.inked.sum(), SHORTEST_WORD):
        stretches = _by_script(reader, reader.look(_around_ink(line), line.way), named)
    else:
        stretches = [Stretch(line, 0, reader.described(line), LATIN.script)]
    unread = (stretch.columns.alphabet.script != stretch.script for stretch in stretches)
    return [
        s
        for s, kept in zip(stretches, unread, strict=True)
        if kept or s.columns.letters.sum() >= FEWEST_LETTERS
    ]


def _around_ink(line: Reading) -> Frame:
    """Frame a line tightly, as the second encoder needs it."""
    top, bottom = (np.full(3, edge) for edge in line.extent(line.fill))
    return line.frame if line.way.cells else line.frame.within(0, line.frame.width, top, bottom)


def _by_script(reader: Reader, line: Reading, named: Container[str]) -> list[Stretch]:
    """Let both encoders say which script each column is in."""
    odds, latin = np.log(line.scripts[:, :WRITING] + 1e-3), reader.described(line)
    others = read_other_scripts(reader.model, line.ink) if reader.model.other_alphabets else {}
    if others:  # The second encoder knows only its own scripts, so it has no say about the rest.
        known = [SCRIPTS.index(script) for script in (LATIN.script, *others)]
        second = next(iter(others.values())).scripts[:, known]
        odds[:, known] += (second - second.max(1, keepdims=True)).clip(-4) / 2
    # Kindred scripts share many letters, so a word must be clearly unlike the rest of its line.
    odds[:, usual := (line.inked @ odds).argmax()] += USUAL_SCRIPT
    gains = odds * line.inked[:, None]
    gains[[0, -1], usual] += SCRIPT_CHANGE  # Another script costs as much at an end as elsewhere.
    stretches, start = [], 0
    for number, part in groupby(best_path(gains, SCRIPT_CHANGE)):
        script, end = SCRIPTS[number], start + len(list(part))
        columns = latin
        if script in named and script in others:
            columns = replace(others[script], geometry=line.columns.geometry)
        stretches.append(Stretch(line, start, columns.part(start, end), script))
        start = end
    return stretches
