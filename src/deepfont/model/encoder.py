"""Running an exported encoder with ONNX Runtime."""

import zlib
from collections.abc import Sequence
from pathlib import Path

from deepfont.errors import ModelError, check_format
from deepfont.imaging.pixels import Floats, Gray
from deepfont.imaging.strip import COLUMN_WIDTH, to_strip
from deepfont.model.sessions import open_session

FORMAT_KEY = "deepfont_encoder_format"
FORMAT_VERSION = 1
OUTPUTS = ["characters", "glyphs", "style", "geometry", "scripts", "flips"]


def read_network(path: Path) -> bytes:
    """Return the bytes of a model's file."""
    try:
        return path.read_bytes()
    except OSError as error:
        raise ModelError(f"{path}: {str(error.strerror).lower()}") from error


def fingerprint(network: bytes) -> str:
    """Return the short name by which a catalog knows the encoder that made it."""
    return f"{zlib.crc32(network):08x}"


class Encoder:
    """Describes the columns of line crops. It is safe to share between threads."""

    def __init__(self, path: Path) -> None:
        model = read_network(path)
        try:
            self._session = open_session(model)
            version = int(self._session.get_modelmeta().custom_metadata_map[FORMAT_KEY])
        except Exception as error:  # ONNX Runtime's errors share no base class
            raise ModelError(f"{path}: not a deepfont encoder, or damaged") from error
        check_format(path, version, FORMAT_VERSION)
        self.height: int = self._session.get_inputs()[0].shape[2]
        self.dimensions: list[int] = [port.shape[2] for port in self._session.get_outputs()[1:3]]
        """The lengths of a glyph descriptor and of a style descriptor."""
        self.fingerprint = fingerprint(model)
        """Descriptors can be compared only if encoders with the same fingerprint made them."""

    def __call__(self, crops: Sequence[Gray]) -> list[tuple[Gray, list[Floats]]]:
        """Describe (height, width) crops with bright ink. The columns span each width evenly.

        Each crop gives the strip that the network saw, and the (columns, channels) OUTPUTS.
        """
        described = []
        for crop in crops:
            count = max(2, round(crop.shape[1] * self.height / len(crop) / COLUMN_WIDTH))
            strip = to_strip(crop, self.height, count * COLUMN_WIDTH)
            outputs = self._session.run(OUTPUTS, {"strips": strip[None, None]})
            described.append((strip, [output[0] for output in outputs]))
        return described
