"""Choosing a face for a run, and judging whether it fits well enough to replace the pixels."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from PIL import ImageColor

from deepfont.errors import DataError, FontError
from deepfont.fonts.faces import Face, Family
from deepfont.fonts.families import BUILT_IN
from deepfont.get.offers import offer_for
from deepfont.io.pixels import Pixels
from deepfont.report.names import best_match, embedded_face, face_of
from deepfont.results import Font, Line
from deepfont.retype.effects import measure_effect, strength
from deepfont.retype.fitting import Fit, fit_like, fit_weights, in_picture
from deepfont.retype.font_files import FontFiles
from deepfont.retype.lettering import Lettering
from deepfont.retype.painting import Patch, colored, old_letters
from deepfont.retype.strips import EM, MARGIN, Strip, cut_strip, extent, heading, outline_of

SMALLEST, TALLEST = 7, 2.5  # A run needs this many pixels to the em, and has at most this many ems.
MOST_ERROR, MOST_LOCAL_ERROR = 0.09, 0.23  # See `Fit.rough_errors`.
TIGHTEST = -0.15  # With less letter spacing than this, the letters run into each other.
SMALLEST_STAND_IN = 13  # In smaller text, a misread letter fits as well as the right one.
FAINT_EFFECT, CLEAR_EFFECT = 8, 24  # See `strength`.
WIDEST_GAP = 1.2  # Runs that are more ems apart than this are not one line.
SAME_COLOR = 30  # Two runs' colors are this near in RGB.
LONGEST = 300  # The fit's memory grows with the square of a run's characters.
MOST_FAMILIES = 3  # No more are tried for one run.
SAME_FACE = 0.02  # A face that fits with a smaller error has nearly the picture's own letters.


class Candidate(NamedTuple):
    """A face to try."""

    face: Face
    stands_in: str = ""
    """If it is not the picture's own design, the words that say what it stands in for."""


@dataclass(frozen=True)
class Run:
    """One of the picture's runs, and how it is set again."""

    line: Line
    """The run as it was identified."""
    lettering: Lettering | None = None
    """None if no face could be fitted."""
    overlap: float = 0.0
    """The intersection of the fitted ink and the picture's, over their union."""
    problem: str = ""
    """If the run stays as pixels, the reason."""
    note: str = ""
    """What the user should know about a run that is set again."""
    patch: Patch | None = None
    changed: bool = False

    @property
    def text(self) -> str:
        """Its words, after any correction or change."""
        return (self.live or self.line).text

    @property
    def live(self) -> Lettering | None:
        """Its lettering, unless it stays as pixels."""
        return None if self.problem else self.lettering


def candidates_for(font: Font) -> list[Candidate]:
    """List the faces that may set a font's runs: its own, its twins, and then its alternatives."""
    if not (best := best_match(font)):
        return []
    face = face_of(best)
    named, is_unknown = embedded_face(font), font.verdict == "closest"
    subject = named.family if named else "an unknown font" if is_unknown else face.family
    stand_in = f"in place of {subject.removesuffix(BUILT_IN)}"
    twins = [face._replace(family=twin) for twin in best.same_design]
    others = [Face(a.family, a.style, a.weight, a.italic) for a in font.alternatives]
    if not Family(best.license).is_open:
        others += [*twins, *(face._replace(family=family) for family in best.free_alternatives)]
        twins = []
    is_lookalike = face.family != named.family if named else is_unknown
    return [
        *([Candidate(named)] if named and is_lookalike else []),
        *(Candidate(own, stand_in * is_lookalike) for own in (face, *twins)),
        *(Candidate(other, stand_in) for other in others),
    ]


def follows(first: Line, second: Line) -> bool:
    """Tell whether a run goes on where another one ends, on the same line."""
    direction, em = heading(first.angle), first.size_px or 1
    (start, end), (next_start, next_end) = (
        extent(outline_of(n), direction) for n in (first, second)
    )
    shared = min(end.imag, next_end.imag) - max(start.imag, next_start.imag)
    is_level = shared > 0.5 * min((end - start).imag, (next_end - next_start).imag)
    is_parallel = abs(heading(second.angle) - direction) < 0.05
    return is_level and is_parallel and -0.5 < (next_start - end).real / em < WIDEST_GAP


def fit_font(
    pixels: Pixels, font: Font, files: FontFiles, texts: Sequence[str], *, join: bool = False
) -> list[Run]:
    """Fit a font's runs. Each has its text from `texts`, unless that is empty.

    With `join`, runs that follow each other and look alike become one. If another face stands in
    for the font, all the runs take it as the longest one did.
    """
    given, groups = dict(zip(font.lines, texts, strict=True)), list[list[Line]]()
    for line in sorted(font.lines, key=lambda line: (line.row, line.place)):
        if join and groups and _continues(groups[-1][-1], line):
            groups[-1].append(line)
        else:
            groups.append([line])
    groups.sort(key=lambda group: -sum(len(line.text) for line in group))
    candidates, runs, model = candidates_for(font), list[Run](), None
    for group in groups:  # The parts of a group that does not fit join the end of the list.
        line = _joined(group) if len(group) > 1 else group[0]
        text = " ".join(given[n] or n.text for n in group) if any(map(given.get, group)) else ""
        run = fit_run(pixels, line, candidates, files, text, model)
        if text and line.text and not run.live:  # The OCR may have misread it.
            own = fit_run(pixels, line, candidates, files, "", model)
            run = own if own.live else run
        if len(group) > 1 and run.lettering and not run.live:
            groups += [[line] for line in group]
        else:
            runs.append(run)
        model = model or (run if run.live and run.note else None)
    return runs


