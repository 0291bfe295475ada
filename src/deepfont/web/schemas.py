"""The API's answers, other than the public result types."""

from dataclasses import dataclass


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
