"""An image in, its fonts out."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from deepfont.catalog.classes import RECORD_FILE
from deepfont.encoder.runtime import ENCODER_FILE
from deepfont.errors import ImageError, ModelError
from deepfont.files import DATA
from deepfont.imaging.ink import ink_color
from deepfont.imaging.loading import ImageSource, load_image
from deepfont.imaging.pixels import Floats, Pixels
from deepfont.matching.calibration import softmax, verdict
from deepfont.matching.choices import choose_faces
from deepfont.matching.classifier import Classifier
from deepfont.matching.designs import Designs
from deepfont.matching.engine import Engine, Sighting
from deepfont.matching.glyphs import GlyphMatcher
from deepfont.results import Font, Line, Result


class FontIdentifier:
    """Names the font in an image of one line of text.

    Make one and reuse it: it loads the model once, and threads can share it. `model` is a folder
    that `deepfont train` or `train-encoder` wrote; the default is the model in the package. With
    `families`, only those are considered.
    """

    def __init__(
        self, model: str | os.PathLike[str] | None = None, *, families: Iterable[str] = ()
    ) -> None:
        engine = _open_engine(DATA if model is None else Path(model))
        names = [families] if isinstance(families, str) else list(families)
        chosen = choose_faces(engine.faces, engine.families, names) if names else None
        self._engine, self._chosen = engine, np.array(chosen or range(len(engine.faces)))
        self.faces = [engine.faces[number] for number in chosen] if chosen else engine.faces
        """The faces that can be named."""
        self.families = engine.families
        self._designs = Designs(self.faces, self.families)

    def identify(self, image: ImageSource, *, top: int = 5) -> Result:
        """Return up to `top` matches for a path, a file's bytes, a PIL image or an RGB array.

        Raises ImageError if the image cannot be read.
        """
        if top < 1:
            raise ValueError(f"top must be at least 1, not {top}")
        pixels = load_image(image)
        sighting = self._engine.read(pixels)
        fonts = (self._font(pixels, sighting, top),) if sighting else ()
        return Result(_path(image), width=pixels.shape[1], height=len(pixels), fonts=fonts)

    def identify_many(self, images: Iterable[ImageSource], *, top: int = 5) -> Iterator[Result]:
        """Yield a result for each image, in order. One that cannot be read has its `error` set."""
        for image in images:
            try:
                yield self.identify(image, top=top)
            except ImageError as error:
                yield Result(_path(image), error=str(error))

    def probabilities(self, image: ImageSource) -> Floats | None:
        """Return a probability for each of `faces`, or None if the image has no text."""
        if sighting := self._engine.read(load_image(image)):
            return softmax(self._engine.score(sighting.evidence).log_odds[self._chosen])
        return None

    def _font(self, pixels: Pixels, sighting: Sighting[Any], top: int) -> Font:
        log_odds, similarity = self._engine.score(sighting.evidence)
        ranked = self._designs.rank(
            softmax(log_odds[self._chosen]), top, capitals=sighting.capitals
        )
        best, face = ranked[0]
        closeness = None if similarity is None else float(similarity[self._chosen].max())
        scale = self._engine.em_scale(int(self._chosen[face]))
        line = Line(
            box=sighting.box,
            angle=round((sighting.angle + 180) % 360 - 180, 1),
            size_px=sighting.em and round(sighting.em * scale, 1),
            color=ink_color(pixels, sighting.ink, sighting.box),
            script=sighting.script,
        )
        return Font(
            verdict(best.probability, closeness, sighting.script),
            tuple(replace(match, probability=round(match.probability, 4)) for match, _ in ranked),
            (line,),
        )


def _open_engine(folder: Path) -> Engine[Any]:
    if (folder / RECORD_FILE).exists():
        return Classifier(folder)
    if (folder / ENCODER_FILE).exists():
        return GlyphMatcher.load(folder)
    raise ModelError(f"{folder}: not a finished model; it has no {RECORD_FILE} or {ENCODER_FILE}")


def _path(image: ImageSource) -> str | None:
    return os.fspath(image) if isinstance(image, str | os.PathLike) else None
