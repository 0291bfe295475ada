"""Retyping with the faces and the words that a user chose on the page."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from deepfont.errors import DataError
from deepfont.fonts.faces import Face
from deepfont.io.pixels import Pixels
from deepfont.results import Alternative, Font, Line, Result
from deepfont.retype.painting import Patch
from deepfont.retype.retyping import Picture, Retyping
from deepfont.retype.runs import Candidate, Run, candidates_for, fit_font, fit_run
from deepfont.retype.strips import bounds, grown
from deepfont.web.library import Library
from deepfont.web.routing import data_url
from deepfont.web.schemas import Choice, Overlay


class _Layer(Picture):
    """A picture whose PNGs are transparent away from what has changed, and so are small."""

    def png(self, stored: Pixels) -> bytes:
        # Without a margin, the old letters' edges would show when a browser shrinks the layer.
        reach = 9 + max(stored.shape) // 100
        changed = cv2.dilate(cv2.absdiff(stored, self.pixels), np.ones((reach, reach), np.uint8))
        shown = changed[..., 0] | changed[..., 1] | changed[..., 2]
        layer = cv2.cvtColor(stored, cv2.COLOR_RGB2RGBA)
        return super().png(cv2.copyTo(layer, shown))


def fit_choices(
    retyping: Retyping, result: Result, library: Library, choices: Sequence[Choice]
) -> Retyping:
    """Set the chosen runs in their faces and words, even where a face fits badly."""
    runs, texts, pixels = list(retyping.runs), {}, retyping.picture.pixels
    for choice in choices:
        font, line = _find(result, choice)
        run = fit_run(pixels, line, _candidates(font, choice, library), library.font_files())
        if not run.lettering:
            raise DataError(run.problem.partition(";")[0])  # The rest is advice for the command.
        if run.problem:
            run = replace(run, problem="", note=run.problem, patch=_whole_outline(line, pixels))
        number = _number(runs, line)
        runs[number] = replace(run, changed=True)
        if choice.text is not None:
            texts[number] = choice.text
    return replace(retyping, runs=tuple(runs)).with_texts(texts)


def overlay_of(
    picture: Picture, result: Result, library: Library, choices: Sequence[Choice]
) -> Overlay:
    """Draw the chosen runs. Only they and the rest of their rows, which may move, are fitted."""
    chosen = [_find(result, choice)[1] for choice in choices]
    rows = {line.row for line, c in zip(chosen, choices, strict=True) if c.text is not None}
    runs = []
    for font in result.fonts:
        near = tuple(line for line in font.lines if line.row in rows and line not in chosen)
        runs += [Run(line, problem="it is not fitted") for line in font.lines if line not in near]
        if near:
            part = replace(font, lines=near)
            runs += fit_font(picture.pixels, part, library.font_files(), [""] * len(near))
    layer = _Layer(picture.page, picture.pixels, picture.pixels)
    retyping = fit_choices(Retyping(layer, tuple(runs)), result, library, choices)
    run = retyping.runs[_number(retyping.runs, chosen[-1])]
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


def _number(runs: Sequence[Run], line: Line) -> int:
    return next(number for number, run in enumerate(runs) if run.line.box == line.box)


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
