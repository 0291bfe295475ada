"""Describing many faces at once: from their font files, or again from a catalog's own rasters."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from deepfont.catalog.sources import Source, read_sources
from deepfont.catalog.specimens import Description, describe, draw_specimens
from deepfont.catalog.store import Catalog
from deepfont.encoder.runtime import Encoder
from deepfont.errors import ModelError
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


def build_catalog(
    fonts: FontSet,
    encoder: Encoder,
    cache: Path | None = None,
    on_face: Callable[[], object] = lambda: None,
) -> Catalog:
    """Describe every face, and keep only the descriptors."""
    from deepfont.synthesis.shaping import Typeface

    def describe_file(file: FaceFile) -> Description:
        description = describe(draw_specimens(Typeface.open(file, cache)), encoder)
        on_face()
        return description

    descriptions = list(on_all_cores(describe_file, fonts.files))
    return Catalog.of(encoder, [file.face for file in fonts.files], fonts.families, descriptions)


def open_catalog(path: Path, encoder: Encoder) -> Catalog:
    """Read a catalog. If another encoder made it, describe its faces again, in memory."""
    catalog = Catalog.load(path)
    if catalog.encoder == encoder.fingerprint:
        return catalog
    if (sources := read_sources(path)) is None:
        raise ModelError(f"{path}: was not made by this encoder, and has no rasters to start from")
    import logging

    logging.getLogger("deepfont").warning(
        "Another encoder made the catalog, so its faces are being described again. "
        "To do that once for all, run: deepfont index -o CATALOG"
    )
    return described_again(catalog, sources, encoder)


def described_again(catalog: Catalog, sources: list[Source], encoder: Encoder) -> Catalog:
    """Return a catalog of the same faces by another encoder, from their stored rasters."""
    descriptions = list(on_all_cores(lambda source: describe(source.specimens, encoder), sources))
    return Catalog.of(encoder, catalog.faces, catalog.families, descriptions)
