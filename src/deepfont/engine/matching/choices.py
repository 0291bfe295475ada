"""From the names that a user types to faces."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from deepfont.errors import DataError
from deepfont.fonts.faces import Face, Family, did_you_mean, name_key
from deepfont.fonts.pdf_names import face_from_pdf_name, face_from_style

FOUNDRY = re.compile("^(ITC|FF) ", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Choice:
    """Which of a model's faces a user wants named."""

    families: tuple[str, ...] = ()
    with_builtin: bool = False
    """Whether the model's faces are named beside those of the user's catalog."""
    open_only: bool = False

    def offered(
        self, faces: list[Face], families: dict[str, Family], own: Sequence[int] = ()
    ) -> Sequence[int]:
        """Return the numbers of the faces to name. `own` are those of the user's catalog."""
        offered: Sequence[int] = own if own and not self.with_builtin else range(len(faces))
        if self.open_only:
            offered = [n for n in offered if families[faces[n].family].is_open or n in own]
        if not self.families:
            return offered
        chosen = choose_faces([faces[number] for number in offered], families, self.families)
        return [offered[number] for number in chosen]


class Names:
    """Finds faces by their own name, their family's, an alias, or what it stands in for."""

    def __init__(self, faces: list[Face], families: dict[str, Family]) -> None:
        self._numbers: dict[str, list[int]] = {}
        self._spellings: dict[str, str] = {}
        # Later kinds of name win: "Archivo Black" is a family before it is a face of Archivo.
        # A CJK family may be an alias too, since its Latin letters are another family's.
        for pairs in (
            [(s, n) for n, face in enumerate(faces) for s in families[face.family].stands_in_for],
            [(face.name, n) for n, face in enumerate(faces)],
            [(s, n) for n, f in enumerate(faces) for s in (f.family, *families[f.family].aliases)],
        ):
            found: dict[str, list[int]] = {}
            for name, number in pairs:
                found.setdefault(name, []).append(number)
            for name, numbers in found.items():
                self._numbers[name_key(name)], self._spellings[name_key(name)] = numbers, name

    def find(self, name: str) -> list[int]:
        """Return the numbers of the faces that `name` stands for; none if it is unknown."""
        if numbers := self._numbers.get(name_key(name)):
            return numbers
        # A vendor or a PDF may have its own spelling, such as "Trajan Pro" or "Arial-BoldMT".
        if not (face := face_from_pdf_name(name)):
            return []
        has_style = face.style != "Regular" or face_from_style("", re.split("[ ,-]", name)[-1])
        plain = FOUNDRY.sub("", face.name if has_style else face.family)
        keys = (name_key(f"{foundry} {plain}") for foundry in ("", "ITC", "FF"))
        return next(filter(None, map(self._numbers.get, keys)), [])

    def unknown(self, name: str) -> DataError:
        """Return an error for a name that was not found, with the nearest ones."""
        return DataError(f"the model has no font {name!r}{did_you_mean(name, self._spellings)}")


def choose_faces(faces: list[Face], families: dict[str, Family], names: Iterable[str]) -> list[int]:
    """Return the numbers of the named faces, in order. Raises DataError for an unknown name."""
    known, chosen = Names(faces, families), set()
    for name in names:
        if not (numbers := known.find(name)):
            raise known.unknown(name)
        chosen.update(numbers)
    return sorted(chosen)


def most_regular(faces: list[Face], numbers: Iterable[int]) -> int:
    """Return the face that stands for a family: upright, and nearest to the regular weight."""
    return min(numbers, key=lambda n: (bool(faces[n].italic), abs((faces[n].weight or 400) - 400)))
