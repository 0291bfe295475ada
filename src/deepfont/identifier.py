"""An image in, its fonts out."""

import os
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Protocol

import numpy as np

from deepfont.engine.catalog.store import Catalog
from deepfont.engine.matching.calibration import softmax
from deepfont.engine.matching.choices import Choice
from deepfont.engine.matching.designs import Designs
from deepfont.engine.matching.matcher import Matcher
from deepfont.engine.model.folder import ENCODER_FILE, Model
from deepfont.engine.pipeline import Pipeline
from deepfont.errors import ModelError, page_error
from deepfont.fonts.faces import FONT_SUFFIXES, Face
from deepfont.io.documents import Document, open_document
from deepfont.io.files import DATA, PathLike
from deepfont.io.frames import Box, clip_box, search_region
from deepfont.io.loading import ImageSource, load_image, source_path
from deepfont.io.pages import Page
from deepfont.io.pixels import Floats, Pixels
from deepfont.paper.classifier.classes import RECORD_FILE
from deepfont.results import Font, Result, Similar
from deepfont.similar import SimilarFonts

OnPage = Callable[[Result, Pixels], object]
FURTHER_STYLE = 0.5  # Each further style of a family stands out less than another family would.


class Engine(Protocol):
    """Names the fonts on a page, each with up to `top` matches."""

    @property
    def designs(self) -> Designs:
        """The model's faces, and which of them can be named."""

    @property
    def matcher(self) -> Matcher:
        """The glyph matcher. An engine that has none raises ModelError."""

    def fonts_in_region(self, page: Page, region: Box, top: int) -> list[Font]:
        """Find the lines in a region, and name their fonts."""

    def fonts_in_boxes(self, page: Page, boxes: Sequence[Box | None], top: int) -> list[Font]:
        """Name the fonts of the lines or words in some boxes. None is a box outside the page."""

    def log_odds(self, pixels: Pixels) -> Floats | None:
        """Score each of the model's faces by a picture of one line; None if it has no text."""


def open_engine(folder: Path, catalog: Path | Catalog | None, choice: Choice) -> Engine:
    """Open a model, with a user's catalog if one is given."""
    if (folder / RECORD_FILE).exists():
        if catalog:
            raise ModelError(
                f"{folder}: a classifier knows only its own fonts, and takes no catalog"
            )
        from deepfont.paper.classifier.engine import ClassifierEngine

        return ClassifierEngine(folder, choice)
    if (folder / ENCODER_FILE).exists():
        return Pipeline(Matcher.open(Model.open(folder), catalog), choice)
    raise ModelError(f"{folder}: not a finished model; it has no {RECORD_FILE} or {ENCODER_FILE}")


