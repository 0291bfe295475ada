"""What counts as a right answer, for a line or for each word of a picture."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple, Self

from deepfont.fonts.faces import Face
from deepfont.paper.evaluation.labels import Label, Picture
from deepfont.results import Font, Line, Match, Result

SIZE_TOLERANCE = 0.1
WEIGHT_TOLERANCE = 100
COLOR_TOLERANCE = 64  # This is a distance between two colors in RGB.
LEAST_OVERLAP = 0.15  # A run that overlaps a word by less is something else, such as a headline.
LEAST_COVER = 1 / 3  # A run that misses a word's middle must cover this much of its width.
PARTS_OF_RIGHT = "top1", "style", "size", "color", "lines_drawn", "small_caps", "vertical"


class Outcome(NamedTuple):
    """How one labelled line was answered. The default is that no text was found."""

    place: int | None = None
    """The right font's place among the matches, from 1; None if it is not among them."""
    style: bool = False
    """Whether the slope is right, and the weight nearly so."""
    size: bool = False
    confident: bool = False


class Accuracy(NamedTuple):
    """Shares of lines, from 0 to 1."""

    top1: float
    top5: float
    style: float
    size: float
    confident: float
    right_when_confident: float

    @classmethod
    def of(cls, outcomes: Sequence[Outcome]) -> Self:
        """Sum up some outcomes."""
        count, sure = len(outcomes), [outcome for outcome in outcomes if outcome.confident]
        return cls(
            sum(outcome.place == 1 for outcome in outcomes) / count,
            sum(outcome.place in range(1, 6) for outcome in outcomes) / count,
            sum(outcome.style for outcome in outcomes) / count,
            sum(outcome.size for outcome in outcomes) / count,
            len(sure) / count,
            sum(outcome.place == 1 for outcome in sure) / max(len(sure), 1),
        )


class Marks(NamedTuple):
    """The measures that a word or a whole picture passed or failed, and the answer in words."""

    label: Label | None
    passed: dict[str, bool]
    answer: str


def judge(fonts: Sequence[Font], face: Face, twins: Collection[str], size: float) -> Outcome:
    """Compare a picture's first font with the face and the size of its line. Twins count too."""
    if not fonts:
        return Outcome()
    font = fonts[0]
    return Outcome(
        _place(font, {face.family, *twins}),
        _has_style(font.matches[0], face.weight, face.italic),
        _has_size(font.lines[0], size),
        font.verdict == "confident",
    )


def mark_picture(picture: Picture, result: Result, known: Collection[str]) -> list[Marks]:
    """Mark each word, and last the whole picture. The model has the `known` families."""
    answers = [(label, _find(label, result.fonts)) for label in picture.words]
    uses = Counter((label.face, id(font)) for label, (font, _) in answers if font)
    main_face: dict[int, str] = {}
    main_font: dict[str, int] = {}
    for (face, font_id), _ in uses.most_common():
        main_face.setdefault(font_id, face)
        main_font.setdefault(face, font_id)

    marks = []
    for label, (font, run) in answers:
        passed = _mark_word(label, font, run, any(name in known for name in label.families))
        if font and picture.complete:
            passed["grouped"] = (main_face[id(font)], main_font[label.face]) == (
                label.face,
                id(font),
            )
        marks.append(Marks(label, passed, _describe(font, run) if font and run else "nothing"))
    whole = {"no_error": not result.error}
    if picture.complete:
        faces = {label.face for label in picture.words}
        whole["no_extra_fonts"] = not result.error and len(result.fonts) <= len(faces)
    names = ", ".join(_name(font.matches[0]) for font in result.fonts)
    return [*marks, Marks(None, whole, result.error or names)]


