"""An image in, its fonts out."""

import os
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, reduce
from operator import add
from pathlib import Path

import numpy as np

from deepfont.catalog.store import Catalog
from deepfont.errors import ImageError, ModelError
from deepfont.files import DATA, PathLike
from deepfont.fonts.faces import FONT_SUFFIXES, Face
from deepfont.imaging.crops import Crop
from deepfont.imaging.documents import Document, open_document
from deepfont.imaging.frames import Box, clip_box, search_region
from deepfont.imaging.loading import ImageSource, load_image, source_path
from deepfont.imaging.pixels import Floats, Page
from deepfont.matching.calibration import softmax, verdict
from deepfont.matching.choices import choose_faces
from deepfont.matching.designs import Designs
from deepfont.matching.engine import Ranking
from deepfont.matching.glyphs import GlyphMatcher
from deepfont.matching.lookup import glyphs_by_name, glyphs_in_file
from deepfont.matching.models import open_engine
from deepfont.matching.pages import read_boxes, read_page
from deepfont.matching.placing import Run, by_prominence, join_neighbors, to_line
from deepfont.results import NAMED_SCRIPTS, Font, Result, Similar


class FontIdentifier:
    """Names the fonts in a picture or a document.

    Make one and reuse it: it loads the model once, and threads can share it. `model` is a folder
    that `deepfont train` or `train-encoder` wrote; the default is the model in the package. With
    a `catalog` from `deepfont index`, only its fonts are named, or the model's too if
    `with_builtin`. With `families`, only those are.
    """

    def __init__(
        self,
        model: PathLike | None = None,
        *,
        families: Iterable[str] = (),
        catalog: PathLike | Catalog | None = None,
        with_builtin: bool = False,
    ) -> None:
        own_fonts = Path(catalog) if isinstance(catalog, str | os.PathLike) else catalog
        engine = open_engine(DATA if model is None else Path(model), own_fonts)
        own = engine.own if isinstance(engine, GlyphMatcher) else range(0)
        offered: Sequence[int] = own if own and not with_builtin else range(len(engine.faces))
        if names := [families] if isinstance(families, str) else list(families):
            chosen = choose_faces([engine.faces[n] for n in offered], engine.families, names)
            offered = [offered[number] for number in chosen]
        if names or own:
            engine.favor(offered if names else own)
        self.engine, self._offered = engine, np.array(offered)
        self.families = engine.families
        self.own_families = frozenset(engine.faces[number].family for number in own)
        """The families in `catalog`."""
        self._designs = Designs(engine.faces, engine.families, offered, preferred=own)

    @cached_property
    def faces(self) -> list[Face]:
        """The faces that can be named. One that a catalog has in several releases is here once."""
        return list(dict.fromkeys(self.engine.faces[number] for number in self._offered))

    @cached_property
    def _places(self) -> list[int]:
        """For each of the engine's faces on offer, its place in `faces`."""
        places = {face: place for place, face in enumerate(self.faces)}
        return [places[self.engine.faces[number]] for number in self._offered]

    def identify(
        self,
        image: ImageSource,
        *,
        top: int = 5,
        page: int = 1,
        box: Sequence[float] | None = None,
        boxes: Iterable[Sequence[float]] | None = None,
    ) -> Result:
        """Return the fonts in a path, a file's bytes, a PIL image or an RGB array.

        Each font has up to `top` matches. `box` is a region to search; `boxes` are lines or words
        that your own OCR found. Raises ImageError if the image cannot be read.
        """
        with open_document(image) as document:
            return self._identify(document, source_path(image), page, top, box, boxes)

    def identify_many(
        self,
        images: Iterable[ImageSource],
        *,
        top: int = 5,
        pages: Container[int] | None = None,
        box: Sequence[float] | None = None,
    ) -> Iterator[Result]:
        """Yield a result for each image, and for each of the `pages` of a document, in order.

        One that cannot be read has its `error` set.
        """
        for image in images:
            path = source_path(image)
            try:
                with open_document(image) as document:
                    for number in document.numbers(pages):
                        try:
                            yield self._identify(document, path, number, top, box)
                        except ImageError as error:
                            yield Result(path, number, error=str(error), pages=document.pages)
            except ImageError as error:
                yield Result(path, error=str(error))

    def probabilities(self, image: ImageSource) -> Floats | None:
        """Return a probability for each of `faces` in a picture of one line; None if no text."""
        if sightings := self.engine.read(Crop(load_image(image))):
            evidence = reduce(add, (sighting.evidence for sighting in sightings))
            chances = softmax(self.engine.score(evidence).log_odds[self._offered])
            return np.asarray(np.bincount(self._places, chances))
        return None

    def similar(self, font: PathLike, *, top: int = 5) -> list[Similar]:
        """Return the designs nearest to a named family or face, or to a font file's.

        For a commercial font, by its file or by a name such as "Arial", these are its free
        alternatives. Raises DataError for an unknown name, and FontError for a bad file.
        """
        is_file = os.path.isfile(font)  # noqa: PTH113 (which takes any text, however long)
        if isinstance(font, str) and not is_file and Path(font).suffix.lower() not in FONT_SUFFIXES:
            return self.similar_to_name(font, top=top)
        glyphs = glyphs_in_file(self.matcher, Path(font))
        return self._designs.nearest(self.matcher.comparer.resemblance(glyphs), top)

    def similar_to_name(self, name: str, *, top: int = 5) -> list[Similar]:
        """Do as `similar` does, but never take the name for a path."""
        glyphs, family = glyphs_by_name(self.matcher, name)
        return self._designs.nearest(self.matcher.comparer.resemblance(glyphs), top, besides=family)

    @property
    def matcher(self) -> GlyphMatcher:
        """The engine, for what a classifier cannot do."""
        if not isinstance(self.engine, GlyphMatcher):
            raise ModelError("this needs an encoder; a classifier has no glyphs to compare")
        return self.engine

    def _identify(
        self,
        document: Document,
        path: str | None,
        number: int,
        top: int,
        box: Sequence[float] | None,
        boxes: Iterable[Sequence[float]] | None = None,
    ) -> Result:
        if top < 1:
            raise ValueError(f"top must be at least 1, not {top}")
        if box is not None and boxes is not None:
            raise ValueError("give box or boxes, not both")
        page = document.page(number)
        height, width = page.pixels.shape[:2]
        if boxes is None:
            region = search_region(box, (height, width))
            regions: list[Box | None] = [region]
            runs = read_page(self.engine, page.pixels, region)
        else:
            regions = [clip_box(b, (height, width)) for b in boxes]
            runs = read_boxes(self.engine, page.pixels, regions)
        fonts = [
            self._font(page, [runs[member] for member in members], ranking, top)
            for members, ranking in self.engine.group([run.sighting for run in runs])
        ]
        found = Result(
            path, number, width, height, fonts=by_prominence(fonts), pages=document.pages
        )
        found = replace(found, missing_fonts=page.missing_fonts([r for r in regions if r]))
        return replace(found, dpi=page.dpi, embedded_fonts=page.embedded_fonts)

    def _font(self, page: Page, runs: list[Run], ranking: Ranking, top: int) -> Font:
        latin = runs[0].sighting.script in NAMED_SCRIPTS
        probabilities = softmax(ranking.log_odds) * (ranking.known if latin else 1e-6)
        ranked = self._designs.rank(probabilities, top, capitals=ranking.capitals)
        best, face = ranked[0]
        calibrated = isinstance(self.engine, GlyphMatcher)
        offered = self._designs.offered_share(probabilities) if calibrated else None
        return Font(
            verdict(best.probability, offered, ranking.surely_latin),
            tuple(match for match, _ in ranked),
            tuple(to_line(page, run, self.engine.em_scale(face)) for run in join_neighbors(runs)),
        )
