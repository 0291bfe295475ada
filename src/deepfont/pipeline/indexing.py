"""Font files in, a catalog out."""

import os
from collections.abc import Iterable
from pathlib import Path

from deepfont.catalog.index import IndexReport, Progress, update_catalog
from deepfont.files import DATA, PathLike
from deepfont.fonts.system import system_folders
from deepfont.model.folder import Model


def index(
    fonts: PathLike | Iterable[PathLike],
    output: PathLike,
    *,
    system: bool = False,
    model: PathLike | None = None,
    on_face: Progress | None = None,
) -> IndexReport:
    """Make a catalog of font files and folders, or bring one up to date.

    With `system`, the installed fonts are added. `on_face` is told how many faces are done, and
    how many there are. Raises FontError if no font can be used.
    """
    roots = [Path(fonts)] if isinstance(fonts, str | os.PathLike) else list(map(Path, fonts))
    roots += system_folders() if system else []
    return update_catalog(roots, Path(output), Model.open(Path(model or DATA)), on_face)
