"""Starting ONNX Runtime, which runs every network."""

from pathlib import Path
from typing import Any


def open_session(model: bytes | Path) -> Any:
    """Start a session on one thread: images, not parts of one, are what cores share."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for every size of input
    options.log_severity_level = 4  # failures are raised
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
