"""Downloading open fonts from Fontsource's packages, and finding those already downloaded."""

import re
import tarfile
import tempfile
import unicodedata
from pathlib import Path
from typing import IO

from platformdirs import user_data_path

from deepfont.errors import DownloadError
from deepfont.files import write_bytes
from deepfont.fonts.faces import Face, did_you_mean, name_key
from deepfont.fonts.families import BUILT_IN, known_families
from deepfont.fonts.registry import NotInRegistryError, fetch_package

LATIN_FILE = re.compile(r"[^/]+/files/([a-z0-9-]+-latin(-ext)?-\d{3}-(normal|italic)\.woff2)")
LICENSE_FILE = re.compile(r"[^/]+/(LICENSE(\.md|\.txt)?)")
LARGEST_UNPACKED, LARGEST_KEPT = 1_000_000_000, 50_000_000  # bytes


def downloads_folder() -> Path:
    """Return the folder that holds each downloaded family's own."""
    return user_data_path("deepfont", appauthor=False) / "fonts"


def package_name(family: str) -> str:
    """Return Fontsource's name for a family, such as "pt-serif"."""
    plain = unicodedata.normalize("NFKD", family).encode("ascii", "ignore").decode()
    return re.sub(r"[^a-z0-9]+", "-", plain.lower()).strip("-")


def download_family(family: str, folder: Path | None = None) -> list[Path]:
    """Save a family's Latin web fonts and its license in a folder of its name, within `folder`."""
    known = known_families()
    spellings = {name_key(name): name for own in known for name in (*known[own].aliases, own)}
    family = family.removesuffix(BUILT_IN)
    family = spellings.get(name_key(family), family)
    name = package_name(family)
    with tempfile.TemporaryFile() as file:
        try:
            fetch_package(f"@fontsource/{name or '-'}", file)
        except NotInRegistryError as error:
            raise NotInRegistryError(
                f"Fontsource does not have {family!r}{_elsewhere(family, spellings)}"
            ) from error
        files = _unpack(file)
    target = (folder or downloads_folder()) / name
    for file_name in sorted(files):  # the license first, so that no font is ever without it
        write_bytes(target / file_name, files[file_name])
    return [target / file_name for file_name in sorted(files)]


def downloaded_file(face: Face) -> Path | None:
    """Return the downloaded file of the family that is nearest to `face`, if there is any."""

    def distance(path: Path) -> tuple[bool, int]:
        weight, slope = path.stem.split("-")[-2:]
        return (slope == "italic") != bool(face.italic), abs(int(weight) - (face.weight or 400))

    folder = downloads_folder() / package_name(face.family.removesuffix(BUILT_IN))
    return min(folder.glob("*-latin-[0-9][0-9][0-9]-*.woff2"), key=distance, default=None)


def _elsewhere(family: str, spellings: dict[str, str]) -> str:
    """Say where a family that has no package can be had, or what may have been meant."""
    known = known_families()
    if family in known:
        return f"; get it from {known[family].url}"
    clones = [
        name for name in known if name_key(family) in map(name_key, known[name].stands_in_for)
    ]
    if clones:
        return f", which is not free; {' and '.join(clones)} can stand in for it"
    return did_you_mean(family, spellings)


def _unpack(file: IO[bytes]) -> dict[str, bytes]:
    """Read the wanted files by plain names. No path or link in the archive is ever followed."""
    files, unpacked, kept = {}, 0, 0
    try:
        with tarfile.open(fileobj=file, mode="r|gz") as archive:
            for member in archive:
                wanted = LATIN_FILE.fullmatch(member.name) or LICENSE_FILE.fullmatch(member.name)
                unpacked, kept = unpacked + member.size, kept + member.size * bool(wanted)
                if unpacked > LARGEST_UNPACKED or kept > LARGEST_KEPT:
                    raise DownloadError("the package is too large once unpacked")
                if wanted and member.isfile() and (content := archive.extractfile(member)):
                    files[wanted[1]] = content.read()
    except (tarfile.TarError, EOFError) as error:
        raise DownloadError("the package is damaged") from error
    fonts = [name for name in files if name.endswith(".woff2")]
    if not fonts or len(fonts) == len(files):
        raise DownloadError(f"the package has no {'license' if fonts else 'Latin web fonts'}")
    return files
