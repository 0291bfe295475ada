"""From probabilities for faces to a list of designs, each under its best-known name."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
from numpy.typing import NDArray

from deepfont.fonts.faces import Face, Family
from deepfont.io.pixels import Floats
from deepfont.results import Match, Similar

SMALL_CAPITALS = " SC"
# Text that looks like a clone may be in the commercial original, whose usual stand-in is then worth
# listing even if its letters differ.
ORIGINAL_SHARE = 0.02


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
        self._members: dict[str, list[int]] = defaultdict(list)
        for number in self.offered:
            self._members[faces[number].family].append(number)
        self._names = list(dict.fromkeys([*self._members, *(face.family for face in faces)]))
        self._numbers = {name: number for number, name in enumerate(self._names)}
        self._family_of = np.array([self._numbers[face.family] for face in faces])
        by_popularity = sorted(self._names, key=lambda name: families[name].renown)
        usual = {face: name for name in by_popularity for face in families[name].stands_in_for}
        pairs = [
            (self._numbers[name], self._numbers[usual[face]])
            for name in self._names
            for face in families[name].stands_in_for
            if usual[face] != name
        ]
        self._clones, self._usual = np.array(pairs, int).reshape(-1, 2).T
        twins = (twin for name in self._members for twin in families[name].twins)
        self._on_offer = [self._numbers[n] for n in {*self._members, *twins} if n in self._numbers]

    def offered_share(self, probabilities: Floats) -> float:
        """Return the probability of all the families on offer together, with their twins."""
        if len(self._on_offer) == len(self._names):
            return float(probabilities.sum())
        return float(np.bincount(self._family_of, probabilities)[self._on_offer].sum())

    def rank(
        self,
        probabilities: Floats,
        top: int,
        *,
        capitals: bool,
        among: NDArray[np.int32] | None = None,
    ) -> list[tuple[Match, int]]:
        """Return the `top` designs, each with the number of its best face.

        `capitals` says that the text has no lowercase, which makes an "SC" family a twin. With
        `among`, the faces that have the text's script, no other family lends a design its name.
        """
        able = None if among is None else {self.faces[number].family for number in among.tolist()}
        totals = np.bincount(self._family_of, probabilities)
        shares = ORIGINAL_SHARE * totals[self._clones]
        np.add.at(totals, self._usual, shares)
        np.subtract.at(totals, self._clones, shares)
        ranked: list[tuple[float, int, list[str]]] = []
        used: set[str] = set()
        for number in np.argsort(-totals[: len(self._members)]):
            found = self._names[number]
            if found in used:
                continue
            # Twins add up, so a design further down may yet overtake the last one taken.
            if len(ranked) >= top and totals[number] < ranked[top - 1][0] / 2:
                break
            unable = set() if able is None else {*self.families[found].twins} - able
            best = self._best_known(found, probabilities, used | unable, capitals)
            face = self.faces[best]
            twins = [t for t in self._twins(face.family, capitals) if able is None or t in able]
            names = {face.family, *twins} - used
            used |= names
            total = sum(totals[self._numbers[name]] for name in names if name in self._numbers)
            ranked.append((float(total), best, twins))
            ranked.sort(key=lambda entry: -entry[0])
            if len(ranked) > 2 * top:
                break
        return [(self._match(best, total, twins), best) for total, best, twins in ranked[:top]]

    def nearest(self, resemblance: Floats, top: int, family: str | None = None) -> list[Similar]:
        """Return the `top` designs by their nearest face, for a font that may be of a `family`.

        That family is left out, and so are the built-in commercial ones, since the aim is a font
        that one can use. A commercial family's free alternatives come first, and its copies count.
        """
        facts = self.families[family] if family else Family()
        twins = self._twins(family, capitals=True) if family and not facts.is_commercial else ()
        used = {family or "", *twins}
        own = {self.faces[number].family for number in self.own}
        used |= {name for name, other in self.families.items() if other.is_commercial} - own
        found: list[Similar] = []
        first = [
            max(self._members[name], key=resemblance.__getitem__)
            for name in facts.free_alternatives
            if name in self._members
        ]
        for number in first + np.argsort(-resemblance).tolist():
            name = self.faces[number].family
            if len(found) == top:
                break
            if name not in used and name in self._members and resemblance[number] > 0:
                best = self._best_known(name, resemblance, used, capitals=False)
                twins = self._twins(self.faces[best].family, capitals=False)
                used |= {name, self.faces[best].family, *twins}
                match = asdict(self._match(best, float(resemblance[number]), twins))
                found.append(Similar(similarity=match.pop("probability"), **match))
        return found

    def _twins(self, name: str, capitals: bool) -> list[str]:
        return [
            twin
            for twin in self.families[name].twins
            if capitals or twin.endswith(SMALL_CAPITALS) == name.endswith(SMALL_CAPITALS)
        ]

    def _best_known(self, name: str, probabilities: Floats, used: set[str], capitals: bool) -> int:
        """Find the family's best face, or the same style of a better-known twin."""
        best = max(self._members[name], key=probabilities.__getitem__)
        weight, italic = self.faces[best][2:]
        same = [
            number
            for twin in self._twins(name, capitals)
            if twin not in used
            for number in self._members.get(twin, ())
            if self.faces[number][2:] == (weight, italic)
        ]
        return max([best, *same], key=self._renown)

    def _renown(self, face: int) -> tuple[bool, bool, float]:
        """Rank a twin's name: the user's own, then an original before its copy, then by renown."""
        family = self.families[self.faces[face].family]
        is_copy = any(
            name in family.twins and name in self._members for name in family.stands_in_for
        )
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
