"""An image in, its fonts out."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from deepfont.encoder.reading import Reading
from deepfont.errors import ImageError
from deepfont.files import DATA
from deepfont.imaging.ink import ink_color
from deepfont.imaging.loading import ImageSource, load_image
from deepfont.imaging.pixels import Pixels
from deepfont.matching.calibration import log_priors, probabilities, verdict
from deepfont.matching.designs import Designs
from deepfont.matching.evidence import Evidence
from deepfont.matching.glyphs import GlyphMatcher
from deepfont.results import Font, Line, Result

ALL_CAPITALS = 0.85  # not 1, since "O", "S" and "V" are also read as lowercase


class FontIdentifier:
    """Names the font in an image of one line of text.

    Make one and reuse it: it loads the model once, and threads can share it. `model` is a
    folder that `deepfont train-encoder` wrote; the default is the model in the package.
    """

    def __init__(self, model: str | os.PathLike[str] | None = None) -> None:
        self._matcher = GlyphMatcher.load(DATA if model is None else Path(model))
        catalog = self._matcher.catalog
        self._priors = log_priors(catalog.faces, catalog.families)
        self._designs = Designs(catalog.faces, catalog.families)

    def identify(self, image: ImageSource, *, top: int = 5) -> Result:
        """Return up to `top` matches for a path, a file's bytes, a PIL image or an RGB array.

        Raises ImageError if the image cannot be read.
        """
        if top < 1:
            raise ValueError(f"top must be at least 1, not {top}")
        pixels = load_image(image)
        reading = self._matcher.read(pixels)
        fonts = (self._font(pixels, reading, top),) if reading else ()
        return Result(_path(image), width=pixels.shape[1], height=len(pixels), fonts=fonts)

    def identify_many(self, images: Iterable[ImageSource], *, top: int = 5) -> Iterator[Result]:
        """Yield a result for each image, in order. One that cannot be read has its `error` set."""
        for image in images:
            try:
                yield self.identify(image, top=top)
            except ImageError as error:
                yield Result(_path(image), error=str(error))

    def _font(self, pixels: Pixels, reading: Reading, top: int) -> Font:
        columns = reading.columns
        evidence = Evidence.of(columns)
        scores = self._matcher.score(evidence)
        ranked = self._designs.rank(
            probabilities(scores, self._priors), top, capitals=evidence.capitals > ALL_CAPITALS
        )
        best, face = ranked[0]
        latin = columns.script == "latin"
        size = columns.em * reading.frame.height * float(self._matcher.catalog.em_scales[face])
        line = Line(
            box=reading.box,
            angle=round((reading.angle + 180) % 360 - 180, 1),
            size_px=round(size, 1),
            color=ink_color(pixels, reading.ink, reading.box),
            script=columns.script,
        )
        return Font(
            verdict(best.probability, float(scores.similarity.max())) if latin else "closest",
            tuple(replace(match, probability=round(match.probability, 4)) for match, _ in ranked),
            (line,),
        )


def _path(image: ImageSource) -> str | None:
    return os.fspath(image) if isinstance(image, str | os.PathLike) else None
