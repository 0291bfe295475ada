"""Which font files can show a face, and what the user must be told about them."""

import io
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from deepfont.errors import FontError
from deepfont.fonts.faces import Face
from deepfont.fonts.families import BUILT_IN, known_families
from deepfont.fonts.opening import read_file
from deepfont.fonts.rendering.shaping import Typeface
from deepfont.fonts.styles import WIDTH_NAMES
from deepfont.get.downloads import SavedFace, downloaded_face
from deepfont.get.offers import no_package, offer_for
from deepfont.retype.font_files import FontFiles, cut_of
from deepfont.web.css import css_from_font, css_without_font
from deepfont.web.library import Library
from deepfont.web.schemas import FaceFacts, Subset

FIRST_CJK = 0x2E80  # The characters from here on can fill megabytes, so they are sent apart.
DAMAGE = FontError, OSError, ValueError, AttributeError  # A damaged download raises one of these.
LEARNED = "This face was learned from pictures or a PDF, so it has no font file to preview."


class Preview(NamedTuple):
    """The facts about a face, and a function that returns the file of each of their subsets."""

    facts: FaceFacts
    files: dict[str, Callable[[], bytes]]


def find_preview(library: Library, face: Face) -> Preview:
    """Prefer the user's file of a face, and then a download, an installed font or a stand-in."""
    try:
        typeface = library.font_files().own_typeface(face)
    except FontError as error:
        return _nothing(face, f"No preview: {error}.")
    own = _from_own_file(face, typeface) if typeface else None
    learned = LEARNED if library.is_own(face) else ""
    known = known_families().get(face.family.removesuffix(BUILT_IN))
    family = library.identifier.families.get(face.family, known)
    # A user's family may have no more than its name in common with a built-in one.
    if not (known and family) or (known.license, known.url) != (family.license, family.url):
        return own or _nothing(face, learned or "No preview: this font's file is not here.")
    facts, files = _from_download(face, is_open=known.is_open)
    if not (own or facts.exact):
        own = _from_installed(face, library.font_files())
    if not own:
        note = facts.note if files else f"{learned} {facts.note}".strip()
        return Preview(replace(facts, note=note), files)
    if facts.install != face.family:  # The download is a twin's or an alternative's, or none.
        return own
    # The user's file may be a subset, such as a site's Latin letters. The download has the rest.
    subsets = own.facts.subsets + (facts.subsets if facts.exact else [])
    whole = replace(own.facts, subsets=subsets, download=facts.download, install=facts.install)
    return Preview(whole, own.files | files)


def _nothing(face: Face, note: str) -> Preview:
    return Preview(FaceFacts(css_without_font(face), note), {})


def _from_own_file(face: Face, typeface: Typeface) -> Preview:
    codes = sorted(typeface.font.face.unicodes)
    groups = groupby(codes, lambda code: "alphabets" if code < FIRST_CJK else "cjk")
    parts = {name: list(group) for name, group in groups}
    subsets = [Subset(name, _ranges(part)) for name, part in parts.items()]
    facts = FaceFacts(css_from_font(face, typeface.font), "", subsets, exact=True)
    return Preview(facts, {name: partial(typeface.static, part) for name, part in parts.items()})


def _from_installed(face: Face, files: FontFiles) -> Preview | None:
    wanted = face.weight or 400, bool(face.italic), cut_of(face)
    with suppress(*DAMAGE):
        for file in files.weights_of(face):
            if (file.face.weight, file.face.italic, cut_of(file.face)) == wanted:
                return _from_own_file(face, file.open(""))
    return None


def _from_download(face: Face, *, is_open: bool) -> Preview:
    family = face.family.removesuffix(BUILT_IN)
    candidates = (family,) if is_open else offer_for(family).alternatives
    if not (wanted := next((name for name in candidates if offer_for(name).package), None)):
        return _nothing(face, f"{no_package(family)}. If you have its file, add it to preview it.")
    offered = offer_for(wanted).family
    what = _relation(family, wanted, offered)
    passed = f" {candidates[0]} is not on Fontsource." if wanted != candidates[0] else ""
    css = partial(css_without_font, face, [wanted, offered])
    try:
        saved = downloaded_face(face._replace(family=wanted))
        files = {f.subset: saved.folder / f.name for f in saved.web_fonts} if saved else {}
        read = {name: _read_subset(path, path.stat().st_mtime_ns) for name, path in files.items()}
    except DAMAGE:
        saved = None  # The download is damaged, so it is offered again.
    if not saved:
        note = what and f"The preview is in {offered}{what}.{passed}"
        return Preview(FaceFacts(css(), note, download=offered, install=offered), {})
    lack = _lack(face, saved)
    facts = FaceFacts(
        css(100 if what else next(iter(read.values()))[1]),
        (what or lack) and f"Shown in {saved.face.name}{what}.{passed} {lack}".strip(),
        [Subset(name, ranges) for name, (ranges, _) in read.items()],
        exact=is_open and not lack,
        # An earlier release saved only the Latin subsets, and no CSS.
        download=None if any(saved.folder.glob("*.css")) else offered,
        install=offered,
    )
    return Preview(facts, {name: partial(read_file, path) for name, path in files.items()})


def _relation(family: str, wanted: str, offered: str) -> str:
    """Return the end of a sentence that says how the `offered` family is related to `family`."""
    alternative = f", a free alternative to {family}" if wanted != family else ""
    twin = f", which has the same Latin letters as {wanted}" if offered != wanted else ""
    return twin + alternative


def _lack(face: Face, saved: SavedFace) -> str:
    """Say how the nearest downloaded face falls short of `face`, if it does."""
    lacking = [f"{cut} cut"] if (cut := cut_of(face)) else []
    if face.weight not in (None, saved.face.weight):
        lacking.append(f"weight {face.weight}")
    if bool(face.italic) != saved.face.italic:
        lacking.append("italic" if face.italic else "upright face")
    return f"The download has no {' and no '.join(lacking)}." if lacking else ""


@lru_cache(256)
def _read_subset(path: Path, _modified: int) -> tuple[list[tuple[int, int]], float]:
    """Return a web font's characters, and its width in percent."""
    from fontTools.ttLib import TTFont

    try:
        font = TTFont(io.BytesIO(read_file(path)))
        widths = dict(enumerate(WIDTH_NAMES, 1))
        return _ranges(font.getBestCmap()), widths.get(font["OS/2"].usWidthClass, 100)
    except Exception as error:  # fontTools passes on whatever a damaged table trips.
        raise FontError("the web font is damaged") from error


def _ranges(codes: Iterable[int]) -> list[tuple[int, int]]:
    """Return the first and last of each run of consecutive numbers."""
    runs = (list(run) for _, run in groupby(enumerate(sorted(codes)), lambda at: at[1] - at[0]))
    return [(run[0][1], run[-1][1]) for run in runs]
