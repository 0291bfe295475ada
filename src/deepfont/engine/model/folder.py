"""Opening a model's folder, and finishing one."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from deepfont.engine.model.encoder import Encoder
from deepfont.engine.model.manifest import MANIFEST_FILE, Manifest, Tuning
from deepfont.engine.model.manifest_defaults import DEFAULT_MANIFEST
from deepfont.errors import ModelError
from deepfont.fonts.alphabets import Alphabet, class_numbers
from deepfont.io.files import DATA

ENCODER_FILE = "encoder.onnx"
SCRIPTS_FILE = "scripts.onnx"
QUICK_FILE, FULL_FILE = "quick.onnx", "full.onnx"
CATALOG_FILE = "catalog.npz"


@dataclass(frozen=True)
class Model:
    """Encoders with their manifest. Each of them starts when it is first needed."""

    folder: Path
    manifest: Manifest
    encoder: Encoder

    @classmethod
    def open(cls, folder: Path = DATA, *, check: bool = True) -> Self:
        """Open a folder from `deepfont train-encoder`; by default, the built-in model.

        Unless `check` is false, its files must be the ones that its manifest was fitted with.
        """
        encoder = Encoder(folder / ENCODER_FILE)
        if folder != DATA:
            _ = encoder.session  # A file that is no encoder is refused at once.
        manifest = Manifest.load(folder) if (folder / MANIFEST_FILE).exists() else DEFAULT_MANIFEST
        if check and folder != DATA and manifest.files:  # Installers check the package's files.
            for name, found in file_hashes(folder).items():
                if manifest.files.get(name) != found:
                    raise ModelError(
                        f"{folder / name}: damaged, or not the file that {MANIFEST_FILE} is for; "
                        "if you replaced it, run deepfont calibrate"
                    )
        return cls(folder, manifest, encoder)

    @cached_property
    def tunings(self) -> dict[str, Tuning]:
        """The values for each script that can be read, the main one first."""
        return {tuning.alphabet.script: tuning for tuning in self.manifest.scripts}

    @property
    def alphabet(self) -> Alphabet:
        """The main encoder's alphabet."""
        return self.manifest.scripts[0].alphabet

    @property
    def other_alphabets(self) -> tuple[Alphabet, ...]:
        """The second encoder's alphabets. There are none if the model has no second encoder."""
        return tuple(tuning.alphabet for tuning in self.manifest.scripts[1:])

    @cached_property
    def second_encoder(self) -> Encoder:
        """The encoder for the other alphabets."""
        return Encoder(self.folder / SCRIPTS_FILE)

    @property
    def second_fingerprint(self) -> str:
        """The second encoder's fingerprint."""
        return self.second_encoder.fingerprint

    @cached_property
    def has_readers(self) -> bool:
        """Whether the color encoders give this model's descriptors.

        Otherwise they only find the letters' fill, which the model's gray encoder then describes.
        """
        own = (self.folder / FULL_FILE).exists()
        return own or self.encoder.fingerprint == Encoder(DATA / ENCODER_FILE).fingerprint

    def reader(self, closely: bool) -> Encoder:
        """Return the full color encoder or the quick one: the folder's, or else the built-in."""
        return self._readers[closely]

    @cached_property
    def _readers(self) -> tuple[Encoder, Encoder]:
        folder = self.folder if (self.folder / FULL_FILE).exists() else DATA
        return Encoder(folder / QUICK_FILE), Encoder(folder / FULL_FILE)

    @cached_property
    def other_classes(self) -> dict[str, list[int]]:
        """For each other script, where its characters are among the second encoder's."""
        return class_numbers(self.other_alphabets)

    def save_manifest(self) -> None:
        """Write the manifest, with the hashes of the files that are in the folder now."""
        replace(self.manifest, files=file_hashes(self.folder)).save(self.folder)


def file_hashes(folder: Path) -> dict[str, str]:
    """Return the SHA-256 of a model's encoders and of its catalog."""
    paths = [
        folder / name for name in (ENCODER_FILE, SCRIPTS_FILE, QUICK_FILE, FULL_FILE, CATALOG_FILE)
    ]
    return {p.name: hashlib.sha256(p.read_bytes()).hexdigest() for p in paths if p.is_file()}
