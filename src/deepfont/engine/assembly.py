"""From a page's words and their groups to its fonts."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from deepfont.engine.matching.calibration import softmax
from deepfont.engine.matching.grouping import Group
from deepfont.engine.matching.matcher import Matcher
from deepfont.engine.matching.naming import Namer, restyled
from deepfont.engine.model.encoder import Mark
from deepfont.engine.reading.boxes import Shown
from deepfont.engine.reading.segmentation import Numbers
from deepfont.engine.reading.words import Words
from deepfont.engine.runs import cut_runs
from deepfont.io.pages import Page
from deepfont.results import Font, Line

UNNAMED = 1e-6  # The probability that is left for the lookalikes of text in an unknown script.
BOLD = 700


def assemble(
    matcher: Matcher,
    namer: Namer,
    page: Page,
    words: Words,
    groups: list[Group],
    shown: Shown,
    top: int,
) -> list[Font]:
    """Name each group that has words to show, with `top` matches, and give it its runs."""
    fonts, font_of, ems = list[Font](), np.full(len(words), -1), words.em.copy()
    is_shown = np.bincount(shown.words, minlength=len(words)) > 0
    for group in groups:
        if group.script == matcher.model.alphabet.script:
            ems[group.words] *= matcher.search().em_scale(group.ranking.face)
        if not is_shown[group.words].any():
            continue
        font = _named(matcher, namer, words, group, top)
        fakes = _fakes(matcher, words, group, font)
        for fake in np.unique(fakes).tolist():
            font_of[group.words[fakes == fake]] = len(fonts)
            matches = (restyled(m, BOLD if fake & 1 else None, fake > 1) for m in font.matches)
            fonts.append(replace(font, matches=tuple(matches)))
    lines = defaultdict[int, list[Line]](list)
    for number, line in cut_runs(page, words, shown.only(font_of[shown.words] >= 0), font_of, ems):
        lines[number].append(line)
    return [replace(fonts[number], lines=tuple(lines[number])) for number in sorted(lines)]


def _named(matcher: Matcher, namer: Namer, words: Words, group: Group, top: int) -> Font:
    """Return a group's font, as yet without lines."""
    ranking = group.ranking
    chances = softmax(ranking.log_odds) * (
        matcher.known(ranking) if group.can_be_named else UNNAMED
    )
    verdict, matches, others, _ = namer.name(
        chances, ranking.scores.similarity, ranking.evidence, top
    )
    if verdict == "confident" and words.line_of(group.words[0]).way.mirrored:
        verdict = "likely"
    return Font(verdict, matches, (), alternatives=others)


def _fakes(matcher: Matcher, words: Words, group: Group, font: Font) -> Numbers:
    """Return for each word of a group 1 if its bold is faked, plus 2 if its italic is."""
    limits, best, own = matcher.thresholds(), font.matches[0], group.words
    odds, leans = words.marks[own, Mark.EMBOLDENED], words.lean[own]
    # A face that is heavy or leans by design is so in all its words. A short word says less.
    least = max(limits.faked_bold, np.median(odds) - limits.faked_bold)
    bold = odds > np.minimum(least + 8 / (words.letters[own] ** 2 + 1), 0)
    bold &= (best.weight or 0) < 600
    level = np.array([not (line.frame.tilt or line.frame.curvature) for line in words.lines])[
        words.line[own]
    ]
    leaning = (leans > limits.faked_lean) & (np.median(leans) < limits.faked_lean / 2) & level
    enough = words.letters[own] > 2.5
    return np.asarray(
        (bold & enough) + 2 * ((leaning & enough | group.slanted) & (not best.italic))
    )
