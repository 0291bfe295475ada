"""Running an exported encoder with ONNX Runtime."""

import zlib
from collections.abc import Sequence
from pathlib import Path

import cv2

from deepfont.engine.model.sessions import open_session
from deepfont.errors import ModelError, check_format
from deepfont.io.pixels import Floats, Gray, quantiles, resize

FORMAT_KEY = "deepfont_encoder_format"
FORMAT_VERSION = 1
OUTPUTS = ["characters", "glyphs", "style", "geometry", "scripts", "flips"]
COLUMN_WIDTH = 4  # pixels of the strip for each column of the network's output
GROUND_SHARE = 0.1  # even the blackest face leaves this much of its crop bare
INK_SHARE = 0.997  # even the thinnest covers more than the rest


def to_strip(crop: Gray, height: int, width: int | None = None) -> Gray:
    """Scale a crop with bright ink to (height, width), and stretch its contrast.

    Levels are measured before the last halving, which would dim hairlines: stretched after it,
    a thin face would pass for a heavier one.
    """
    if len(crop) > 2 * height:
        crop = resize(crop, 2 * height)
    ground, ink = quantiles(crop, GROUND_SHARE, INK_SHARE)
    gain = 255 / max(ink - ground, 8)
    strip = resize(crop, height, width)
    return cv2.addWeighted(strip, gain, strip, 0, -ground * gain)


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
