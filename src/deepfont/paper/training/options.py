"""What can be chosen about training a classifier."""

from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple, Self

from deepfont.paper.synth.recipe import Step


class Size(NamedTuple):
    """The widths of a network, and the schedule that suits it."""

    convolutions: tuple[int, int, int, int, int]
    """Channels of Cu's two layers and Cs's three."""
    fc6: int
    fc7: int
    rank: int | None = None
    """Of fc6, if it is stored as factors."""
    dropout: float = 0.5
    rate: float = 0.01
    batch: int = 128
    epochs: int = 50
    quick: bool = False
    """Depart from the paper in two ways, to learn in minutes on a CPU: pool before each norm, which
    is 40% faster, and average along the line before fc6, so that a letter is learned only once and
    not in every position."""


SIZES = {
    "small": Size((16, 32, 64, 64, 128), 2048, 128, None, 0.1, 0.02, 64, 15, quick=True),
    "mini": Size((64, 128, 256, 256, 256), 2048, 2048, rank=10),
    "full": Size((64, 128, 256, 256, 256), 4096, 4096),
}


@dataclass(frozen=True, slots=True)
class Options:
    """The options of `deepfont train`. Its --help explains each.

    `epochs`, `batch` and `rate` are the size's own unless they are given.
    """

    size: str = "small"
    epochs: int = 0
    batch: int = 0
    rate: float = 0
    patience: int = 10
    nesterov: bool = False
    scae_epochs: int = 2
    per_font: int = 1000
    held_out: float = 0.25
    augment: tuple[Step, ...] = tuple(Step)
    rotation: float = 0
    shift: float = 0
    shear: float = 0
    zoom: float = 0
    seed: int = 0

    def __post_init__(self) -> None:
        for name in ("epochs", "batch", "rate"):
            object.__setattr__(self, name, getattr(self, name) or getattr(SIZES[self.size], name))

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        """Restore the options that a model folder lists."""
        options = cls(**{f.name: record[f.name] for f in fields(cls) if f.name in record})
        return replace(options, augment=tuple(map(Step, options.augment)))
