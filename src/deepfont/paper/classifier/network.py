"""The DeepFont classifier, run from its ONNX export: the paper's 15 patches vote."""

from pathlib import Path

import numpy as np

from deepfont.engine.matching.choices import choose_faces, most_regular
from deepfont.engine.model.encoder import open_session
from deepfont.errors import ModelError
from deepfont.fonts.faces import Face
from deepfont.io.pixels import Floats
from deepfont.paper.classifier.classes import FEATURES_FILE, ONNX_FILE, Classes
from deepfont.paper.classifier.crops import Crop
from deepfont.paper.classifier.patches import tight_line, voting_patches


class Classifier:
    """A model folder that `deepfont train` wrote."""

    def __init__(self, folder: Path) -> None:
        classes = Classes.load(folder)
        self.faces, self.families = classes.faces, classes.families
        try:
            self._session = open_session(folder / ONNX_FILE)
        except Exception as error:  # ONNX Runtime's errors share no base class
            raise ModelError(f"{folder / ONNX_FILE}: missing or damaged") from error
        self._input, self._output = self._session.get_inputs()[0], self._session.get_outputs()[0]
        if self._output.shape[-1] != len(self.faces):
            raise ModelError(f"{folder}: {ONNX_FILE} is not for the fonts that the folder lists")

    def votes(self, crop: Crop) -> Floats:
        """Return (faces,) the sum of the patches' probabilities, for the line in a crop."""
        patches = voting_patches(tight_line(crop.ink, crop.boxes[0])).astype(np.float32)
        (probabilities,) = self._session.run([self._output.name], {self._input.name: patches})
        return np.asarray(probabilities.sum(0))


def similar_fonts(folder: Path, name: str, top: int) -> tuple[Face, list[tuple[Face, float]]]:
    """Return the named font, and the `top` others with the nearest mean fc7 vectors.

    A family's name stands for its most regular face, and its other faces are left out.
    """
    classes = Classes.load(folder)
    faces, own = classes.faces, choose_faces(classes.faces, classes.families, [name])
    try:
        features = np.load(folder / FEATURES_FILE, allow_pickle=False).reshape(len(faces), -1)
    except (OSError, ValueError, EOFError) as error:
        raise ModelError(f"{folder / FEATURES_FILE}: missing or damaged") from error
    anchor = most_regular(faces, own)
    distances = np.linalg.norm(features - features[anchor], axis=1)
    nearest = [number for number in distances.argsort().tolist() if number not in own]
    return faces[anchor], [(faces[number], float(distances[number])) for number in nearest[:top]]
