"""What counts as a right answer, and the shares of right answers among many."""

from collections.abc import Container, Sequence
from typing import NamedTuple, Self

from deepfont.fonts.faces import Face
from deepfont.results import Font

SIZE_TOLERANCE = 0.1
WEIGHT_TOLERANCE = 100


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


def judge(fonts: Sequence[Font], face: Face, twins: Container[str], size: float) -> Outcome:
    """Compare a picture's first font with the face and the size of its line. Twins count too."""
    if not fonts:
        return Outcome()
    font, best = fonts[0], fonts[0].matches[0]
    hits = [match.family == face.family or match.family in twins for match in font.matches]
    weight_gap = abs((best.weight or 0) - (face.weight or 0))
    return Outcome(
        hits.index(True) + 1 if any(hits) else None,
        weight_gap <= WEIGHT_TOLERANCE and best.italic == face.italic,
        abs((font.lines[0].size_px or 0) / size - 1) <= SIZE_TOLERANCE,
        font.verdict == "confident",
    )
