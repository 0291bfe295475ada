"""From probabilities for faces to a list of designs, each under its best-known name."""

from collections.abc import Sequence
from functools import cached_property
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from deepfont.fonts.faces import Face, Family
from deepfont.io.pixels import Floats
from deepfont.results import Match

SMALL_CAPITALS = " SC"
# Text that looks like a clone may be in the commercial original, whose usual stand-in is then worth
# listing even if its letters differ.
ORIGINAL_SHARE = 0.02
CANDIDATE = 0.05  # A match that is less probable than this is listed only for its looks.


class Designs:
    """The families of a catalog, and which of them are one design.

    Only the faces that are `offered` are named; the others still take their share of the
    probability. Among twins, the name of the user's `own` face comes before the best-known one.
    """

    def __init__(
        self,
        faces: list[Face],
        families: dict[str, Family],
        offered: Sequence[int] | None = None,
        own: Sequence[int] = (),
    ) -> None:
        self.faces, self.families, self.own = faces, families, own
        self.offered = range(len(faces)) if offered is None else offered
        self._offers_all = len(self.offered) == len(faces)
        self.facts = list(families.values())
        self._numbers = {name: number for number, name in enumerate(families)}
        self._faces: dict[str, list[int]] = {}

    @cached_property
    def family_of(self) -> NDArray[np.intp]:
        """(faces,) the place of each face's family in `families` and in `facts`."""
        return np.fromiter(map(self._numbers.__getitem__, map(itemgetter(0), self.faces)), np.intp)

    @cached_property
    def is_offered(self) -> NDArray[np.bool_]:
        """(faces,) whether each face can be named."""
        chosen = np.full(len(self.faces), self._offers_all)
        if not self._offers_all:
            chosen[list(self.offered)] = True
        return chosen

    def faces_of(self, family: str) -> list[int]:
        """Return the numbers of a family's faces."""
        if family not in self._faces:
            found = np.flatnonzero(self.family_of == self._numbers.get(family, -1))
            self._faces[family] = found.tolist()
        return self._faces[family]

    def members(self, family: str) -> list[int]:
        """Return the numbers of those of a family's faces that are on offer."""
        faces = self.faces_of(family)
        return faces if self._offers_all else [n for n in faces if self.is_offered[n]]

    def rank(
        self,
        probabilities: Floats,
        top: int,
        *,
        capitals: bool,
        among: NDArray[np.int32] | None = None,
        is_latin: bool = False,
    ) -> list[tuple[Match, int]]:
        """Return the `top` designs, each with the number of its best face.

        `capitals` says that the text has no lowercase, which makes an "SC" family a twin. With
        `among`, the faces that have the text's script, no other family lends a design its name.
        If the text `is_latin`, improbable families that were made for other scripts come last.
        """
        able = None if among is None else self._has_faces(among)
        totals = np.bincount(self.family_of, probabilities, len(self.facts))
        clones, usual = self._clones
        shares = ORIGINAL_SHARE * totals[clones]
        np.add.at(totals, usual, shares)
        np.subtract.at(totals, clones, shares)
        # A family on offer also stands for its twins that are not.
        claims, (copies, hidden) = totals.copy(), self._hidden_twins
        np.add.at(claims, copies, totals[hidden])
        if is_latin:
            claims[self._has_other_script & (claims < CANDIDATE)] = -1
        ranked: list[tuple[float, int, list[str]]] = []
        used: set[str] = set()
        for number in self._on_offer[np.argsort(-claims[self._on_offer])]:
            if (found := self._names[number]) in used:
                continue
            # Twins add up, so a design further down may yet overtake the last one taken.
            if len(ranked) >= top and claims[number] < ranked[top - 1][0] / 2:
                break
            lenders = [t for t in self._twins(found, capitals, able) if t not in used]
            best = self._best_known(found, lenders, probabilities)
            family = self.faces[best].family
            twins = self._twins(family, capitals, able)
            names = {family, *twins} - used
            used |= names
            total = sum(totals[self._numbers[name]] for name in names if name in self._numbers)
            ranked.append((float(total), best, twins))
            ranked.sort(key=lambda entry: -entry[0])
            if len(ranked) > 2 * top:
                break
        return [(self._match(best, total, twins), best) for total, best, twins in ranked[:top]]

    def stand_ins(self, family: str) -> list[str]:
        """Return a family's twins, and the families that were drawn to replace it or them."""
        design = {family, *self.families[family].twins} & self.families.keys()
        clones = (n for n in self._clones[0].tolist() if design & {*self.facts[n].stands_in_for})
        return sorted({*design, *(self._names[number] for number in clones)} - {family})

    def match(self, face: int, probability: float, *, capitals: bool = False) -> Match:
        """Describe one face as a match."""
        return self._match(face, probability, self._twins(self.faces[face].family, capitals))

    @cached_property
    def _names(self) -> list[str]:
        return list(self.families)

    @cached_property
    def _has_other_script(self) -> NDArray[np.bool_]:
        return np.array([bool(family.other_script or family.language) for family in self.facts])

    @cached_property
    def _on_offer(self) -> NDArray[np.intp]:
        return np.flatnonzero(self._has_faces(self.is_offered))

    @cached_property
    def _clones(self) -> NDArray[np.intp]:
        """(2, pairs) each family that stands in for a font, and that font's usual stand-in."""
        present = np.flatnonzero(self._has_faces(slice(None))).tolist()
        clones = [number for number in present if self.facts[number].stands_in_for]
        clones.sort(key=lambda number: self.facts[number].renown)
        usual = {name: n for n in clones for name in self.facts[n].stands_in_for}
        pairs = [(n, usual[name]) for n in clones for name in self.facts[n].stands_in_for]
        return np.array(pairs, np.intp).reshape(-1, 2).T

    @cached_property
    def _hidden_twins(self) -> NDArray[np.intp]:
        """(2, pairs) each family on offer that has a twin which is not, and that twin."""
        offered = set() if self._offers_all else {*self._on_offer.tolist()}
        twins = ((n, self._numbers.get(twin, n)) for n in offered for twin in self.facts[n].twins)
        return np.array([p for p in twins if p[1] not in offered], np.intp).reshape(-1, 2).T

    def _has_faces(self, faces: slice | NDArray[np.int32 | np.bool_]) -> NDArray[np.bool_]:
        """Return (families,) whether each has one of these faces."""
        found = np.zeros(len(self.facts), bool)
        found[self.family_of[faces]] = True
        return found

    def _twins(self, name: str, capitals: bool, able: NDArray[np.bool_] | None = None) -> list[str]:
        return [
            twin
            for twin in self.families[name].twins
            if capitals or twin.endswith(SMALL_CAPITALS) == name.endswith(SMALL_CAPITALS)
            if able is None or (twin in self._numbers and able[self._numbers[twin]])
        ]

    def _best_known(self, name: str, twins: list[str], probabilities: Floats) -> int:
        """Find the family's best face, or the same style of a better-known twin."""
        best = max(self.members(name), key=probabilities.__getitem__)
        style = self.faces[best][2:]
        same = [n for twin in twins for n in self.members(twin) if self.faces[n][2:] == style]
        return max([best, *same], key=self._precedence) if same else best

    def _precedence(self, face: int) -> tuple[bool, bool, float]:
        """Rank a twin's name: the user's own, then an original before its copy, then by renown."""
        family = self.families[self.faces[face].family]
        is_copy = any(name in family.twins and self.members(name) for name in family.stands_in_for)
        return face in self.own, not is_copy, family.renown

    def _match(self, number: int, probability: float, twins: list[str]) -> Match:
        face = self.faces[number]
        family = self.families[face.family]
        return Match(
            *face,
            probability=round(min(probability, 1.0), 4),
            same_design=(*twins, *family.aliases),
            stands_in_for=family.stands_in_for,
            license=family.license,
            url=family.url,
            free_alternatives=family.free_alternatives,
        )
