"""From a page's ranked runs to its fonts, as the result gives them."""

from collections import Counter
from dataclasses import replace

from deepfont.imaging.frames import bounds
from deepfont.io.pages import Page
from deepfont.matching.calibration import softmax, verdict
from deepfont.matching.designs import Designs
from deepfont.matching.grouping import group_runs
from deepfont.matching.matcher import Matcher, Ranked
from deepfont.reading.runs import Run
from deepfont.results import Font, Line, Word

UNNAMED = 1e-6  # The probability that is left for the lookalikes of text in another script.


def assemble(
    matcher: Matcher, designs: Designs, page: Page, runs: list[Ranked], top: int
) -> list[Font]:
    """Group the runs by face, and describe each group as a font with `top` matches."""
    groups = [(_join_neighbors(members), ranking) for members, ranking in group_runs(matcher, runs)]
    places = _places([run for members, _ in groups for run in members])
    fonts = []
    for members, ranking in groups:
        known = matcher.known(ranking) if members[0].can_be_named else UNNAMED
        probabilities = softmax(ranking.log_odds) * known
        matches = designs.rank(probabilities, top, capitals=ranking.evidence.all_capitals)
        (best, face), offered = matches[0], designs.offered_share(probabilities)
        em_scale = matcher.catalog.description(face).em_scale
        fonts.append(
            Font(
                verdict(best.probability, offered, ranking.evidence.shows_its_script),
                tuple(match for match, _ in matches),
                tuple(_line(page, run, places[run], em_scale) for run in members),
            )
        )
    return fonts


def _join_neighbors(runs: list[Run]) -> list[Run]:
    """Make one run of those that follow each other in a line."""
    joined = runs[:1]
    for run in runs[1:]:
        last = joined[-1]
        if run.line is last.line and run.words[0].start == last.words[-1].end:
            longer = max(last, run, key=lambda part: part.length)
            joined[-1] = replace(longer, words=last.words + run.words)
        else:
            joined.append(run)
    return joined


def _places(runs: list[Run]) -> dict[Run, int]:
    """Number the runs within each row."""
    counts, places = Counter[int](), {}
    for run in sorted(runs, key=lambda run: run.words[0].start):
        places[run] = counts[run.line.row]
        counts[run.line.row] += 1
    return places


def _line(page: Page, run: Run, place: int, em_scale: float) -> Line:
    """Describe a run in the page's pixels. `em_scale` corrects its size for its face."""
    line, shape, size = run.line, page.pixels.shape, run.em * em_scale
    legible = run.words if run.can_be_named else ()
    words = tuple(Word(bounds(line.corners(word, word), shape), word.text) for word in legible)
    outline = line.corners(run.words[0], run.words[-1])
    return Line(
        box=bounds(outline, shape),
        angle=round(line.angle, 1) + 0.0,
        size_px=round(size, 1),
        color=run.color,
        script=run.script,
        size_pt=page.in_points(size),
        text=" ".join(word.text for word in words),
        row=line.row,
        place=place,
        words=words,
        polygon=tuple((round(x), round(y)) for x, y in outline),
    )
