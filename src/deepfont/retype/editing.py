"""Changing the words of fitted runs, while each line keeps its alignment."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from deepfont.errors import DataError
from deepfont.fonts.faces import did_you_mean, name_key
from deepfont.io.pixels import Pixels
from deepfont.retype.lettering import FIRST_CJK, SPACE, Lettering, plainest, tidied
from deepfont.retype.runs import Run, follows
from deepfont.retype.strips import extent, heading, outline_of

LEFT, CENTER, RIGHT = 0.0, 0.5, 1.0  # This share of a line's width lies before its anchor.
PICTURE_MARGIN = 0.02  # A longer line keeps this share of the picture clear at its edge.
FLUSH = 0.12  # Two lines are aligned if their edges or middles are within this many ems.
OTHER_GROUND = 40  # A step of this much in a channel is the edge of a button or a panel.


def replacements(runs: Sequence[Run], pairs: Iterable[tuple[str, str]]) -> dict[int, str]:
    """Return, by their numbers, the new texts of the runs that have any of the old words.

    Raises DataError for words that are in no line, or in a run that stays as pixels.
    """
    lines = lines_of(runs)
    texts = [_joined([runs[number] for number in line]) for line in lines]
    edits: list[list[tuple[int, int, str]]] = [[] for _ in lines]
    for old, new in pairs:
        if not (old := tidied(old)):
            raise DataError("the words to replace are empty")
        # Case, accents and the kind of quote or dash count only if the words are found as typed.
        found = _spans(old, [t for t, _ in texts]) or _spans(
            plainest(old), [plainest(t) for t, _ in texts]
        )
        if not found:
            near = {name_key(w): w for text, _ in texts for w in (text, *text.split())}
            raise DataError(f"{old!r} is not in the picture{did_you_mean(old, near)}")
        for at, start, end in found:
            if any(start < last and first < end for first, last, _ in edits[at]):
                raise DataError(f"{old!r} is also part of other words to replace")
            edits[at].append((start, end, tidied(new)))
    changed = {}
    for line, (text, owners), own in zip(lines, texts, edits, strict=True):
        letters = list(zip(text, owners, strict=True))
        for start, end, new in sorted(own, reverse=True):
            letters[start:end] = _shared(letters[start:end], new)
        for place, number in enumerate(line):
            words = tidied("".join(letter for letter, owner in letters if owner == place))
            if words != tidied(runs[number].text):
                changed[number] = words
    return changed


def with_texts(runs: Sequence[Run], texts: Mapping[int, str], pixels: Pixels) -> list[Run]:
    """Give some runs new texts. The other runs of their lines move to make room."""
    if unknown := [number for number in texts if not 0 <= number < len(runs)]:
        raise DataError(f"there is no run {unknown[0]}; the picture has {len(runs)}")
    texts = {n: text for n, text in texts.items() if tidied(text) != runs[n].text}
    for run in (runs[number] for number in texts):
        if not run.live:
            raise DataError(f"cannot change {run.text!r}: {run.problem}")
    edited, lines = list(runs), lines_of(runs)
    for line in lines:
        for is_live, group in groupby(line, lambda number: bool(runs[number].live)):
            if is_live and texts.keys() & (movable := list(group)):
                # A run that stays as pixels cannot move, so its neighbors keep away from it.
                if movable == line:
                    others = [[runs[n] for n in other] for other in lines if other != line]
                    anchor = _alignment([runs[n] for n in line], others, pixels)
                else:
                    anchor = LEFT if movable[0] != line[0] else RIGHT
                own = [(runs[n], texts.get(n)) for n in movable]
                for number, run in zip(movable, _reset(own, anchor, pixels.shape), strict=True):
                    edited[number] = run
    return edited


def lines_of(runs: Sequence[Run]) -> list[list[int]]:
    """Group the numbers of the runs that follow each other closely on one line."""
    lines: list[list[int]] = []
    for number in sorted(range(len(runs)), key=lambda n: (runs[n].line.row, runs[n].line.place)):
        if lines and follows(runs[lines[-1][-1]].line, runs[number].line):
            lines[-1].append(number)
        else:
            lines.append([number])
    return lines


def _direction(run: Run) -> complex:
    return heading((run.live or run.line).angle)


def _em(run: Run) -> float:
    return run.line.size_px or 1


def _corners(*runs: Run) -> list[complex]:
    outlines = (run.live.corners if run.live and run.text else outline_of(run.line) for run in runs)
    return [point for outline in outlines for point in outline]


def _gap(first: Run, second: Run) -> float:
    """Return how many ems lie between two runs of one row."""
    (_, end), (start, _) = (extent(_corners(run), _direction(first)) for run in (first, second))
    return (start - end).real / _em(first)


def _joined(runs: list[Run]) -> tuple[str, list[int]]:
    """Return a line's text, and for each character the place of its run in the line."""
    gaps = [0.0, *map(_gap, runs, runs[1:])]
    parts = [" " * (gap > 0.7 * SPACE) + run.text for gap, run in zip(gaps, runs, strict=True)]
    return "".join(parts), [place for place, part in enumerate(parts) for _ in part]


