"""What deepfont says about an image, and about a model."""

from dataclasses import dataclass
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
    """That the text is in this design, under any name and in any style, and not in some other."""
    same_design: tuple[str, ...]
    """Other families whose letters are the same."""
    stands_in_for: tuple[str, ...]
    """Commercial faces that this one is a clone of, or was drawn to replace."""
    license: str | None
    """An SPDX identifier, or "proprietary" for a commercial family."""
    url: str | None
    free_alternatives: tuple[str, ...] = ()
    """For a commercial family, up to three open ones; one with the same metrics comes first."""


@dataclass(frozen=True, slots=True)
class Similar:
    """A design that looks like another. The other fields are as in a Match."""

    family: str
    style: str | None
    weight: int | None
    italic: bool | None
    similarity: float
    """The mean cosine between the two faces' glyphs; 1 for the same design."""
    same_design: tuple[str, ...]
    stands_in_for: tuple[str, ...]
    license: str | None
    url: str | None
    free_alternatives: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Alternative:
    """An open face that can be used in place of a font."""

    family: str
    style: str | None
    weight: int | None
    italic: bool | None


@dataclass(frozen=True, slots=True)
class Word:
    """A word of a run, with its letters as read."""

    box: tuple[int, int, int, int]
    text: str


@dataclass(frozen=True, slots=True)
class Line:
    """A run: words that follow each other, and agree in face, size, color and lines."""

    box: tuple[int, int, int, int]
    """Left, top, right and bottom, in pixels of the upright image."""
    angle: float
    """The baseline's, in degrees counterclockwise."""
    size_px: float | None
    """The em size, as in CSS. Like `script`, None from a classifier."""
    color: str
    script: str | None
    """Fonts are named for "latin", "cyrillic", "greek" and "cjk", not for "arabic" or "other"."""
    size_pt: float | None = None
    """The em size in points, if the image's resolution is known."""
    text: str = ""
    """The letters as read, without accents. Empty for other scripts, and from a classifier."""
    row: int = 0
    """The number of the run's line in the order of reading, or of the caller's box for it."""
    words: tuple[Word, ...] = ()
    """In the order of reading."""
    place: int = 0
    """The number of the run within its row."""
    underline: bool = False
    strikethrough: bool = False
    polygon: tuple[tuple[int, int], ...] = ()
    """The outline, clockwise from the start of the run's top. It follows tilt and curve."""
    small_caps: bool = False
    vertical: bool = False
    """Whether upright characters stand in a column, which is read from the top."""


@dataclass(frozen=True, slots=True)
class Font:
    """A face found in the image: its candidates, the best first, and where it is used."""

    verdict: Verdict
    matches: tuple[Match, ...]
    lines: tuple[Line, ...]
    embedded_name: str | None = None
    """A PDF's own name for the font of these runs. It is a fact, so reports show it first."""
    missing_name: str | None = None
    """A PDF's name for a font that it does not embed. The one match is what that name means."""
    alternatives: tuple[Alternative, ...] = ()
    """For a font that is commercial or not in the catalog, up to three that can be downloaded."""

    @property
    def is_named(self) -> bool:
        """Whether the matches mean anything. In a script that no face has, they do not."""
        return self.lines[0].script in ("latin", None) or self.matches[0].probability > 0


@dataclass(frozen=True, slots=True)
class Result:
    """The fonts in one image or page, the most prominent first, or why it was not read."""

    path: str | None
    page: int = 1
    width: int | None = None
    height: int | None = None
    error: str | None = None
    fonts: tuple[Font, ...] = ()
    dpi: float | None = None
    """The resolution that the file states, or at which a PDF's page was drawn."""
    embedded_fonts: tuple[str, ...] = ()
    """The names of the fonts that a PDF holds for this page: facts, not guesses."""
    pages: int = 1
    """How many the file has."""
    missing_fonts: tuple[str, ...] = ()
    """The fonts that a PDF's page names and does not embed. See `Font.missing_name`."""

    @property
    def name(self) -> str:
        """The path, with the page if it is not the first."""
        return (self.path or "image") + (f", page {self.page}" if self.page > 1 else "")

    @property
    def missing_without_runs(self) -> list[str]:
        """The `missing_fonts` that are not in `fonts`, as when their text only touches the box."""
        listed = {font.missing_name for font in self.fonts}
        return [name for name in self.missing_fonts if name not in listed]

    def to_dict(self) -> dict[str, Any]:
        """Return the record that `deepfont identify --jsonl` prints."""
        record: dict[str, Any] = _plain(self)
        return record

    @classmethod
    def from_dict(cls, record: dict[str, Any]) -> "Result":
        """Make a result from its record, also after a trip through JSON.

        Fields that this release does not know, such as a later release's, are left out.
        """
        result: Result = _build(cls, record)
        return result


def _build(kind: Any, record: dict[str, Any]) -> Any:
    parts = {"fonts": Font, "matches": Match, "lines": Line, "words": Word}
    parts["alternatives"] = Alternative
    fields = {name: value for name, value in record.items() if name in kind.__dataclass_fields__}
    for name, value in fields.items():
        if isinstance(value, list | tuple):
            fields[name] = tuple(_build(parts[name], v) if name in parts else v for v in value)
    if "polygon" in fields:
        fields["polygon"] = tuple(map(tuple, fields["polygon"]))
    return kind(**fields)


def _plain(value: Any) -> Any:
    """Do as `dataclasses.asdict` does, without its slow copying of every number."""
    if hasattr(value, "__dataclass_fields__"):
        return {name: _plain(getattr(value, name)) for name in value.__slots__}
    if isinstance(value, tuple) and value and hasattr(value[0], "__dataclass_fields__"):
        return tuple(map(_plain, value))
    return value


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
