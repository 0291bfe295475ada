"""Running an exported encoder with ONNX Runtime."""

import zlib
from enum import IntEnum
from functools import cached_property
from pathlib import Path
from typing import Any

from deepfont.engine.model.strips import COLUMN_WIDTH
from deepfont.errors import ModelError, check_format
from deepfont.io.pixels import Floats, Pixels

FORMAT_KEY = "deepfont_encoder_format"
FORMAT_VERSION = 1
OUTPUTS = ["characters", "glyphs", "style", "geometry", "scripts", "flips"]
COLOR_OUTPUTS = [*OUTPUTS[:-1], "marks", "fill"]


class Mark(IntEnum):
    """The places in a color encoder's `marks` output, each of which is a logit."""

    UPSIDE_DOWN = 0
    MIRRORED = 1
    SIDEWAYS = 2
    """The characters lie on their sides, as they do when a column of them is read as a line."""
    UNDERLINE = 3
    STRIKETHROUGH = 4
    EMBOLDENED = 5
    SMALL_CAPS = 6


def open_session(model: bytes | Path) -> Any:
    """Start a network on one thread, since cores share out images and not the parts of one."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # It would keep a plan for every size of input.
    options.enable_cpu_mem_arena = False  # It would keep the memory of the largest input.
    options.log_severity_level = 4  # Failures are raised.
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


class Encoder:
    """Describes the columns of strips. It starts when it is first used, and threads can share it.

    A gray encoder takes (height, width) strips, and a color encoder (height, width, 4) ones.
    """

    def __init__(self, path: Path) -> None:
        self._path = path

    @cached_property
    def fingerprint(self) -> str:
        """The short name by which a catalog knows the encoder that made it."""
        return f"{zlib.crc32(self._bytes()):08x}"

    @cached_property
    def height(self) -> int:
        """The height of its strips."""
        shape = self.session.get_inputs()[0].shape
        return int(shape[2] if shape[1] == 1 else shape[1])

    @cached_property
    def dimensions(self) -> list[int]:
        """The lengths of a glyph descriptor and of a style descriptor."""
        return [port.shape[2] for port in self.session.get_outputs()[1:3]]

    @cached_property
    def session(self) -> Any:
        """The running network. Raises ModelError if the file is not an encoder."""
        model = self._bytes()
        try:
            session = open_session(model)
            version = int(session.get_modelmeta().custom_metadata_map[FORMAT_KEY])
        except Exception as error:  # ONNX Runtime's errors share no base class.
            raise ModelError(f"{self._path}: not a deepfont encoder, or damaged") from error
        check_format(self._path, version, FORMAT_VERSION)
        return session

    def width_for(self, crop: Pixels) -> int:
        """Return the width of a crop's strip, which is a whole number of columns."""
        return COLUMN_WIDTH * max(2, round(crop.shape[1] * self.height / len(crop) / COLUMN_WIDTH))

    def run(self, strip: Pixels) -> list[Floats]:
        """Return a strip's OUTPUTS or COLOR_OUTPUTS, each (columns, channels) but for the fill."""
        feed = {"strips": strip[None, None] if strip.ndim == 2 else strip[None]}
        return [output[0] for output in self.session.run(None, feed)]

    def _bytes(self) -> bytes:
        try:
            return self._path.read_bytes()
        except OSError as error:
            raise ModelError(f"{self._path}: {str(error.strerror).lower()}") from error
