"""From the names that a user types to faces."""

import difflib
import unicodedata
from collections.abc import Iterable

from deepfont.errors import DataError
from deepfont.fonts.faces import Face, Family


def name_key(name: str) -> str:
    """Reduce a name so that "Roboto-BoldItalic" and "roboto bold italic" are equal."""
    return "".join(c for c in unicodedata.normalize("NFKC", name).casefold() if c not in " -_")


class Names:
    """Finds faces by their own name, their family's, or one of its aliases."""

    def __init__(self, faces: list[Face], families: dict[str, Family]) -> None:
        self._numbers: dict[str, list[int]] = {}
        self._spellings: dict[str, str] = {}
        # Later kinds of name win: "Archivo Black" is a family before it is a face of Archivo.
        for pairs in (
            [(alias, n) for n, face in enumerate(faces) for alias in families[face.family].aliases],
            [(face.name, n) for n, face in enumerate(faces)],
            [(face.family, n) for n, face in enumerate(faces)],
        ):
            found: dict[str, list[int]] = {}
            for name, number in pairs:
                found.setdefault(name, []).append(number)
            for name, numbers in found.items():
                self._numbers[name_key(name)], self._spellings[name_key(name)] = numbers, name

    def find(self, name: str) -> list[int]:
        """Return the numbers of the faces that `name` stands for; none if it is unknown."""
        return self._numbers.get(name_key(name), [])

    def unknown(self, name: str) -> DataError:
        """Return an error for a name that was not found, with the nearest ones."""
        near = difflib.get_close_matches(name_key(name), self._spellings)
        hint = "; did you mean " + " or ".join(repr(self._spellings[key]) for key in near) + "?"
        return DataError(f"the model has no font {name!r}{hint if near else ''}")


def choose_faces(faces: list[Face], families: dict[str, Family], names: Iterable[str]) -> list[int]:
    """Return the numbers of the named faces, in order. Raises DataError for an unknown name."""
    known, chosen = Names(faces, families), set()
    for name in names:
        if not (numbers := known.find(name)):
            raise known.unknown(name)
        chosen.update(numbers)
    return sorted(chosen)
