"""Font files, PDFs and pictures in, a catalog out."""

import os
from collections.abc import Iterable
from pathlib import Path

from deepfont.catalog.index import Progress
from deepfont.catalog.updating import IndexReport, update_catalog
from deepfont.files import DATA, PathLike
from deepfont.fonts.system import system_folders
from deepfont.model.folder import Model

Paths = PathLike | Iterable[PathLike]


def index(
    fonts: Paths = (),
    output: PathLike | None = None,
    *,
    pictures: Paths = (),
    system: bool = False,
    model: PathLike | None = None,
    on_face: Progress | None = None,
) -> IndexReport:
    """Make the catalog `output` of font files, folders of them and PDFs, or bring it up to date.

    `pictures` are folders that hold a folder of pictures for each family. With `system`, the
    installed fonts are added. `on_face` is told how many faces are done, and how many there are;
    and then the same of the PDFs and pictures. Raises FontError if no font can be used or learned.
    """
    if output is None:
        raise TypeError("index() needs an output: the catalog to make or update")
    roots = _paths(fonts) + (system_folders() if system else [])
    encoder = Model.open(Path(model or DATA))
    return update_catalog(roots, _paths(pictures), Path(output), encoder, on_face)


def _paths(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths))
