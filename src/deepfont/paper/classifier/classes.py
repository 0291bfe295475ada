"""The record of a trained DeepFont classifier: its fonts, and how it was trained."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from deepfont.errors import ModelError, check_format
from deepfont.fonts.faces import Face, Family
from deepfont.fonts.families import pack_families, unpack_families
from deepfont.io.files import write_bytes

RECORD_FILE = "model.json"
KERAS_FILE = "model.keras"
ONNX_FILE = "model.onnx"
FEATURES_FILE = "fc7.npy"
FORMAT_VERSION = 1


@dataclass(frozen=True, slots=True)
class Classes:
    """The face behind each of a classifier's outputs."""

    faces: list[Face]
    families: dict[str, Family]
    training: dict[str, Any]
    """The options of `deepfont train`, and the digest of its "data"."""

    def save(self, folder: Path) -> None:
        """Write the record into a model folder."""
        record = {
            "format": FORMAT_VERSION,
            "training": self.training,
            "fonts": [face._asdict() for face in self.faces],
            "families": pack_families(self.families),
        }
        write_bytes(folder / RECORD_FILE, json.dumps(record, indent=1).encode())

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Read the record of a model folder."""
        path = folder / RECORD_FILE
        try:
            record = json.loads(path.read_bytes())
            check_format(path, record["format"], FORMAT_VERSION)
            faces = [Face(**font) for font in record["fonts"]]
            families = unpack_families(record["families"])
            return cls(faces, {f.family: families[f.family] for f in faces}, record["training"])
        except FileNotFoundError as error:
            raise ModelError(f"{folder}: not a model that `deepfont train` wrote") from error
        except (OSError, LookupError, TypeError, ValueError, AttributeError) as error:
            raise ModelError(f"{path}: not a deepfont model's record, or damaged") from error
