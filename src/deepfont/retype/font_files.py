"""Finding a face's font file among the user's catalog, earlier downloads and the system's fonts."""

import hashlib
import io
import logging
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Self

import uharfbuzz as hb

from deepfont.engine.catalog.sources import Source, read_sources
from deepfont.engine.catalog.store import Catalog
from deepfont.errors import FontError
from deepfont.fonts.faces import FONT_SUFFIXES, Face, name_key
from deepfont.fonts.families import BUILT_IN
from deepfont.fonts.folders import list_faces, settle_names
from deepfont.fonts.opening import read_file, read_font, unpack_font
from deepfont.fonts.pdf_names import STYLE_WORD
from deepfont.fonts.rendering.shaping import Typeface
from deepfont.fonts.system import system_folders
from deepfont.get.downloads import SavedFace, download_family, downloaded_face
from deepfont.get.offers import offer_for
from deepfont.io.files import visible_files

PLAIN_WORDS = re.compile(rf"\b({STYLE_WORD}|roman|[1-9][05]0)\b", re.IGNORECASE)
UNPACKED = ".unpacked"  # This folder in a download saves unpacking its web fonts each time.


@dataclass(frozen=True, eq=False)
class FontFile:
    """A face that is on this computer."""

    face: Face
    open: Callable[[str], Typeface]
    """Opens as much of the face as a text needs. Raises FontError if it is gone or damaged."""


class FontFiles:
    """The fonts that text can be set in.

    `own` are the faces of the user's catalog. `contents` has, by their SHA-256, those of its files
    that are only in memory. With `download`, a family that is missing may be fetched.
    """

    def __init__(
        self,
        own: Mapping[Face, Source] | None = None,
        contents: Mapping[str, bytes] | None = None,
        *,
        download: bool = False,
    ) -> None:
        self._own, self._contents, self._download = own or {}, contents or {}, download
        self._families: dict[str, list[FontFile]] = {}

    @classmethod
    def of_catalog(cls, path: Path, *, download: bool = False) -> Self:
        """Use the fonts that a catalog was made from, before any others."""
        sources = read_sources(path, sheets=False) or []
        return cls(dict(zip(Catalog.load(path).faces, sources, strict=False)), download=download)

    def own_typeface(self, face: Face) -> Typeface | None:
        """Open the user's own file of a face, if it had one. Raises FontError if that is gone."""
        source = self._own.get(face)
        return self._open_source(source) if source and source.path else None

    def weights_of(self, face: Face) -> list[FontFile]:
        """Return the family's weights in the cut and slope nearest to `face`, lightest first."""

        def kind(file: FontFile) -> tuple[bool, bool, int, str]:
            cut = name_key(cut_of(file.face))
            other_slope = bool(file.face.italic) != bool(face.italic)
            return cut != name_key(cut_of(face)), other_slope, len(cut), cut

        if face.family not in self._families:
            self._families[face.family] = list(self._find(face.family))
        files = self._families[face.family]
        nearest = min(map(kind, files), default=None)
        weights = {file.face.weight or 400: file for file in files[::-1] if kind(file) == nearest}
        return [weights[weight] for weight in sorted(weights)]

    def fetch(self, family: str) -> bool:
        """Download a family if that is allowed and possible, and tell whether it was."""
        if not (self._download and offer_for(family).package) or downloaded_face(Face(family)):
            return False
        download_family(family, web_only=True)
        self._families.clear()
        return True

    def _find(self, family: str) -> Iterator[FontFile]:
        """Yield all the files of a family, the most trusted first."""
        for face, source in self._own.items():
            if face.family == family and source.path:  # A face learned from pictures has no path.
                yield _whole(face, partial(self._open_source, source))
        wanted = (Face(family, None, w, i) for w in range(100, 1000, 50) for i in (False, True))
        if downloaded_face(Face(family)):
            for saved in {s.face: s for s in map(downloaded_face, wanted) if s}.values():
                yield FontFile(saved.face, _Subsets(saved).open)
        if not family.endswith(BUILT_IN):  # The system's font of this name is likely the user's.
            yield from self._installed(family)

    def _open_source(self, source: Source) -> Typeface:
        path = Path(source.path)
        data = self._contents.get(source.digest) or (read_file(path) if path.is_file() else b"")
        if hashlib.sha256(data).hexdigest() != source.digest:
            raise FontError(
                f"{path.name} has moved or changed since it was indexed; "
                "add the file here, or run `deepfont index` again"
            )
        return Typeface(unpack_font(data), source.index_in_file, source.axes)

    def _installed(self, family: str) -> Iterator[FontFile]:
        key, found = name_key(family), []
        for path, names in self._system_names.items():
            if key.encode("ascii", "ignore") in names:
                with suppress(FontError):
                    found += list_faces(path, read_font(path), instances=True, any_script=True)
        for file, _ in settle_names(found, {}, []):
            if name_key(file.face.family) == key:
                yield _whole(file.face, partial(Typeface.open, file))

    @cached_property
    def _system_names(self) -> dict[Path, bytes]:
        """The letters of each installed file's name tables. Parsing them all would take seconds."""
        names = {}
        for folder in system_folders():
            for path in visible_files(folder, FONT_SUFFIXES, lambda path, reason: None):
                with suppress(hb.HarfBuzzError, UnicodeError):
                    blob = hb.Blob.from_file_path(path)
                    faces = (hb.Face(blob, index) for index in range(hb.Face(blob).count))
                    tables = b"".join(face.reference_table("name").data for face in faces)
                    names[path] = tables.translate(None, b"\0 -_").lower()
        return names


class _Subsets:
    """A downloaded face, which comes as one web font for each script."""

    def __init__(self, saved: SavedFace) -> None:
        self._paths = [saved.folder / font.name for font in saved.web_fonts]
        self._open, self._family = cache(self._joined), saved.face.family

    def open(self, text: str) -> Typeface:
        """Open the one subset that has all of a text, or else join those that it needs."""
        needed, lacking = list[Path](), set(text)
        for path in self._paths:
            has = set(filter(self._open(path).has, text))
            if has == set(text):
                return self._open(path)
            if has & lacking or not needed:
                needed.append(path)
                lacking -= has
        return self._open(*needed)

    def _joined(self, *paths: Path) -> Typeface:
        try:
            files = [read_font(path, path.parent / UNPACKED) for path in paths]
            return Typeface(files[0] if len(files) == 1 else _join(files))
        except Exception as error:  # fontTools passes on whatever a damaged table trips.
            raise FontError(
                f'the download is damaged; run deepfont get "{self._family}"'
            ) from error


def _join(subsets: list[bytes]) -> bytes:
    from fontTools.ttLib import TTFont

    from deepfont.get.joining import font_bytes, join_subsets

    logging.getLogger("fontTools").setLevel(logging.ERROR)  # It notes each table that it skips.
    return font_bytes(join_subsets([TTFont(io.BytesIO(subset)) for subset in subsets]))


def cut_of(face: Face) -> str:
    """Return what a face's style says besides weight and slope, such as "Condensed" or "6pt"."""
    return " ".join(PLAIN_WORDS.sub("", face.style or "").split())


def _whole(face: Face, open_file: Callable[[], Typeface]) -> FontFile:
    opened = cache(open_file)
    return FontFile(face, lambda text: opened())
