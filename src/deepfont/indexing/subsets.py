"""Finding the web fonts in a folder that are only parts of another file there."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from deepfont.fonts.faces import name_key
from deepfont.fonts.families import known_families
from deepfont.get.packages import group_by_face

LATIN_FILE = re.compile(r"(.+)-latin-\d{3}-(normal|italic)\.woff2")
# These subsets have an alphabet that a catalog describes, and that the Latin subset lacks.
OTHER_ALPHABET = re.compile("cyrillic|greek|japanese|korean|chinese-.+")


def needless_subsets(paths: Iterable[Path]) -> dict[Path, Path]:
    """For each subset that adds nothing to another file of its folder, return that file.

    It is the face's TTF or OTF from `deepfont get`, or else its Latin subset. We go by the files'
    names, which are Fontsource's, since the names inside a subset are often not its face's.
    """
    folders = defaultdict(list)
    for path in paths:
        folders[path.parent].append(path)
    return {
        folder / part: folder / whole
        for folder, files in folders.items()
        for part, whole in _in_folder(files)
    }


def _in_folder(files: list[Path]) -> Iterator[tuple[str, str]]:
    desktop = {name_key(file.stem): file.name for file in files if file.suffix in (".ttf", ".otf")}
    names = {file.name for file in files}
    packages = {match[1] for name in names if (match := LATIN_FILE.fullmatch(name))}
    # The longest goes first, or "roboto-mono-latin" would pass for a subset of "roboto".
    for package in sorted(packages, key=len, reverse=True):
        for face, subsets in group_by_face(names, package, _family_of(package), {}).items():
            names -= {font.name for font in subsets}
            first, *others = subsets
            if whole := desktop.get(name_key(face.name)):
                yield from ((font.name, whole) for font in subsets)
            elif first.subset == "latin":
                parts = (font for font in others if not OTHER_ALPHABET.fullmatch(font.subset))
                yield from ((font.name, first.name) for font in parts)


def _family_of(package: str) -> str:
    """Return a package's family, whose name may differ: "dejavu-mono" is DejaVu Sans Mono."""
    scoped = f"@fontsource/{package}"
    return next((name for name, f in known_families().items() if f.package == scoped), package)
