"""The DeepFont classifier, run from its ONNX export: the paper's 15 patches vote."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from deepfont.catalog.classes import FEATURES_FILE, ONNX_FILE, Classes
from deepfont.encoder.patches import tight_line, voting_patches
from deepfont.errors import ModelError
from deepfont.fonts.faces import Face
from deepfont.imaging.crops import Crop
from deepfont.imaging.frames import Frame
from deepfont.imaging.ink import ink_color
from deepfont.imaging.pixels import Floats
from deepfont.matching.choices import choose_faces, most_regular
from deepfont.matching.engine import Group, Ranking, Sighting
from deepfont.sessions import open_session


class Classifier:
    """A model folder that `deepfont train` wrote. Its evidence is a sum of softmax vectors."""

    def __init__(self, folder: Path) -> None:
        classes = Classes.load(folder)
        self.faces, self.families = classes.faces, classes.families
        self._priors: Floats = np.zeros(len(self.faces))
        try:
            self._session = open_session(folder / ONNX_FILE)
        except Exception as error:  # ONNX Runtime's errors share no base class
            raise ModelError(f"{folder / ONNX_FILE}: missing or damaged") from error
        self._input, self._output = self._session.get_inputs()[0], self._session.get_outputs()[0]
        if self._output.shape[-1] != len(self.faces):
            raise ModelError(f"{folder}: {ONNX_FILE} is not for the fonts that the folder lists")

    def read(self, crop: Crop, *, closely: bool = True) -> list[Sighting[Floats]]:
        """Classify the patches of the line in a crop, if it has one. It is never split."""
        if not crop.boxes:
            return []
        left, top, right, bottom = box = crop.boxes[0]
        patches = voting_patches(tight_line(crop.ink, box)).astype(np.float32)
        (votes,) = self._session.run([self._output.name], {self._input.name: patches})
        frame, color = (
            Frame(left, top, right - left, bottom - top),
            ink_color(crop.pixels, crop.ink, box),
        )
        return [Sighting(votes.sum(0), frame, (0, frame.width), color)]

    def group(self, sightings: Sequence[Sighting[Floats]]) -> list[Group]:
        """Gather the lines that have the same winner."""
        winners: dict[int, list[int]] = {}
        for number, sighting in enumerate(sightings):
            winners.setdefault(int(self.score(sighting.evidence).log_odds.argmax()), []).append(
                number
            )
        return [
            Group(members, self.score(np.sum([sightings[n].evidence for n in members], axis=0)))
            for members in winners.values()
        ]

    def score(self, evidence: Floats) -> Ranking:
        """Rank the faces by their mean probability."""
        return Ranking(np.log(evidence + 1e-30) + self._priors)

    def favor(self, faces: Sequence[int]) -> None:
        """Consider only these faces, since a classifier cannot tell that none of them fits."""
        self._priors = np.where(np.isin(np.arange(len(self.faces)), faces), 0, -np.inf)

    def em_scale(self, face: int) -> float:
        """The classifier measures no sizes, so there is nothing to correct."""
        return 1.0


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
