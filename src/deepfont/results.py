"""What deepfont says about an image, and about a model."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

Verdict = Literal["confident", "likely", "closest"]


@dataclass(frozen=True, slots=True)
class Match:
    """One design that the text may be set in."""

    family: str
    style: str | None
    """Like `weight` and `italic`, None for a classifier's label that is a bare name."""
    weight: int | None
    italic: bool | None
    probability: float
    """That the text is in this design, under any of its names and in any of its styles."""
    same_design: tuple[str, ...]
    """Other families whose letters are the same."""
    stands_in_for: tuple[str, ...]
    """Commercial faces that this one is a clone of, or was drawn to replace."""
    license: str | None
    url: str | None


@dataclass(frozen=True, slots=True)
class Line:
    """A run of text in one face."""

    box: tuple[int, int, int, int]
    """Left, top, right and bottom, in pixels of the upright image."""
    angle: float
    """The baseline's, in degrees counterclockwise."""
    size_px: float | None
    """The em size, as in CSS. Like `script`, None from a classifier."""
    color: str
    script: str | None
    """"latin", or what else the line looks like. Only Latin letters can be matched."""


@dataclass(frozen=True, slots=True)
class Font:
    """A face found in the image: its candidates, the best first, and where it is used."""

    verdict: Verdict
    matches: tuple[Match, ...]
    lines: tuple[Line, ...]


@dataclass(frozen=True, slots=True)
class Result:
    """The fonts in one image, the most prominent first, or the reason that it was not read."""

    path: str | None
    page: int = 1
    width: int | None = None
    height: int | None = None
    error: str | None = None
    fonts: tuple[Font, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """Return the record that `deepfont identify --jsonl` prints."""
        return asdict(self)


@dataclass(frozen=True, slots=True)
class FontScore:
    """How often one font's images were named rightly."""

    font: str
    images: int
    top1: float


@dataclass(frozen=True, slots=True)
class Confusion:
    """How many images of one font were given another's name."""

    font: str
    named: str
    images: int


@dataclass(frozen=True, slots=True)
class Evaluation:
    """A model's record on labelled images. Accuracies are shares, from 0 to 1."""

    images: int
    skipped: int
    loss: float
    """The mean cross-entropy."""
    top1: float
    top5: float
    fonts: tuple[FontScore, ...]
    confusions: tuple[Confusion, ...]
    """The most frequent first."""


@dataclass(frozen=True, slots=True)
class Measure:
    """A model's size, and its accuracy on held-out images."""

    parameters: int
    bytes: int
    top1: float
    top5: float