def fit_run(
    pixels: Pixels,
    line: Line,
    candidates: list[Candidate],
    files: FontFiles,
    text: str = "",
    model: Run | None = None,
) -> Run:
    """Fit the first candidate that is at hand and fits well, or else the one that fits best.

    `pixels` are RGB. A given `text` is taken as it is; the run's own is corrected by the fit. The
    face of a `model` is tried before any candidate.
    """
    line = replace(line, text=text or line.text)
    if problem := _why_unfit(line, candidates):
        return Run(line, problem=problem)
    strip = cut_strip(pixels, line)
    if len(strip.ink) > (TALLEST + 2 * MARGIN) * EM:
        return Run(line, problem="it is curved, or is not one line")
    if model and model.lettering:
        with suppress(FontError, DataError):
            fit = fit_like(strip, line.text, model.lettering, proofread=not text)
            if (run := _judged(fit, line, model.note, pixels.shape)).live:
                return run
    tried = []
    attempts = _attempts(strip, line, candidates, files, pixels.shape, proofread=not text)
    for run in islice(attempts, MOST_FAMILIES):
        if run.live:
            return run
        tried.append(run)
    lacking = Run(line, problem=_why_no_file(candidates))
    return max(tried, key=lambda run: run.overlap, default=lacking)


def _continues(one: Line, other: Line) -> bool:
    """Tell whether two runs look alike, and follow each other with no third one between them."""
    if not follows(one, other) or (one.row == other.row and other.place > one.place + 1):
        return False
    colors = (ImageColor.getrgb(line.color) for line in (one, other))
    sizes = sorted(line.size_px or 1 for line in (one, other))
    kinds = {
        (n.script, n.underline, n.strikethrough, n.small_caps, n.vertical) for n in (one, other)
    }
    return len(kinds) == 1 and sizes[1] < 1.1 * sizes[0] and math.dist(*colors) < SAME_COLOR


def _joined(lines: list[Line]) -> Line:
    longest = max(lines, key=lambda line: len(line.text))
    direction = heading(longest.angle)
    start, end = extent((point for line in lines for point in outline_of(line)), direction)
    corners = [start, complex(end.real, start.imag), end, complex(start.real, end.imag)]
    lefts, tops, rights, bottoms = zip(*(line.box for line in lines), strict=True)
    return replace(
        lines[0],
        box=(min(lefts), min(tops), max(rights), max(bottoms)),
        angle=longest.angle,
        text=" ".join(line.text for line in lines).strip(),
        words=tuple(word for line in lines for word in line.words),
        polygon=tuple((round((c * direction).real), round((c * direction).imag)) for c in corners),
    )


def _why_unfit(line: Line, candidates: list[Candidate]) -> str:
    if not (candidates and line.size_px and line.polygon):
        return "its font cannot be named"
    if line.vertical or line.small_caps:
        return "vertical text is not set" if line.vertical else "small capitals are not set"
    if not line.text:
        return "its words are not read; give them with --ocr"
    if len(line.text) > LONGEST:
        return f"it has over {LONGEST} characters"
    return "it is too small" if line.size_px < SMALLEST else ""


def _why_no_file(candidates: list[Candidate]) -> str:
    family = candidates[0].face.family.removesuffix(BUILT_IN)
    if any(offer_for(candidate.face.family).package for candidate in candidates):
        return f"{family} is not on this computer; allow a download with --download"
    return f"{family} is not on this computer; install it, or index it for --catalog"


def _attempts(
    strip: Strip,
    line: Line,
    candidates: list[Candidate],
    files: FontFiles,
    shape: tuple[int, ...],
    *,
    proofread: bool,
) -> Iterator[Run]:
    """Fit each candidate that is at hand. One is downloaded only if none before it was."""
    seen: set[str] = set()
    for face, stands_in in candidates:
        own = (c.face for c in candidates if c.stands_in == stands_in)
        if not (seen or any(map(files.weights_of, own))):
            files.fetch(face.family)
        if not (weights := files.weights_of(face)) or weights[0].face.family in seen:
            continue
        seen.add(weights[0].face.family)
        try:
            fit = fit_weights(strip, line.text, weights, face.weight or 400, proofread=proofread)
        except (FontError, DataError) as error:
            yield Run(line, problem=str(error))
        else:
            yield _judged(fit, line, stands_in, shape)


def _judged(fit: Fit, line: Line, stands_in: str, shape: tuple[int, ...]) -> Run:
    is_same = fit.error < SAME_FACE
    lettering, overlap = in_picture(fit, kerned=is_same or not stands_in)
    plain, (error, local_error) = replace(lettering, color=line.color), fit.rough_errors
    if error > MOST_ERROR or local_error > MOST_LOCAL_ERROR or plain.letter_spacing < TIGHTEST:
        return Run(line, plain, overlap, f"{lettering.font.face.name} fits it badly")
    if stands_in and not is_same and fit.em < SMALLEST_STAND_IN:
        return Run(line, plain, overlap, "it is too small to be checked against another font")
    if not (painted := colored(fit, lettering, line.color)):
        return Run(line, plain, overlap, "its letters have several colors")
    around = strength(fit)
    effect = measure_effect(fit) if around > FAINT_EFFECT and not lettering.embolden else None
    if around > CLEAR_EFFECT and not effect:
        return Run(line, plain, overlap, "it has an effect that is no plain outline or shadow")
    patch = old_letters(fit, effect, shape, is_rough=bool(stands_in) or fit.error > 2 * SAME_FACE)
    return Run(line, replace(painted, effect=effect), overlap, note=stands_in, patch=patch)
