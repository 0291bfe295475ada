"""Choosing a face for a run, and judging whether it fits well enough to replace the pixels."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from deepfont.errors import DataError, FontError
from deepfont.fonts.faces import PROPRIETARY, Face
from deepfont.fonts.families import BUILT_IN
from deepfont.get.offers import offer_for
from deepfont.io.pixels import Pixels
from deepfont.report.names import best_match, embedded_face
from deepfont.results import Font, Line
from deepfont.retype.fitting import Fit, fit_like, fit_weights, in_picture
from deepfont.retype.font_files import FontFiles
from deepfont.retype.lettering import Lettering
from deepfont.retype.painting import Patch, colored, has_effect, old_letters
from deepfont.retype.strips import EM, MARGIN, Strip, cut_strip

SMALLEST, TALLEST = 7, 2.5  # A run needs this many pixels to the em, and has at most this many ems.
MOST_ERROR, MOST_LOCAL_ERROR = 0.09, 0.23  # See `Fit.rough_errors`.
TIGHTEST = -0.15  # With less letter spacing than this, the letters run into each other.
SAME_FACE = 0.02  # A face that fits with a smaller error is the picture's own.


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
    face = Face(best.family, best.style, best.weight, best.italic)
    named, is_unknown = embedded_face(font), font.verdict == "closest"
    subject = named.family if named else "an unknown font" if is_unknown else face.family
    stand_in = f"in place of {subject.removesuffix(BUILT_IN)}"
    own = [face, *(face._replace(family=twin) for twin in best.same_design)]
    others = [Face(a.family, a.style, a.weight, a.italic) for a in font.alternatives]
    if best.license == PROPRIETARY:
        others += [face._replace(family=family) for family in best.free_alternatives]
    is_lookalike = face.family != named.family if named else is_unknown
    return [
        *([Candidate(named)] if named and is_lookalike else []),
        *(Candidate(face, stand_in * is_lookalike) for face in own),
        *(Candidate(face, stand_in) for face in others),
    ]


def fit_font(pixels: Pixels, font: Font, files: FontFiles, texts: Sequence[str]) -> list[Run]:
    """Fit each of a font's runs, with its text from `texts` unless that is empty.

    If another face stands in for the font, all the runs take it as the longest one did.
    """
    candidates, runs, model = candidates_for(font), {}, None
    for number, line in sorted(enumerate(font.lines), key=lambda pair: -len(pair[1].text)):
        runs[number] = run = fit_run(pixels, line, candidates, files, texts[number], model)
        model = model or (run if run.live and run.note else None)
    return [runs[number] for number in sorted(runs)]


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
    for run in _attempts(strip, line, candidates, files, pixels.shape, proofread=not text):
        if run.live:
            return run
        tried.append(run)
    lacking = Run(line, problem=_why_no_file(candidates))
    return max(tried, key=lambda run: run.overlap, default=lacking)


def _why_unfit(line: Line, candidates: list[Candidate]) -> str:
    if not (candidates and line.size_px and line.polygon):
        return "its font cannot be named"
    if line.vertical or line.small_caps:
        return "vertical text is not set" if line.vertical else "small capitals are not set"
    if not line.text:
        return "its words are not read; give them with --ocr"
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
    if has_effect(fit):
        return Run(line, plain, overlap, "it has an outline or a shadow")
    if not (painted := colored(fit, lettering, line.color)):
        return Run(line, plain, overlap, "its letters have several colors")
    return Run(line, painted, overlap, note=stands_in, patch=old_letters(fit, shape))
