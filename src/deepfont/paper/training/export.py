"""Writing a model folder: the Keras file, its ONNX export, mean fc7 vectors and the record."""

import io
import os
import subprocess
import sys
import warnings
from pathlib import Path

import keras
import numpy as np

from deepfont.errors import ModelError
from deepfont.io.files import replacing, write_bytes
from deepfont.paper.classifier.classes import (
    FEATURES_FILE,
    KERAS_FILE,
    ONNX_FILE,
    RECORD_FILE,
    Classes,
)
from deepfont.paper.classifier.patches import PATCH
from deepfont.paper.training.batches import Patches
from deepfont.paper.training.fitting import CHECKPOINTS
from deepfont.paper.training.networks import with_features


def check_unused(folder: Path) -> None:
    """Refuse to write over a model, unless it is the half-written one of an interrupted run."""
    names = (
        [RECORD_FILE] if (folder / CHECKPOINTS).exists() else [RECORD_FILE, KERAS_FILE, ONNX_FILE]
    )
    if any((folder / name).exists() for name in names):
        raise ModelError(f"{folder} already holds a model; choose another folder, or delete it")


def write_model(folder: Path, model: keras.Model, classes: Classes, examples: Patches) -> None:
    """Write an uncompiled float32 model. The record goes last, and marks the folder as finished."""
    with replacing(folder / KERAS_FILE) as draft:
        model.save(draft)
    if keras.backend.backend() == "torch":
        _export(model, folder)
    else:  # Keras's exporters for the other backends need TensorFlow and tf2onnx
        environment = {**os.environ, "KERAS_BACKEND": "torch"}
        subprocess.run([sys.executable, "-m", __name__, folder], env=environment, check=True)
    np.save(features := io.BytesIO(), _mean_features(model, examples, len(classes.faces)))
    write_bytes(folder / FEATURES_FILE, features.getvalue())
    classes.save(folder)


def load_keras(folder: Path) -> keras.Model:
    """Open a folder's Keras file, in Keras's safe mode."""
    try:
        return keras.saving.load_model(folder / KERAS_FILE, compile=False)
    except Exception as error:  # from the zip, the JSON or the HDF5 within
        raise ModelError(f"{folder / KERAS_FILE}: missing or damaged") from error


def _export(model: keras.Model, folder: Path) -> None:
    signature = [keras.InputSpec("float32", (None, PATCH, PATCH, 1), name="patches")]
    both = with_features(model)
    both(np.zeros((1, PATCH, PATCH, 1), np.float32))
    with replacing(folder / ONNX_FILE) as draft, warnings.catch_warnings(action="ignore"):
        both.export(str(draft), "onnx", verbose=False, input_signature=signature)


def _mean_features(model: keras.Model, examples: Patches, fonts: int) -> np.ndarray:
    both = with_features(model)
    sums, counts = np.zeros((fonts, both.output_shape[1][1]), np.float32), np.zeros(fonts)
    for index in range(len(examples)):
        patches, labels = examples[index]
        np.add.at(sums, labels, both.predict_on_batch(patches)[1])
        np.add.at(counts, labels, 1)
    return (sums / np.maximum(counts, 1)[:, None]).astype(np.float32)


if __name__ == "__main__":
    _export(load_keras(Path(sys.argv[1])), Path(sys.argv[1]))
