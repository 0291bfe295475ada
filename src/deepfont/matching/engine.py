"""What the two engines have in common."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, Protocol, TypeVar

from deepfont.fonts.faces import Face, Family
from deepfont.imaging.crops import Crop
from deepfont.imaging.frames import Frame
from deepfont.imaging.pixels import Floats

E = TypeVar("E")


class Ranking(NamedTuple):
    """An engine's opinion of each of its faces."""

    log_odds: Floats
    """(faces,) up to a constant."""
    similarity: Floats | None = None
    """(faces,) how close each is in itself, if the engine can tell."""
    likelihood: Floats | None = None
    """(faces,) the log odds before any prior."""
    capitals: bool = False
    """Whether the text is known to have no lowercase."""
    surely_latin: bool = True
    known: float = 1.0
    """The probability that the text is in one of the faces' families at all."""

    @property
    def closeness(self) -> float:
        """The best similarity, or 1 if the engine cannot tell."""
        return 1.0 if self.similarity is None else float(self.similarity.max())


@dataclass(frozen=True, slots=True)
class Sighting(Generic[E]):
    """A run of text that an engine has read. Its `evidence` adds up with other runs'."""

    evidence: E
    frame: Frame
    """The whole line's, in the crop."""
    span: tuple[float, float]
    """Where the run starts and ends along the frame, in pixels."""
    color: str
    angle: float = 0.0
    em: float | None = None
    """In pixels, before the correction for a particular face."""
    script: str | None = None
    words: tuple[tuple[float, float, str], ...] = ()
    """The start, end and letters of each."""
    ranking: Ranking | None = None
    """By this evidence alone, if the engine has needed it already."""


class Group(NamedTuple):
    """Runs in one face, by their numbers, and the ranking by all their evidence."""

    members: list[int]
    ranking: Ranking


class Engine(Protocol[E]):
    """Reads line crops, and scores what it has read. Each normalizes its own input."""

    faces: list[Face]
    families: dict[str, Family]

    def read(self, crop: Crop, *, closely: bool = True) -> list[Sighting[E]]:
        """Read the runs of the line in a crop, if any. A hard line takes longer `closely`."""

    def score(self, evidence: E) -> Ranking:
        """Compare the evidence with every face."""

    def group(self, sightings: Sequence[Sighting[E]]) -> list[Group]:
        """Gather the runs of a page by face. Those that prove not to be text are left out."""

    def favor(self, faces: Sequence[int]) -> None:
        """Expect these faces, which a user chose, as often as all the others together."""

    def em_scale(self, face: int) -> float:
        """Return the factor that corrects a sighting's `em` if it is in this face."""
