"""Reading a few words of a doubtful font again: with a better encoder, and without their slant."""

from dataclasses import replace

import numpy as np

from deepfont.engine.catalog.store import MAIN
from deepfont.engine.matching.calibration import softmax
from deepfont.engine.matching.grouping import Group
from deepfont.engine.matching.matcher import Matcher, Ranking
from deepfont.engine.reading.evidence import Evidence
from deepfont.engine.reading.reader import Reader
from deepfont.engine.reading.segmentation import changes
from deepfont.engine.reading.words import Words

SURE = 0.92  # A font whose best family has this probability is not read again.
ENOUGH_LETTERS, MOST_RUNS = 48, 4
FIRST_COUNT = 0.3  # The first look then counts as at most this many of each letter.
WORSE = 0.02
UPRIGHT_HANDICAP = 1.15  # Text that was made upright must be this many times nearer to a face.


def look_again(reader: Reader, matcher: Matcher, words: Words, group: Group) -> Group:
    """Return a group as it is, or with a ranking by better evidence."""
    if group.script != MAIN or _is_sure(matcher, ranking := group.ranking):
        return group
    line = words.line_of(group.words[0])
    if reader.model.has_readers and (line.plain or not line.way.closely):
        first = ranking.evidence if line.way.closely else ranking.evidence.at_most(FIRST_COUNT)
        second = matcher.rank(_read(reader, words, group, 0) + first)
        # Only the full encoder sees through hollow letters, which look plain.
        ranking = (
            ranking if line.way.closely and second.closeness < ranking.closeness - WORSE else second
        )
    lean = float(np.average(words.lean[group.words], weights=words.letters[group.words] + 1e-6))
    faked = matcher.thresholds().faked_lean
    if abs(lean) > faked / 2 and not _is_sure(matcher, ranking):
        upright = matcher.rank(_read(reader, words, group, lean))
        if UPRIGHT_HANDICAP * (1 - upright.closeness) < 1 - ranking.closeness:
            return replace(group, ranking=upright, slanted=line.frame.tilt < 1 and lean > faked)
    return replace(group, ranking=ranking)


def _is_sure(matcher: Matcher, ranking: Ranking) -> bool:
    families = np.bincount(matcher.family_numbers, softmax(ranking.log_odds))
    return bool(families.max() > SURE and families.max() * matcher.known(ranking) > SURE)


def _read(reader: Reader, words: Words, group: Group, lean: float) -> Evidence:
    """Read a group's longest runs, each in a tight frame of its own."""
    members = group.words
    starts = np.flatnonzero(changes(words.line[members], members - np.arange(len(members))))
    runs = sorted(np.split(members, starts[1:]), key=lambda run: -words.letters[run].sum())
    seen: list[Evidence] = []
    for run in runs[:MOST_RUNS]:
        if (wanted := ENOUGH_LETTERS - sum(evidence.letters for evidence in seen)) <= 0:
            break
        run = run[: words.letters[run].cumsum().searchsorted(wanted) + 1]
        line, extents = words.line_of(run[0]), words.extent[run]
        edges, margin = np.full((3, 2), (line.top, line.bottom)).T, line.frame.height / 6
        frame = line.frame.within(extents.min() - margin, extents.max() + margin, *edges)
        seen.append(
            Evidence.of(reader.best_columns(frame, line.way._replace(lean=lean), plain=line.plain))
        )
    return sum(seen[1:], seen[0])
