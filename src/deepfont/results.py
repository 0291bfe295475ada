"""What deepfont says about an image, and about a model."""

from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from typing import Any, Literal

Verdict = Literal["confident", "likely", "closest"]
MOST_SHOWN = 4  # A result's repr names only so many fonts.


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
    """An SPDX expression for an open family, "proprietary" for a commercial one, or "freeware"."""
    url: str | None
    free_alternatives: tuple[str, ...] = ()
    """For a family that is not open, up to three that are, the closest first. Widths may differ."""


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


@dataclass(frozen=True, slots=True, repr=False)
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

    @property
    def size(self) -> str:
        """The size with its unit, which is points if they are known."""
        size, unit = (self.size_pt, "pt") if self.size_pt else (self.size_px, "px")
        return f"{size:.0f} {unit}" if size else ""

    def __repr__(self) -> str:
        looks = ", ".join(filter(None, (self.size, self.color)))
        return f"<Line {self.text!r} at {list(self.box)}: {looks}>"


@dataclass(frozen=True, slots=True, repr=False)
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
    """For a font that is not open, or not in the catalog, up to three that can be downloaded."""

    @property
    def is_named(self) -> bool:
        """Whether the matches mean anything. In a script that no face has, they do not."""
        return self.lines[0].script in ("latin", None) or self.matches[0].probability > 0

    @property
    def name(self) -> str:
        """The file's own name for the font, or else that of the best match."""
        best = " ".join(filter(None, (self.matches[0].family, self.matches[0].style)))
        matched = best if self.is_named else f"{self.lines[0].script} script"
        return self.embedded_name or self.missing_name or matched

    def __repr__(self) -> str:
        if not (self.matches and self.lines):
            return f"<Font without matches or lines: {self.verdict}>"
        return f"<Font {self.name!r}: {_certainty(self)}, runs={len(self.lines)}>"

    def _repr_html_(self) -> str:
        rows = [
            (m.family, m.style, percent(m.probability), m.license, ", ".join(m.free_alternatives))
            for m in (self.matches if self.is_named else ())
        ]
        heads = "Family", "Style", "Probability", "License", "Free alternatives"
        return html_table(f"{self.name} ({_certainty(self)})", heads, rows)


@dataclass(frozen=True, slots=True, repr=False)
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

    def __repr__(self) -> str:
        names = [repr(font.name) for font in self.fonts[:MOST_SHOWN]]
        more = f" and {len(self.fonts) - len(names)} more" if len(self.fonts) > len(names) else ""
        found = f"error={self.error!r}" if self.error else ", ".join(names) + more
        return f"<Result of {self.name!r}: {found or 'no text'}>"

    def _repr_html_(self) -> str:
        rows = []
        for font in self.fonts:
            line = max(font.lines, key=lambda line: len(line.text))
            facts = line.size, line.color, len(font.lines), line.text[:60]
            rows.append((font.name, _certainty(font), *facts))
        title = self.name if rows else f"{self.name}: {self.error or 'no text found'}"
        return html_table(title, ("Font", "Verdict", "Size", "Color", "Runs", "Example"), rows)


def percent(share: float) -> str:
    """Write a share as tables do. One that would round to 0.0% is said to be under 0.1%."""
    return f"{share:.1%}" if share >= 0.0005 else "<0.1%"


def html_table(title: str, heads: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    """Return a table of plain text for a notebook, or only its title if it has no rows."""

    def row(tag: str, cells: Iterable[object]) -> str:
        texts = ("" if cell is None else escape(str(cell)) for cell in cells)
        inner = "".join(f'<{tag} style="text-align: left">{text}</{tag}>' for text in texts)
        return f"<tr>{inner}</tr>"

    body = "".join(row("td", cells) for cells in rows)
    table = body and f"<table><thead>{row('th', heads)}</thead><tbody>{body}</tbody></table>"
    # Without these classes, Jupyter takes the text between two dollar signs for a formula.
    html = f'<div class="tex2jax_ignore mathjax_ignore"><b>{escape(title)}</b>{table}</div>'
    return html.encode(errors="backslashreplace").decode()  # A path need not be valid Unicode.


def _certainty(font: Font) -> str:
    if font.embedded_name or font.missing_name:
        return "named by the file" + ", not embedded" * bool(font.missing_name)
    if not font.is_named:
        return "cannot be named"
    return f"{font.verdict}, {percent(font.matches[0].probability)}"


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
