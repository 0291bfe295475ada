"""Retyping with the faces and the words that a user chose on the page."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import cv2
import numpy as np

from deepfont.errors import DataError
from deepfont.fonts.faces import Face
from deepfont.io.pixels import Pixels
from deepfont.results import Alternative, Font, Line, Result
from deepfont.retype.painting import Patch
from deepfont.retype.retyping import Picture, Retyping
from deepfont.retype.runs import Candidate, Run, candidates_for, fit_run, follows
from deepfont.retype.strips import bounds, grown
from deepfont.web.library import Library
from deepfont.web.routing import data_url
from deepfont.web.schemas import Choice, Overlay


class _Layer(Picture):
    """A picture whose PNGs are transparent away from what has changed, and so are small."""

    def png(self, stored: Pixels) -> bytes:
        # Without a margin, the old letters' edges would show when a browser shrinks the layer.
        reach = 9 + max(stored.shape) // 100
        changed = cv2.transform(cv2.absdiff(stored, self.pixels), np.ones((1, 3)))
        shown = cv2.dilate(changed, np.ones((reach, reach), np.uint8))
        return super().png(cv2.copyTo(cv2.cvtColor(stored, cv2.COLOR_RGB2RGBA), shown))


def fit_choices(
    result: Result,
    library: Library,
    choices: Sequence[Choice],
    fit_rest: Callable[[Result], Retyping],
) -> Retyping:
    """Set the chosen runs in their faces and words, and leave the others to `fit_rest`."""
    chosen = {line: (font, choice) for choice in choices for font, line in [_find(result, choice)]}
    rest = fit_rest(_only(result, lambda line: line not in chosen))
    runs = list(rest.runs)
    for line, (font, choice) in chosen.items():
        candidates, pixels = _candidates(font, choice, library), rest.picture.pixels
        run = fit_run(pixels, line, candidates, library.font_files())
        if not run.lettering:
            raise DataError(run.problem.partition(";")[0])  # The rest is advice for the command.
        if run.problem:  # The user asked for this face, and can see how badly it fits.
            run = replace(run, problem="", note=run.problem, patch=_whole_outline(line, pixels))
        runs.append(replace(run, line=line, changed=True))
    runs.sort(key=lambda run: (run.line.row, run.line.place))
    texts = {n: chosen[run.line][1].text for n, run in enumerate(runs) if run.line in chosen}
    changed = {number: text for number, text in texts.items() if text is not None}
    return replace(rest, runs=tuple(runs)).with_texts(changed)


def overlay_of(
    picture: Picture, result: Result, library: Library, choices: Sequence[Choice]
) -> Overlay:
    """Draw the chosen runs. Of the others, only those that new words may move are fitted."""
    edited = [_find(result, choice)[1] for choice in choices if choice.text is not None]
    layer = _Layer(picture.page, picture.pixels, picture.pixels)

    def may_move(line: Line) -> bool:
        return any(n.row == line.row or follows(n, line) or follows(line, n) for n in edited)

    def fit_near(rest: Result) -> Retyping:
        near = Retyping.fit(layer, _only(rest, may_move), library.font_files())
        far = (line for font in rest.fonts for line in font.lines if not may_move(line))
        return replace(near, runs=(*near.runs, *(Run(line, problem="unfitted") for line in far)))

    retyping, last = fit_choices(result, library, choices, fit_near), _find(result, choices[-1])[1]
    run = next(run for run in retyping.runs if run.line == last)
    erased = tuple(replace(r, lettering=None) if r is run else r for r in retyping.runs)
    own = run.lettering
    assert own
    return Overlay(
        image=data_url(retyping.png()),
        ground=data_url(replace(retyping, runs=erased).png()),
        face=Alternative(*own.font.face),
        text=own.text,
        origin=(own.origin.real, own.origin.imag),
        angle=own.angle,
        css=own.css,
        overlap=run.overlap,
        note=run.note,
    )


def _find(result: Result, choice: Choice) -> tuple[Font, Line]:
    """Return the run whose box is nearest to the choice's, if it is near."""

    def distance(pair: tuple[Font, Line]) -> float:
        return max(abs(a - b) for a, b in zip(pair[1].box, choice.box, strict=True))

    pairs = [(font, line) for font in result.fonts for line in font.lines]
    nearest = min(pairs, key=distance, default=None)
    if not nearest or distance(nearest) > (nearest[1].size_px or 0) / 2:
        raise DataError(f"no run of text has the box {','.join(map(str, choice.box))}")
    return nearest


def _only(result: Result, keeps: Callable[[Line], bool]) -> Result:
    fonts = (replace(font, lines=tuple(filter(keeps, font.lines))) for font in result.fonts)
    return replace(result, fonts=tuple(font for font in fonts if font.lines))


def _candidates(font: Font, choice: Choice, library: Library) -> list[Candidate]:
    best = font.matches[0]
    if choice.face in (None, Face(best.family, best.style).name):
        return candidates_for(font)
    face = library.face(choice.face or "")
    free = library.family(face).free_alternatives
    others = (Candidate(face._replace(family=name), f"in place of {face.family}") for name in free)
    return [Candidate(face), *others]


def _whole_outline(line: Line, pixels: Pixels) -> Patch:
    """Cover all of a run. A face that fits badly does not tell which pixels are its letters."""
    em = line.size_px or 1
    left, top, right, bottom = box = bounds([complex(*p) for p in line.polygon], pixels.shape, em)
    outline = np.array(line.polygon, np.int32) - (left, top)
    mask = cv2.fillPoly(np.zeros((bottom - top, right - left), np.uint8), [outline], (1,))
    return Patch(box, grown(mask > 0, 2 + em / 10), em)
