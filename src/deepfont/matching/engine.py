"""What the two engines have in common."""

from dataclasses import dataclass
from typing import Generic, NamedTuple, Protocol, TypeVar

from deepfont.fonts.faces import Face, Family
from deepfont.imaging.frames import Box
from deepfont.imaging.pixels import Floats, Gray, Pixels

E = TypeVar("E")


@dataclass(frozen=True, slots=True)
class Sighting(Generic[E]):
    """A line that an engine has read. Its `evidence` adds up with other lines'."""

    evidence: E
    box: Box
    ink: Gray
    """The whole image, with the text bright."""
    angle: float = 0.0
    em: float | None = None
    """In pixels, before the correction for a particular face."""
    script: str | None = None
    capitals: bool = False
    """Whether the line is known to have no lowercase."""


class Ranking(NamedTuple):
    """An engine's opinion of each of its faces."""

    log_odds: Floats
    """(faces,) up to a constant."""
    similarity: Floats | None = None
    """(faces,) how close each is in itself, if the engine can tell."""


class Engine(Protocol[E]):
    """Reads line crops, and scores what it has read. Each normalizes its own input."""

    faces: list[Face]
    families: dict[str, Family]

    def read(self, crop: Pixels) -> Sighting[E] | None:
        """Read the line in a crop, if it has one."""

    def score(self, evidence: E) -> Ranking:
        """Compare the evidence with every face."""

    def em_scale(self, face: int) -> float:
        """Return the factor that corrects a sighting's `em` if it is in this face."""
