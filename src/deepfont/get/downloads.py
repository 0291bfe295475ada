"""Downloading open fonts from Fontsource's packages, and finding those already downloaded."""

import hashlib
import json
import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_data_path

from deepfont.errors import DownloadError
from deepfont.fonts.faces import Face
from deepfont.fonts.families import known_families
from deepfont.get.offers import Choice, choices_for, offer_for, package_name, why_not
from deepfont.get.packages import RANGES_FILE, Package, WebFont, group_by_face, read_package
from deepfont.get.registry import NotInRegistryError, fetch_package
from deepfont.io.files import check_replaceable, write_bytes

RECEIPT = ".deepfont-sha256"  # It lists the hashes of the files that a later download may replace.
Progress = Callable[[list[Face]], Iterable[Face]]


class Download(NamedTuple):
    """What was saved. `fonts` has the installable file of each face."""

    choice: Choice
    folder: Path
    fonts: dict[Face, Path]


class SavedFace(NamedTuple):
    """A downloaded face. Its web fonts, one for each subset with Latin first, are in `folder`."""

    face: Face
    folder: Path
    web_fonts: list[WebFont]


def downloads_folder() -> Path:
    """Return the folder that holds each downloaded family's own."""
    return user_data_path("deepfont", appauthor=False) / "fonts"


def download_family(
    name: str, parent: Path | None = None, *, web_only: bool = False, progress: Progress = iter
) -> Download:
    """Save the family that `name` means, or its twin, in a folder of its name within `parent`.

    `web_only` leaves out the installable files, which take most of the time.
    """
    from deepfont.get.desktop import desktop_font, open_web_font

    logging.getLogger("fontTools").setLevel(logging.ERROR)  # It notes each table that it skips.
    choice, package = _fetch(name)
    folder = (parent or downloads_folder()) / package_name(choice.offer.family)
    files, fonts = dict(package.files), {}
    for face in progress(list(package.faces)):
        subsets = {font.name: files[font.name] for font in package.faces[face]}
        if web_only:
            open_web_font(*next(iter(subsets.items())))
        else:
            file_name, files[file_name] = desktop_font(face, subsets, package.slices[face])
            fonts[face] = folder / file_name
    files[f"{folder.name}.css"] = package.css().encode()
    with writing_in(folder):
        _save(files, folder, ours=parent is None)
    return Download(choice, folder, fonts)


def downloaded_face(face: Face) -> SavedFace | None:
    """Return the downloaded face of the family, or of its twin, that is nearest to `face`."""

    def distance(other: Face) -> tuple[bool, int]:
        return other.italic != bool(face.italic), abs((other.weight or 400) - (face.weight or 400))

    offer = offer_for(face.family)
    folder = downloads_folder() / package_name(offer.family)
    try:
        ranges = json.loads((folder / RANGES_FILE).read_bytes())
    except (FileNotFoundError, ValueError):  # The faces can be used without it.
        ranges = {}
    names = (path.name for path in folder.glob("*.woff2"))
    faces = group_by_face(names, _short(offer.package or folder.name), offer.family, ranges)
    nearest = min(faces, key=distance, default=None)
    return SavedFace(nearest, folder, faces[nearest]) if nearest else None


@contextmanager
def writing_in(folder: Path) -> Iterator[None]:
    """Explain a failure to write in `folder`."""
    try:
        yield
    except OSError as error:
        raise DownloadError(f"cannot write in {folder}: {str(error.strerror).lower()}") from error


def _fetch(name: str) -> tuple[Choice, Package]:
    choices = choices_for(name)
    for choice in choices:
        if package := choice.offer.package:
            try:
                tarball = fetch_package(package)
            except NotInRegistryError:
                if choice.offer.family in known_families():
                    raise  # The package exists, so it is the user's registry that lacks it.
                continue
            return choice, read_package(tarball, _short(package), choice.offer.family)
    raise NotInRegistryError(why_not(choices[-1]))


def _short(package: str) -> str:
    """Return a package's name without its scope. The names of its font files start with this."""
    return package.rpartition("/")[2]


def _save(files: dict[str, bytes], folder: Path, *, ours: bool) -> None:
    """Write all of the files, or none if one would replace a file of the user's."""
    receipt = folder / RECEIPT
    hashes = set(map(_hash, files.values()))
    if not ours:
        hashes.update(receipt.read_bytes().split() if receipt.exists() else [])
        for name in files:
            check_replaceable(folder / name, lambda path: _hash(path.read_bytes()) in hashes)
        write_bytes(receipt, b"\n".join(sorted(hashes)))
    for name, data in files.items():
        write_bytes(folder / name, data)


def _hash(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()
