"""Making a catalog from font files."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from deepfont.catalog.specimens import Description, describe
from deepfont.catalog.store import STEPS, Catalog
from deepfont.encoder.runtime import Encoder
from deepfont.fonts.faces import FaceFile, FontSet
from deepfont.fonts.files import read_font
from deepfont.synthesis.shaping import Typeface


def build_catalog(
    fonts: FontSet,
    encoder: Encoder,
    cache: Path | None = None,
    on_face: Callable[[], object] = lambda: None,
) -> Catalog:
    """Describe every face, on all cores: the encoder runs outside Python's lock."""

    def describe_file(file: FaceFile) -> Description:
        description = describe(Typeface(read_font(file.path, cache), file.index), encoder)
        on_face()
        return description

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        glyphs, styles, em_scales = zip(*pool.map(describe_file, fonts.files), strict=True)
    faces = [file.face for file in fonts.files]
    return Catalog(
        encoder.fingerprint,
        faces,
        {face.family: fonts.families[face.family] for face in faces},
        np.rint(np.stack(glyphs, axis=1) * STEPS).astype(np.int8),
        np.rint(np.stack(styles, axis=1) * STEPS).astype(np.int8),
        np.array(em_scales, np.float32),
    )
