"""A model's manifest: all that depends on its weights. docs/formats.md describes the file."""

import json
import math
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from deepfont.errors import ModelError, check_format
from deepfont.fonts.alphabets import SCRIPTS, Alphabet
from deepfont.io.files import write_bytes

MANIFEST_FILE = "manifest.json"
FORMAT_VERSION = 1


@dataclass(frozen=True, slots=True)
class Thresholds:
    """Limits on similarity, which is the mean cosine between two sets of letters."""

    spread: float
    """The median of 1 less the similarity between a degraded line and its own face.

    The other values are in proportion to it.
    """
    well_explained: float
    """For a word that is this similar to its line's face, no other face is sought."""
    letter_cost: float
    """The log odds, for each letter, by which another face must beat the line's own."""
    in_catalog: float
    """A run that is this similar to a face is probably in a font that the catalog has."""
    lone_letter: float
    """The same for a single letter, which always resembles some face or other."""
    close_enough: float
    """A face that is less similar than this does not explain a run at all."""
    like_letters: float
    """Two runs whose letters are this similar are in one font, even one that no catalog has."""
    unlike_letters: float
    """Two runs whose letters are less similar than this are never in one font."""
    letter_agrees: float
    """In an explanation, a letter that is less similar than this differs from a face's."""
    letter_behind: float
    """So does a letter that is nearer to another of the faces by more than this."""
    legible: float = 0.45
    """Letters that are read less surely than this, on average, are a texture."""
    faked_bold: float = -2.8
    """A word with these log odds of having been emboldened is bold, if its font's other
    words have as much less again.
    """
    faked_lean: float = 0.13
    """A word in an upright face that leans by this much is italic."""


@dataclass(frozen=True, slots=True)
class Calibration:
    """What turns similarities into probabilities. matching/calibration.py has the formulas."""

    scale: float
    strength_power: float
    """A line's letters share their blur and size, so their evidence grows slower than a sum."""
    noise: float
    """The distance that even two clean drawings of one face have."""
    known_weights: tuple[float, ...]
    """The logistic regression for whether the text's family is in the catalog at all."""


@dataclass(frozen=True, slots=True)
class Tuning:
    """How text in one script is read and judged."""

    alphabet: Alphabet
    thresholds: Thresholds
    calibration: Calibration


@dataclass(frozen=True, slots=True)
class Manifest:
    """The facts that a model's networks and catalog cannot be used without."""

    scripts: tuple[Tuning, ...]
    """The first is for the main encoder. Any others are for the second one, in its order."""
    files: dict[str, str] = field(default_factory=dict)
    """The SHA-256 of each file that these values were fitted with, by its name."""

    def with_tuning(self, tuning: Tuning) -> Self:
        """Return the manifest with other values for one of its scripts."""
        script = tuning.alphabet.script
        tunings = (tuning if old.alphabet.script == script else old for old in self.scripts)
        return replace(self, scripts=tuple(tunings))

    def save(self, folder: Path) -> None:
        """Write the manifest into a model's folder."""
        record = {"format": FORMAT_VERSION, **asdict(self)}
        text = json.dumps(record, indent=2, ensure_ascii=False) + "\n"
        write_bytes(folder / MANIFEST_FILE, text.encode())

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Read the manifest of a model's folder."""
        path = folder / MANIFEST_FILE
        try:
            record = json.loads(path.read_bytes())
            check_format(path, record["format"], FORMAT_VERSION)
            first, *others = map(_tuning, record["scripts"])
            return cls((first, *others), dict(record["files"]))
        except (OSError, LookupError, TypeError, ValueError, AttributeError) as error:
            raise ModelError(f"{path}: not a deepfont manifest, or damaged ({error})") from error


def _tuning(record: dict[str, Any]) -> Tuning:
    calibration = dict(record["calibration"])
    weights = tuple(map(_number, calibration.pop("known_weights")))
    if (alphabet := Alphabet(**record["alphabet"])).script not in SCRIPTS:
        raise ValueError(f"{alphabet.script!r} is not a script")
    limits = _numbers(record["thresholds"])  # Earlier manifests have some that are not needed.
    return Tuning(
        alphabet,
        Thresholds(
            **{name: limit for name, limit in limits.items() if name in Thresholds.__slots__}
        ),
        Calibration(**_numbers(calibration), known_weights=weights),
    )


def _numbers(record: dict[str, Any]) -> dict[str, float]:
    return {name: _number(number) for name, number in record.items()}


def _number(value: Any) -> float:
    if not math.isfinite(number := float(value)):
        raise ValueError(f"{value} is not a finite number")
    return number
