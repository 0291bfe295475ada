"""Describing many faces at once: from their font files, or again from a catalog's own rasters."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from deepfont.engine.catalog.sources import Source, read_sources
from deepfont.engine.catalog.specimens import Description, Specimen, describe, draw_specimens
from deepfont.engine.catalog.store import Catalog
from deepfont.engine.model.folder import Model
from deepfont.errors import FontError, ModelError
from deepfont.fonts.faces import FaceFile, FontSet

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def on_all_cores(work: Callable[[Item], Outcome], items: Iterable[Item]) -> Iterator[Outcome]:
    """Map in threads, since the encoder runs outside Python's lock."""
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        yield from pool.map(work, items)
    finally:
        pool.shutdown(cancel_futures=True)


def describe_fonts(
    files: Iterable[FaceFile], model: Model, cache: Path | None = None
) -> Iterator[tuple[list[Specimen], Description] | FontError]:
    """Draw and describe each face, or say why it cannot be. Every font file is indexed by this."""
    from deepfont.fonts.rendering.shaping import Typeface

    def describe_font(file: FaceFile) -> tuple[list[Specimen], Description] | FontError:
        try:
            specimens = draw_specimens(Typeface.open(file, cache))
        except FontError as error:
            return error
        return specimens, describe(specimens, model)

    return on_all_cores(describe_font, files)


def build_catalog(
    fonts: FontSet,
    model: Model,
    cache: Path | None = None,
    on_face: Callable[[], object] = lambda: None,
    wanted: Callable[[Description], bool] = lambda description: True,
) -> Catalog:
    """Make a catalog, of descriptors only, of the faces that can be drawn and are `wanted`."""
    faces, descriptions = [], []
    for file, outcome in zip(fonts.files, describe_fonts(fonts.files, model, cache), strict=True):
        on_face()
        if not isinstance(outcome, FontError) and wanted(outcome[1]):
            faces.append(file.face)
            descriptions.append(outcome[1])
    if not faces:
        raise FontError("none of the faces can be drawn")
    return Catalog.of(model, faces, fonts.families, descriptions)


def open_catalog(path: Path, model: Model) -> Catalog:
    """Read a catalog. If another encoder made it, describe its faces again, in memory."""
    catalog = Catalog.load(path)
    if catalog.is_by(model):
        return catalog
    if (sources := read_sources(path)) is None:
        raise ModelError(f"{path}: was not made by this encoder, and has no rasters to start from")
    import logging

    logging.getLogger("deepfont").warning(
        "Another encoder made the catalog, so its faces are being described again. "
        "To save the result, run: deepfont index -o CATALOG"
    )
    return described_again(catalog, sources, model)


def described_again(catalog: Catalog, sources: list[Source], model: Model) -> Catalog:
    """Return a catalog of the same faces by another encoder, from their stored rasters."""
    descriptions = list(on_all_cores(lambda source: describe_source(source, model), sources))
    return Catalog.of(model, catalog.faces, catalog.families, descriptions)


def describe_source(source: Source, model: Model) -> Description:
    """Describe a face from the rasters that a user's catalog keeps of it."""
    return describe(source.specimens, model)._replace(pictured=source.kind != "font")
