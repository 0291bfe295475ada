"""From probabilities for faces to a list of designs, each under its best-known name."""

from collections import defaultdict

import numpy as np

from deepfont.fonts.faces import Face, Family
from deepfont.imaging.pixels import Floats
from deepfont.results import Match

SMALL_CAPITALS = " SC"
# Text that looks like a clone may be in the commercial original, whose usual stand-in is then worth
# listing even if its letters differ.
ORIGINAL_SHARE = 0.02


class Designs:
    """The families of a catalog, and which of them are one design."""

    def __init__(self, faces: list[Face], families: dict[str, Family]) -> None:
        self._faces, self._families = faces, families
        self._members: dict[str, list[int]] = defaultdict(list)
        for number, face in enumerate(faces):
            self._members[face.family].append(number)
        self._names = list(self._members)
        self._numbers = {name: number for number, name in enumerate(self._names)}
        self._family_of = np.array([self._numbers[face.family] for face in faces])
        by_popularity = sorted(self._names, key=lambda name: families[name].popularity)
        usual = {face: name for name in by_popularity for face in families[name].stands_in_for}
        self._stand_ins = [
            (self._numbers[name], self._numbers[usual[face]])
            for name in self._names
            for face in families[name].stands_in_for
            if usual[face] != name
        ]

    def rank(self, probabilities: Floats, top: int, *, capitals: bool) -> list[tuple[Match, int]]:
        """Return the `top` designs, each with the number of its best face.

        `capitals` says that the text has no lowercase, which makes an "SC" family a twin.
        """
        totals = np.bincount(self._family_of, probabilities)
        for clone, usual in self._stand_ins:
            totals[usual] += (share := ORIGINAL_SHARE * totals[clone])
            totals[clone] -= share
        ranked: list[tuple[Match, int]] = []
        used: set[str] = set()
        for number in np.argsort(-totals):
            found = self._names[number]
            if found in used:
                continue
            # Twins add up, so a design further down may yet overtake the last one taken.
            if len(ranked) >= top and totals[number] < ranked[top - 1][0].probability / 2:
                break
            best = self._best_known(found, probabilities, used, capitals)
            face = self._faces[best]
            twins = self._twins(face.family, capitals)
            names = {face.family, *twins} - used
            used |= names
            total = sum(totals[self._numbers[name]] for name in names if name in self._numbers)
            ranked.append((self._match(face, twins, float(total)), best))
            ranked.sort(key=lambda entry: -entry[0].probability)
            if len(ranked) > 2 * top:
                break
        return ranked[:top]

    def _twins(self, name: str, capitals: bool) -> list[str]:
        return [
            twin
            for twin in self._families[name].twins
            if capitals or twin.endswith(SMALL_CAPITALS) == name.endswith(SMALL_CAPITALS)
        ]

    def _best_known(self, name: str, probabilities: Floats, used: set[str], capitals: bool) -> int:
        """Find the family's best face, or the same style of a better-known twin."""
        best = max(self._members[name], key=probabilities.__getitem__)
        weight, italic = self._faces[best][2:]
        same = [
            number
            for twin in self._twins(name, capitals)
            if twin not in used
            for number in self._members.get(twin, ())
            if self._faces[number][2:] == (weight, italic)
        ]
        return max([best, *same], key=lambda n: self._families[self._faces[n].family].popularity)

    def _match(self, face: Face, twins: list[str], probability: float) -> Match:
        family = self._families[face.family]
        return Match(
            *face,
            probability=min(probability, 1.0),
            same_design=(*twins, *family.aliases),
            stands_in_for=family.stands_in_for,
            license=family.license,
            url=family.url,
        )
