"""The API's answers, other than the public result types."""

from dataclasses import dataclass, field

from deepfont.results import Alternative


@dataclass(frozen=True, slots=True)
class Error:
    """Why a request was refused."""

    error: str


@dataclass(frozen=True, slots=True)
class Health:
    """The server is up, and can name this many faces."""

    status: str
    version: str
    faces: int


@dataclass(frozen=True, slots=True)
class CatalogFamily:
    """A family that the server can name. It is `own` if it was indexed or uploaded."""

    family: str
    styles: list[str | None]
    license: str | None
    url: str | None
    own: bool


@dataclass(frozen=True, slots=True)
class AddedFonts:
    """The names of all the faces uploaded so far, and why any in this upload was skipped."""

    faces: list[str]
    skipped: list[str]
    progress: tuple[int, int] | None = None
    """While an upload is being indexed, how many of its faces are done, and how many it has."""


@dataclass(frozen=True, slots=True)
class Pages:
    """How many pages a file has."""

    pages: int


@dataclass(frozen=True, slots=True)
class Subset:
    """One file of a preview, with the first and last code point of each range that it has."""

    name: str
    ranges: list[tuple[int, int]]


@dataclass(frozen=True, slots=True)
class FaceFacts:
    """How to use a face, and how to show it."""

    css: str
    note: str
    """Says what the preview shows if it is not the face itself, or why there is none."""
    subsets: list[Subset] = field(default_factory=list)
    """Empty if no file is here."""
    exact: bool = False
    """Whether the subsets have the face's own letters."""
    download: str | None = None
    """The family to download for a preview, unless it is here or there is none."""
    install: str | None = None
    """The family that `deepfont get` can fetch for this face."""
    license: str | None = None
    url: str | None = None
    alternatives: list[Alternative] = field(default_factory=list)
    """For a face that is not open, the nearest face of each of its free alternatives."""


@dataclass(frozen=True, slots=True)
class ExplainedLetter:
    """A letter, between two shares of the line's width, with an entry for each face."""

    text: str
    start: float
    end: float
    similarity: list[float]
    agrees: list[bool]


@dataclass(frozen=True, slots=True)
class Explanation:
    """A straightened line as a data URL, and its letters."""

    image: str
    letters: list[ExplainedLetter]


@dataclass(frozen=True, slots=True)
class Download:
    """A family in the catalog, to fetch from Fontsource."""

    family: str


@dataclass(frozen=True, slots=True)
class Choice:
    """How to set the run that has a box. By default it keeps its best match and its words."""

    box: tuple[int, int, int, int]
    face: str | None = None
    text: str | None = None


@dataclass(frozen=True, slots=True)
class Overlay:
    """A face, fitted to a run."""

    image: str
    """A data URL of a PNG of the page's size. It is transparent where nothing has changed."""
    ground: str
    """The same, without this run's letters."""
    face: Alternative
    """The face that was fitted, which may be a neighboring weight or a stand-in."""
    text: str
    origin: tuple[float, float]
    """The start of the baseline."""
    angle: float
    css: str
    """The rules for the size, the color and the spacing."""
    overlap: float
    """The intersection of the fitted ink and the picture's, over their union."""
    note: str