def _spans(words: str, texts: list[str]) -> list[tuple[int, int, int]]:
    """Find whole words: the number of the text, their start and their end. CJK has no spaces."""
    starts, ends = (c.isalnum() and c < FIRST_CJK for c in (words[0], words[-1]))
    letter = f"[^\\W{FIRST_CJK}-\U0003ffff]"
    pattern = re.compile(f"(?<!{letter})" * starts + re.escape(words) + f"(?!{letter})" * ends)
    return [
        (at, *found.span()) for at, text in enumerate(texts) for found in pattern.finditer(text)
    ]


def _shared(old: list[tuple[str, int]], new: str) -> list[tuple[str, int]]:
    """Give each new word to the run of the old word in its place, and so that run's style."""
    words = [list(word) for is_space, word in groupby(old, lambda c: c[0] == " ") if not is_space]
    letters = []
    for number, word in enumerate(new.split()):
        owners = [owner for _, owner in words[min(number, len(words) - 1)]]
        letters += [(" ", owners[0])] * (number > 0)
        letters += [(c, owners[min(at, len(owners) - 1)]) for at, c in enumerate(word)]
    return letters


def _alignment(line: list[Run], others: list[list[Run]], pixels: Pixels) -> float:
    """Tell how a line is aligned: as the nearest line that shows it, or else by its margins."""
    direction, em = _direction(line[0]), _em(line[0])
    first, last = extent(_corners(*line), direction)
    parallel = [o for o in others if abs(_direction(o[0]) - direction) < 0.03]
    extents = [(*extent(_corners(*other), direction), _em(other[0])) for other in parallel]
    for start, end, other_em in sorted(
        extents, key=lambda e: abs((e[0] + e[1] - first - last).imag)
    ):
        offsets = {
            anchor: abs(((start - first) * (1 - anchor) + (end - last) * anchor).real)
            for anchor in (LEFT, CENTER, RIGHT)
        }
        best, worst = min(offsets, key=offsets.__getitem__), max(offsets.values())
        if offsets[best] < FLUSH * max(em, other_em) < worst / 2:
            return best
    middle = (first + last).imag / 2
    before = _margin(pixels, complex(first.real - 0.15 * em, middle) * direction, -direction)
    after = _margin(pixels, complex(last.real + 0.15 * em, middle) * direction, direction)
    if abs(before - after) < 0.3 * em + 0.03 * (before + after):
        return CENTER
    height, width = pixels.shape[:2]
    off_center = ((first + last) / 2 - complex(width, height) / 2 / direction).real
    if abs(off_center) < 0.15 * em + 0.005 * width:
        return CENTER
    return RIGHT if off_center > 0 and after < before / 4 else LEFT


def _margin(pixels: Pixels, start: complex, direction: complex) -> int:
    """Count the pixels from a point to the next sharp edge, or to the end of the picture."""
    height, width = pixels.shape[:2]
    path = start + direction * np.arange(height + width)
    inside = (path.real >= 0) & (path.real < width) & (path.imag >= 0) & (path.imag < height)
    path = path[: inside.argmin()]
    colors = pixels[path.imag.astype(int), path.real.astype(int)].astype(int)
    edges = np.flatnonzero(np.abs(colors[2:] - colors[:-2]).max(axis=1) > OTHER_GROUND)
    return int(edges[0]) if len(edges) else len(path)


def _reset(line: list[tuple[Run, str | None]], anchor: float, shape: tuple[int, ...]) -> list[Run]:
    """Set a line's runs, each with its new text if it has one, around the line's anchor."""
    olds = [run.lettering for run, _ in line if run.lettering]
    direction, shift, news = olds[0].direction, 0.0, list[Lettering]()
    for old, (_, text) in zip(olds, line, strict=True):
        new = old if text is None else old.with_text(text)
        news.append(replace(new, origin=new.origin + shift * direction))
        shift = ((news[-1].end - old.end) / direction).real
    news = [replace(new, origin=new.origin - anchor * shift * direction) for new in news]
    before = [corner for old in olds for corner in old.corners]
    first, last = (corner.real for corner in extent(before, direction))
    pivot = complex(first + anchor * (last - first), (olds[0].origin / direction).imag) * direction
    scale = _room(pivot, before, [c for new in news if new.text for c in new.corners], shape)
    shrunk = f"at {scale:.0%} of its size, to stay in the picture" * (scale < 1)
    runs = []
    for (run, text), old, new in zip(line, olds, news, strict=True):
        new = replace(new, origin=pivot + (new.origin - pivot) * scale, size=new.size * scale)
        is_still = text is None and abs(new.origin - old.origin) < 0.25 and scale == 1
        note = ", ".join(filter(None, [run.note, shrunk]))
        runs.append(run if is_still else replace(run, lettering=new, note=note, changed=True))
    return runs


def _room(pivot: complex, old: list[complex], new: list[complex], shape: tuple[int, ...]) -> float:
    """Return the scale about a pivot, at most 1, at which a line's ends stay in the picture."""
    scales, length = [1.0], max((abs(point - pivot) for point in new), default=0)
    for side, edge in ((-1, 0), (1, shape[1]), (-1j, 0), (1j, shape[0])):
        limit = max(edge - PICTURE_MARGIN * min(shape[:2]), *((p / side).real for p in old))
        room = limit - (pivot / side).real
        reach = max((((point - pivot) / side).real for point in new), default=0)
        if reach > max(room + 1, length / 2) and room > 0:
            scales.append(room / reach)
    return min(scales)
