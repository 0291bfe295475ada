"""The fonts that a server matches against and previews, with those that users upload."""

import hashlib
import tempfile
import threading
import time
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path

from deepfont.engine.catalog.sources import Source, read_sources
from deepfont.engine.catalog.store import Catalog
from deepfont.errors import DataError, FontError
from deepfont.fonts.faces import Face, Family
from deepfont.fonts.families import known_families
from deepfont.fonts.pdf_names import face_from_pdf_name
from deepfont.identifier import FontIdentifier
from deepfont.indexing.entries import Entry, index_fonts, to_catalog
from deepfont.retype.font_files import FontFiles

MOST_ADDED_BYTES = 200_000_000
SEARCH_LASTS = 10  # A font that is installed while the server runs is seen after this many seconds.


class NoSuchFaceError(DataError):
    """A request names a face that the server does not know."""


class Library:
    """Holds the identifier, and replaces it when fonts are added."""

    def __init__(
        self, model: Path | None = None, catalog: Path | None = None, with_builtin: bool = False
    ) -> None:
        self._model, self._with_builtin = model, with_builtin or not catalog
        self._identifiers = self._first = self._identifiers_of(catalog)
        self._catalog = self.identifier.matcher.own_catalog if catalog else None
        self._indexed: dict[Face, Source] = {}
        if catalog and self._catalog:
            sources = read_sources(catalog, sheets=False) or []
            self._indexed = dict(zip(self._catalog.faces, sources, strict=False))
        self.added: dict[Face, Entry] = {}
        self._files: dict[str, bytes] = {}
        self._recent: tuple[float, FontFiles] | None = None
        self._changing = threading.Lock()
        self.progress: tuple[int, int] | None = None
        """While fonts are being added, how many faces are done, and how many there are."""
        self.identifier_for(open_only=False)  # A bad model must stop the server from starting.

    @property
    def identifier(self) -> FontIdentifier:
        """The identifier that names every font."""
        return self.identifier_for(open_only=False)

    @cached_property
    def auditor(self) -> FontIdentifier:
        """The identifier for a brand check. No upload can add a font to the brand."""
        if self._with_builtin:
            return self._first(False)
        return FontIdentifier(self._model, catalog=self._catalog, with_builtin=True)

    def identifier_for(self, *, open_only: bool) -> FontIdentifier:
        """Return the identifier that leaves out commercial fonts, or the one that does not."""
        return self._identifiers(open_only)

    def add(self, files: list[tuple[str, bytes]]) -> list[str]:
        """Index font files, each a name and its bytes. Return why any was skipped."""
        with self._changing:
            contents = {hashlib.sha256(data).hexdigest(): data for _, data in files}
            if sum(map(len, (self._files | contents).values())) > MOST_ADDED_BYTES:
                raise FontError("too many fonts for the page; use `deepfont index` and --catalog")
            try:
                entries, skipped = self._index(files)
            finally:
                self.progress = None
            if not entries:
                raise FontError("; ".join(skipped))
            self._use(self.added | entries, self._files | contents)
        return skipped

    def remove(self, name: str | None = None) -> None:
        """Forget the uploaded face that has a name, or else all of them."""
        with self._changing:
            kept = {face: e for face, e in self.added.items() if name not in (None, face.name)}
            self._use(kept, self._files)

    def is_own(self, face: Face) -> bool:
        """Tell whether a face was indexed or uploaded."""
        return face in self.added or face in self._indexed

    def face(self, name: str) -> Face:
        """Find a face of the catalog, or one of a known family that only a PDF names."""
        if found := [face for face in self.identifier.faces if face.name == name]:
            return found[-1]
        if (face := face_from_pdf_name(name)) and face.family in known_families():
            return face
        raise NoSuchFaceError(f"the catalog has no face {name!r}")

    def family(self, face: Face) -> Family:
        """Return the facts about the family of a face that `face` found."""
        return self.identifier.families.get(face.family) or known_families()[face.family]

    def font_files(self, *, download: bool = False) -> FontFiles:
        """Return the files that text can be set in. A recent search of the folders is reused."""
        if not download and (recent := self._recent) and time.monotonic() < recent[0]:
            return recent[1]
        own = self._indexed | {face: entry.source for face, entry in self.added.items()}
        files = FontFiles(own, self._files, download=download)
        self._recent = None if download else (time.monotonic() + SEARCH_LASTS, files)
        return files

    def search_again(self) -> None:
        """Note that the font files have changed."""
        self._recent = None

    def _use(self, added: dict[Face, Entry], files: dict[str, bytes]) -> None:
        """Match these uploaded faces from now on, and keep only their files."""
        identifiers = self._first
        if added:
            own = to_catalog(added, self.identifier.matcher.model)
            identifiers = self._identifiers_of(self._catalog + own if self._catalog else own)
            identifiers(False)  # If this fails, the server keeps the fonts that it had.
        self._files = {entry.source.digest: files[entry.source.digest] for entry in added.values()}
        self._identifiers, self.added = identifiers, added
        self.search_again()

    def _identifiers_of(self, catalog: Path | Catalog | None) -> Callable[[bool], FontIdentifier]:
        """Return a function that opens each of a catalog's two identifiers once, when asked."""

        @cache
        def identifier(open_only: bool) -> FontIdentifier:
            return FontIdentifier(
                self._model, catalog=catalog, with_builtin=self._with_builtin, open_only=open_only
            )

        return identifier

    def _index(self, files: list[tuple[str, bytes]]) -> tuple[dict[Face, Entry], list[str]]:
        def advance(done: int, total: int) -> None:
            self.progress = done, total

        names: dict[Path, str] = {}
        skipped: list[str] = []
        with tempfile.TemporaryDirectory() as folder:
            for number, (name, data) in enumerate(files):
                names[path := Path(folder, f"{number}", "Unnamed")] = name
                path.parent.mkdir()
                path.write_bytes(data)
            entries = index_fonts(names, self.identifier.matcher.model, skipped, on_face=advance)
        for path, name in names.items():
            skipped = [message.replace(str(path), name) for message in skipped]
        return entries, skipped
