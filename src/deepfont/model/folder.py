"""Opening a model's folder, and finishing one."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from deepfont.errors import ModelError
from deepfont.files import DATA
from deepfont.model.alphabet import Alphabet
from deepfont.model.defaults import DEFAULT_MANIFEST
from deepfont.model.encoder import Encoder
from deepfont.model.manifest import MANIFEST_FILE, Manifest

ENCODER_FILE = "encoder.onnx"
SCRIPTS_FILE = "scripts.onnx"
CATALOG_FILE = "catalog.npz"


@dataclass(frozen=True, slots=True)
class Model:
    """An encoder with its manifest. The catalog in its folder is opened when it is needed."""

    folder: Path
    manifest: Manifest
    encoder: Encoder

    @classmethod
    def open(cls, folder: Path = DATA, *, check: bool = True) -> Self:
        """Open a folder from `deepfont train-encoder`; by default, the built-in model.

        Unless `check` is false, its files must be the ones that its manifest was fitted with.
        """
        encoder = Encoder(folder / ENCODER_FILE)
        manifest = Manifest.load(folder) if (folder / MANIFEST_FILE).exists() else DEFAULT_MANIFEST
        if check and folder != DATA and manifest.files:  # Installers check the package's files.
            for name, found in file_hashes(folder).items():
                if manifest.files.get(name) != found:
                    raise ModelError(
                        f"{folder / name}: damaged, or not the file that {MANIFEST_FILE} is for; "
                        "if you replaced it, run deepfont calibrate"
                    )
        return cls(folder, manifest, encoder)

    @property
    def alphabet(self) -> Alphabet:
        """The classes of the encoder's outputs."""
        return self.manifest.alphabet

    def save_manifest(self) -> None:
        """Write the manifest, with the hashes of the files that are in the folder now."""
        replace(self.manifest, files=file_hashes(self.folder)).save(self.folder)


def file_hashes(folder: Path) -> dict[str, str]:
    """Return the SHA-256 of a model's encoder and of its catalog."""
    paths = [folder / ENCODER_FILE, folder / CATALOG_FILE]
    return {p.name: hashlib.sha256(p.read_bytes()).hexdigest() for p in paths if p.is_file()}
