"""The fonts that a server matches against and previews, with those that users upload."""

import hashlib
import tempfile
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path

from deepfont.engine.catalog.sources import Source, read_sources
from deepfont.engine.catalog.store import Catalog
from deepfont.errors import FontError
from deepfont.fonts.faces import Face
from deepfont.fonts.opening import read_file, unpack_font
from deepfont.fonts.rendering.shaping import Typeface
from deepfont.identifier import FontIdentifier
from deepfont.indexing.entries import Entry, index_fonts, to_catalog

MOST_ADDED_BYTES = 200_000_000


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
        self._changing = threading.Lock()
        self.progress: tuple[int, int] | None = None
        """While fonts are being added, how many faces are done, and how many there are."""
        self.identifier_for(open_only=False)  # A bad model must stop the server from starting.

    @property
    def identifier(self) -> FontIdentifier:
        """The identifier that names every font."""
        return self.identifier_for(open_only=False)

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
            added = self.added | entries
            own = to_catalog(added, self.identifier.matcher.model)
            identifiers = self._identifiers_of(self._catalog + own if self._catalog else own)
            identifiers(False)  # If this fails, the server keeps the fonts that it had.
            self._files |= {e.source.digest: contents[e.source.digest] for e in entries.values()}
            self._identifiers, self.added = identifiers, added
        return skipped

    def forget_added(self) -> None:
        """Go back to the fonts that the server started with."""
        with self._changing:
            self._identifiers, self.added, self._files = self._first, {}, {}

    def is_own(self, face: Face) -> bool:
        """Tell whether a face was indexed or uploaded."""
        return face in self.added or face in self._indexed

    def typeface(self, face: Face) -> Typeface | None:
        """Open the user's own file of a face, if it had one. Raises FontError if that is gone."""
        source = self.added[face].source if face in self.added else self._indexed.get(face)
        if not source or not source.path:  # A face that was learned from pictures has no path.
            return None
        path = Path(source.path)
        data = self._files.get(source.digest) or (read_file(path) if path.is_file() else b"")
        if hashlib.sha256(data).hexdigest() != source.digest:
            raise FontError(
                f"{path.name} has moved or changed since it was indexed; "
                "add the file here, or run `deepfont index` again"
            )
        return Typeface(unpack_font(data), source.index_in_file, source.axes)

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