def _mark_word(label: Label, font: Font | None, run: Line | None, known: bool) -> dict[str, bool]:
    """Mark whatever the label states. A word that was not found fails all of that."""
    passed, verdict = {"found": bool(run)}, font.verdict if font else None
    if label.families:
        place = _place(font, label.families) if font else None
        passed |= {"top1": place == 1, "top5": place in range(1, 6)}
        passed["confident_share"] = verdict == "confident"
        if known:
            passed["top1_known"] = place == 1
        if verdict in ("confident", "likely"):
            passed[f"{verdict}_right"] = place == 1
        if label.weight:
            passed["style"] = bool(font and _has_style(font.matches[0], label.weight, label.italic))
    if not known:
        passed["unknown_not_confident"] = verdict in ("likely", "closest")
    passed |= _mark_run(label, run)
    if label.families:
        passed["right"] = all(passed.get(part, True) for part in PARTS_OF_RIGHT)
    return passed


def _mark_run(label: Label, run: Line | None) -> Iterator[tuple[str, bool]]:
    if label.size_px:
        yield "size", bool(run and _has_size(run, label.size_px))
    if label.color:
        yield "color", bool(run and _color_gap(run.color, label.color) <= COLOR_TOLERANCE)
    if label.underline is not None or label.strikethrough is not None:
        lines = bool(label.underline), bool(label.strikethrough)
        yield "lines_drawn", bool(run and (run.underline, run.strikethrough) == lines)
    if label.small_caps is not None:
        yield "small_caps", bool(run and run.small_caps == label.small_caps)
    if label.vertical is not None:
        yield "vertical", bool(run and run.vertical == label.vertical)
    if run and label.text.isascii() and label.text.isalnum():
        yield "text", label.text in re.sub(r"\W", "", run.text)


def _find(label: Label, fonts: Sequence[Font]) -> tuple[Font, Line] | tuple[None, None]:
    """Return the run that fits a word's box best, and its font."""
    fits = [(_fit(label, run), font, run) for font in fonts for run in font.lines]
    best = max(fits, key=lambda fit: fit[0], default=None)
    return best[1:] if best and best[0][1] > LEAST_OVERLAP else (None, None)


def _fit(label: Label, run: Line) -> tuple[bool, float]:
    """Say whether a run holds a word's middle, and how well it or one of its words overlaps."""
    left, top, right, bottom = label.box
    width, height = right - left, bottom - top
    holds_middle = run.box[0] <= left + width / 2 <= run.box[2]
    cover = (min(right, run.box[2]) - max(left, run.box[0])) / width
    if not run.box[1] <= top + height / 2 <= run.box[3] or not (
        holds_middle or cover > LEAST_COVER
    ):
        return False, 0
    overlaps = []
    for box in (run.box, *(word.box for word in run.words)):
        # What lies to the left and right of the word is the rest of its line, and does not count.
        shared_width = max(min(right, box[2]) - max(left, box[0]), 0)
        shared = shared_width * max(min(bottom, box[3]) - max(top, box[1]), 0)
        overlaps.append(shared / (width * height + shared_width * (box[3] - box[1]) - shared))
    return holds_middle and max(overlaps) > LEAST_OVERLAP, max(overlaps)


def _place(font: Font, families: Collection[str]) -> int | None:
    for place, match in enumerate(font.matches, 1):
        if any(name in families for name in (match.family, *match.same_design)):
            return place
    return None


def _has_style(match: Match, weight: int | None, italic: bool | None) -> bool:
    gap = abs((match.weight or 0) - (weight or 0))
    return gap <= WEIGHT_TOLERANCE and bool(match.italic) == bool(italic)


def _has_size(run: Line, size: float) -> bool:
    return abs((run.size_px or 0) / size - 1) <= SIZE_TOLERANCE


def _color_gap(one: str, other: str) -> float:
    return math.dist(bytes.fromhex(one[1:]), bytes.fromhex(other[1:]))


def _name(match: Match) -> str:
    return Face(match.family, match.style).name


def _describe(font: Font, run: Line) -> str:
    size = f", {run.size_px:g} px" if run.size_px else ""
    return f"{run.text!r} in {_name(font.matches[0])}{size}, {run.color} ({font.verdict})"
