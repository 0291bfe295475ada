"""From a page's ranked runs to its fonts, as the result gives them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from deepfont.engine.matching.calibration import softmax
from deepfont.engine.matching.grouping import Group, group_runs
from deepfont.engine.matching.matcher import Matcher, Ranked
from deepfont.engine.matching.naming import Namer
from deepfont.engine.matching.page_priors import in_company
from deepfont.engine.reading.looks import looks
from deepfont.engine.reading.runs import Run
from deepfont.engine.reading.segmentation import alike
from deepfont.engine.sizing import line_sizes
from deepfont.io.frames import bounds
from deepfont.io.pages import Page
from deepfont.results import Font, Line, Word

UNNAMED = 1e-6  # The probability that is left for the lookalikes of text in an unknown script.


class _Part(NamedTuple):
    """A run whose words agree in everything."""

    run: Run
    font: int
    underline: bool
    strikethrough: bool


def assemble(
    matcher: Matcher, namer: Namer, page: Page, runs: list[Ranked], top: int
) -> list[Font]:
    """Group the runs by face, and describe each group as a font with `top` matches."""
    groups = in_company(matcher, group_runs(matcher, runs))
    named = [_name(matcher, namer, group, top) for group in groups]
    parts = sorted(_parts(groups), key=lambda part: part.run.position)
    sizes = line_sizes(
        [(group.runs, scale) for group, (_, scale) in zip(groups, named, strict=True)]
    )
    lines, places = defaultdict[int, list[Line]](list), Counter[int]()
    for part in parts:
        row = part.run.line.row
        lines[part.font].append(_line(page, part, places[row], sizes[part.run.line]))
        places[row] += 1
    return [replace(font, lines=tuple(lines[number])) for number, (font, _) in enumerate(named)]


def _name(matcher: Matcher, namer: Namer, group: Group, top: int) -> tuple[Font, float]:
    """Return a group's font, as yet without lines, and what corrects sizes for its face."""
    ranking, evidence = group.ranking, group.ranking.evidence
    known = matcher.known(ranking) if group.runs[0].can_be_named else UNNAMED
    naming = namer.name(softmax(ranking.log_odds) * known, ranking.scores.similarity, evidence, top)
    font = Font(naming.verdict, naming.matches, (), alternatives=naming.alternatives)
    return font, matcher.search(evidence.alphabet.script).em_scale(naming.face)


def _parts(groups: list[Group]) -> Iterator[_Part]:
    """Join a group's runs that follow each other, and part them where their looks change."""
    looks_of = cache(looks)
    for number, group in enumerate(groups):
        joined = group.runs[:1]
        for run in group.runs[1:]:
            last = joined[-1]
            if run.line is last.line and run.words[0].start == last.words[-1].end:
                longer = max(last, run, key=lambda part: part.length)
                joined[-1] = replace(longer, words=last.words + run.words)
            else:
                joined.append(run)
        for run in joined:
            seen = {word: looks_of(run.line)[run.line.word_at(word)] for word in run.words}
            for words in alike(run.words, seen.values()):
                yield _Part(replace(run, words=words), number, *seen[words[0]][1:])


def _line(page: Page, part: _Part, place: int, size: float) -> Line:
    """Describe a run in the page's pixels."""
    run, line, shape = part.run, part.run.line, page.pixels.shape
    legible = run.words if run.can_be_named and line.columns.alphabet.spells else ()
    words = tuple(Word(bounds(line.outline(word, word), shape), word.text) for word in legible)
    outline = line.outline(run.words[0], run.words[-1])
    return Line(
        box=bounds(outline, shape),
        angle=round(line.angle, 1) + 0.0,
        size_px=round(size, 1),
        color=run.color,
        script=run.script,
        size_pt=page.in_points(size),
        text=" ".join(word.text for word in words),
        row=line.row,
        words=words,
        place=place,
        underline=part.underline,
        strikethrough=part.strikethrough,
        polygon=tuple((round(x), round(y)) for x, y in outline),
    )
