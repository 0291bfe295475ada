"""The fonts that a server matches against and previews, with those that users upload."""

import hashlib
import tempfile
import threading
from pathlib import Path

from deepfont.catalog.index import Entry, index_fonts, to_catalog
from deepfont.catalog.sources import Source, read_sources
from deepfont.errors import FontError
from deepfont.fonts.downloads import downloaded_face
from deepfont.fonts.faces import Face
from deepfont.fonts.files import read_file, unpack_font
from deepfont.pipeline.identifier import FontIdentifier
from deepfont.synthesis.shaping import Typeface

MOST_ADDED_BYTES = 200_000_000


class Library:
    """Holds the identifier, and replaces it when fonts are added."""

    def __init__(
        self, model: Path | None = None, catalog: Path | None = None, with_builtin: bool = False
    ) -> None:
        self._model, self._with_builtin = model, with_builtin or not catalog
        self.identifier = self._first = FontIdentifier(
            model, catalog=catalog, with_builtin=with_builtin
        )
        self._catalog = self._first.matcher.own_catalog if catalog else None
        self._indexed: dict[Face, Source] = {}
        if catalog and self._catalog:
            sources = read_sources(catalog, sheets=False) or []
            self._indexed = dict(zip(self._catalog.faces, sources, strict=False))
        self.added: dict[Face, Entry] = {}
        self._files: dict[str, bytes] = {}
        self._changing = threading.Lock()

    def add(self, files: list[tuple[str, bytes]]) -> list[str]:
        """Index font files, each a name and its bytes. Return why any was skipped."""
        skipped: list[str] = []
        with self._changing, tempfile.TemporaryDirectory() as folder:
            contents = {hashlib.sha256(data).hexdigest(): data for _, data in files}
            if sum(map(len, (self._files | contents).values())) > MOST_ADDED_BYTES:
                raise FontError("too many fonts for the page; use `deepfont index` and --catalog")
            names = {Path(folder, f"{n}", "Unnamed"): name for n, (name, _) in enumerate(files)}
            for path, (_, data) in zip(names, files, strict=True):
                path.parent.mkdir()
                path.write_bytes(data)
            entries = index_fonts(names, self._first.matcher.model, skipped)
            for path, name in names.items():
                skipped = [message.replace(str(path), name) for message in skipped]
            if not entries:
                raise FontError("; ".join(skipped))
            added = self.added | entries
            own = to_catalog(added, self._first.matcher.model)
            own = self._catalog + own if self._catalog else own
            self.identifier = FontIdentifier(
                self._model, catalog=own, with_builtin=self._with_builtin
            )
            self._files |= {e.source.digest: contents[e.source.digest] for e in entries.values()}
            self.added = added
        return skipped

    def forget_added(self) -> None:
        """Go back to the fonts that the server started with."""
        with self._changing:
            self.identifier, self.added, self._files = self._first, {}, {}

    def font_file(self, face: Face) -> bytes | None:
        """Return a font for previews: the user's own, or else a downloaded one."""
        if source := self.added[face].source if face in self.added else self._indexed.get(face):
            path = Path(source.path)
            data = self._files.get(source.digest) or (read_file(path) if path.is_file() else b"")
            if hashlib.sha256(data).hexdigest() == source.digest:
                return Typeface(unpack_font(data), source.index_in_file, source.axes).static_latin()
        saved = downloaded_face(face)
        return read_file(saved.folder / saved.web_fonts[0].name) if saved else None