class FontIdentifier:
    """Names the fonts in a picture or a document.

    Make one and reuse it: it loads the model once, and threads can share it. `model` is a folder
    that `deepfont train` or `train-encoder` wrote; the default is the model in the package. With
    a `catalog` from `deepfont index`, only its fonts are named, or the model's too if
    `with_builtin`. With `families`, only those are. With `open_only`, the model's commercial
    fonts are left out, and their nearest open ones are named.
    """

    def __init__(
        self,
        model: PathLike | None = None,
        *,
        families: Iterable[str] = (),
        catalog: PathLike | Catalog | None = None,
        with_builtin: bool = False,
        open_only: bool = False,
    ) -> None:
        own_fonts = Path(catalog) if isinstance(catalog, str | os.PathLike) else catalog
        names = (families,) if isinstance(families, str) else tuple(families)
        folder = DATA if model is None else Path(model)
        self.engine = open_engine(folder, own_fonts, Choice(names, with_builtin, open_only))
        self._designs = designs = self.engine.designs
        self.families = designs.families
        self.own_families = frozenset(designs.faces[number].family for number in designs.own)
        """The families in `catalog`."""

    @cached_property
    def faces(self) -> list[Face]:
        """The faces that can be named. One that a catalog has in several releases is here once."""
        return list(dict.fromkeys(self._designs.faces[n] for n in self._designs.offered))

    @cached_property
    def _places(self) -> list[int]:
        """For each of the engine's faces on offer, its place in `faces`."""
        places = {face: place for place, face in enumerate(self.faces)}
        return [places[self._designs.faces[number]] for number in self._designs.offered]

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
        on_page: OnPage | None = None,
    ) -> Iterator[Result]:
        """Yield a result for each image, and for each of the `pages` of a document, in order.

        One that cannot be read, or fails in any unexpected way, has its `error` set. `on_page` is
        given each other result with its page's pixels, so that you can draw on them without
        decoding the file again.
        """
        if top < 1:
            raise ValueError(f"top must be at least 1, not {top}")
        seen: dict[int, Pixels] = {}

        def keep(result: Result, pixels: Pixels) -> None:
            seen[result.page] = pixels

        for image in images:
            path = source_path(image)
            with ExitStack() as stack:
                try:
                    document = stack.enter_context(open_document(image))
                    numbers = document.numbers(pages)
                except Exception as error:
                    yield Result(path, error=page_error(error))
                    continue
                for number in numbers:
                    try:
                        result = self._identify(document, path, number, top, box, on_page=keep)
                    except Exception as error:
                        result = Result(path, number, error=page_error(error), pages=document.pages)
                    if on_page and not result.error:  # What it raises is not the page's fault.
                        on_page(result, seen[number])
                    seen.clear()
                    yield result

    def identify_page(self, page: Page, boxes: Iterable[Sequence[float]]) -> Result:
        """Return the fonts in some boxes of a page that is already decoded, each with one match."""
        return self._identify(Document(lambda _: page), None, 1, 1, None, boxes)

    def probabilities(self, image: ImageSource) -> Floats | None:
        """Return a probability for each of `faces` in a picture of one line; None if no text."""
        if (log_odds := self.engine.log_odds(load_image(image))) is None:
            return None
        return np.asarray(np.bincount(self._places, softmax(log_odds[self._designs.offered])))

    def similar(self, font: PathLike, *, top: int = 5) -> list[Similar]:
        """Return the designs nearest to a named family or face, or to a font file's.

        For a commercial font, by its file or by a name such as "Arial", these are its free
        alternatives. Raises DataError for an unknown name, and FontError for a bad file.
        """
        is_file = os.path.isfile(font)  # noqa: PTH113 (which takes any text, however long)
        if isinstance(font, str) and not is_file and Path(font).suffix.lower() not in FONT_SUFFIXES:
            return self.similar_to_name(font, top=top)
        return self._similar.to_file(Path(font), top)

    def similar_to_name(self, name: str, *, top: int = 5) -> list[Similar]:
        """Do as `similar` does, but never take the name for a path."""
        return self._similar.to_name(name, top)

    @cached_property
    def _similar(self) -> SimilarFonts:
        return SimilarFonts(self.matcher.model, self.matcher.catalog, self._designs)

    @property
    def matcher(self) -> Matcher:
        """The glyph matcher. Raises ModelError for a classifier, which has none."""
        return self.engine.matcher

    def _identify(
        self,
        document: Document,
        path: str | None,
        number: int,
        top: int,
        box: Sequence[float] | None,
        boxes: Iterable[Sequence[float]] | None = None,
        on_page: OnPage | None = None,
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
            fonts = self.engine.fonts_in_region(page, region, top)
        else:
            regions = [clip_box(b, (height, width)) for b in boxes]
            fonts = self.engine.fonts_in_boxes(page, regions, top)
        if page.spans:
            from deepfont.engine.pdf_facts.applying import with_pdf_facts

            fonts = with_pdf_facts(fonts, page, regions, rows_are_boxes=boxes is not None)
        result = Result(
            path,
            number,
            width,
            height,
            fonts=by_prominence(fonts),
            dpi=page.dpi,
            embedded_fonts=page.embedded_fonts,
            pages=document.pages,
            missing_fonts=page.missing_fonts([region for region in regions if region]),
        )
        if on_page:
            on_page(result, page.whole)
        return result


def by_prominence(fonts: list[Font]) -> tuple[Font, ...]:
    """Sort fonts so that the one which a reader sees first comes first."""
    seen, ranks = Counter[str](), []
    for font in sorted(fonts, key=_prominence, reverse=True):
        ranks.append((_prominence(font) * FURTHER_STYLE ** seen[font.matches[0].family], font))
        seen[font.matches[0].family] += 1
    return tuple(font for _, font in sorted(ranks, key=lambda rank: -rank[0]))


def _prominence(font: Font) -> float:
    """Weigh the area that a font covers by its size, so that a headline counts for more."""
    sides = [(ln.box[2] - ln.box[0], ln.box[3] - ln.box[1], ln.size_px) for ln in font.lines]
    return sum(
        max(width, height) * (size or min(width, height)) ** 2 for width, height, size in sides
    )
