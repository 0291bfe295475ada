"""The web fonts and license in one of Fontsource's packages, and the CSS that loads them."""

import io
import json
import re
import tarfile
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from deepfont.errors import DownloadError
from deepfont.fonts.faces import Face
from deepfont.fonts.styles import style_name

FONT_FILE = r"{}-(?P<subset>[a-z0-9-]+)-(?P<weight>\d{{3}})-(?P<slope>normal|italic)\.woff2"
RANGES_FILE = "unicode.json"  # It gives each subset's CSS unicode-range.
LICENSE_FILE = r"LICENSE(\.md|\.txt)?"
LARGEST_UNPACKED, LARGEST_KEPT = 1_000_000_000, 300_000_000  # bytes


class WebFont(NamedTuple):
    """The file of one subset of a face."""

    name: str
    subset: str
    """Such as "latin-ext", "cyrillic" or "japanese"."""
    unicode_range: str | None
    """As CSS writes it. A CJK subset has none, and serves whatever the others lack."""


@dataclass(frozen=True, slots=True)
class Package:
    """A family's files. The subsets of each face start with Latin."""

    faces: dict[Face, list[WebFont]]
    files: dict[str, bytes]
    """By name, with the license first, so that no font is ever saved without it."""
    slices: dict[Face, dict[str, bytes]]
    """A CJK face also comes in about a hundred numbered files. Only they have its rarer signs."""

    def css(self) -> str:
        """Return the rules for all faces. Where subsets overlap, a browser takes the last."""
        return "\n".join(
            _rule(face, font)
            for face, fonts in self.faces.items()
            for font in sorted(fonts, key=lambda font: not font.unicode_range)[::-1]
        )


def read_package(tarball: bytes, name: str, family: str) -> Package:
    """Read the package that Fontsource calls `name`, such as "pt-serif", as `family`."""
    font_file = FONT_FILE.format(re.escape(name))
    try:
        files = _unpack(tarball, rf"{font_file}|{LICENSE_FILE}|{RANGES_FILE}|metadata\.json")
        ranges = dict(json.loads(files.get(RANGES_FILE, b"{}")))
        stated = json.loads(files.get("metadata.json", b"{}")).get("family", "")
    except (tarfile.TarError, zlib.error, EOFError, ValueError, TypeError, AttributeError) as error:
        raise DownloadError("the package is damaged") from error
    if str(stated).lower() == family.lower():
        family = stated  # A family that is not in the table may have been typed in lowercase.
    faces = group_by_face(files, name, family, ranges)
    licenses = [file for file in files if re.fullmatch(LICENSE_FILE, file)]
    if not faces or not licenses:
        raise DownloadError(f"the package has no {'license' if faces else 'web fonts'}")
    fonts = [font.name for subsets in faces.values() for font in subsets]
    numbered = group_by_face(files, name, family, ranges, slices=True)
    slices = {face: {f.name: files[f.name] for f in numbered.get(face, [])} for face in faces}
    kept = {file: files[file] for file in (*licenses, *fonts, RANGES_FILE) if file in files}
    return Package(faces, kept, slices)


def group_by_face(
    files: Iterable[str], name: str, family: str, ranges: dict[str, str], *, slices: bool = False
) -> dict[Face, list[WebFont]]:
    """Sort a package's named subsets, with Latin first, or else its `slices`, into faces."""
    pattern = re.compile(FONT_FILE.format(re.escape(name)))
    found = [match for file in files if (match := pattern.fullmatch(file))]
    found = [match for match in found if match["subset"].isdigit() == slices]
    found.sort(key=lambda match: (not match["subset"].startswith("latin"), match["subset"]))
    faces: dict[Face, list[WebFont]] = {}
    for match in sorted(found, key=lambda match: (match["weight"], match["slope"] == "italic")):
        weight, italic = int(match["weight"]), match["slope"] == "italic"
        style = style_name(weight, italic) + (f" {weight}" if weight % 100 else "")
        font = WebFont(match[0], match["subset"], ranges.get(match["subset"]))
        faces.setdefault(Face(family, style, weight, italic), []).append(font)
    return faces


def _unpack(tarball: bytes, wanted: str) -> dict[str, bytes]:
    """Read the wanted files by plain names. No path or link in the archive is ever followed."""
    files, unpacked, kept = {}, 0, 0
    with tarfile.open(fileobj=io.BytesIO(tarball), mode="r|gz") as archive:
        for member in archive:
            match = re.fullmatch(f"[^/]+/(?:files/)?({wanted})", member.name)
            unpacked, kept = unpacked + member.size, kept + member.size * bool(match)
            if unpacked > LARGEST_UNPACKED or kept > LARGEST_KEPT:
                raise DownloadError("the package is too large once unpacked")
            if match and member.isfile() and (content := archive.extractfile(member)):
                files[match[1]] = content.read()
    return files


def _rule(face: Face, font: WebFont) -> str:
    properties = {
        "font-family": json.dumps(face.family, ensure_ascii=False),
        "font-style": "italic" if face.italic else "normal",
        "font-weight": face.weight,
        "font-display": "swap",
        "src": f'url("{font.name}") format("woff2")',
        "unicode-range": font.unicode_range,
    }
    lines = "".join(f"  {key}: {value};\n" for key, value in properties.items() if value)
    return f"@font-face {{\n{lines}}}\n"
