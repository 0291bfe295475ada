"""Choosing the faces of a batch: mostly ones that the network still confuses."""

from collections import Counter
from itertools import accumulate
from random import Random

from torch import Tensor

from deepfont.fonts.faces import Face, Family

OBSERVE_EVERY = 200  # Each face's lookalikes are sought again after this many steps.
GROUP_SIZE = 16
STRANGERS = 2  # in each group, so that unlike faces also stay apart
KIN = 3  # places in each group for another weight of one of its faces
NEIGHBORHOOD = 64  # the nearest faces, from which a group's lookalikes are drawn
MOST_OF_A_FAMILY = 2  # or its own weights would crowd out other designs


class Planner:
    """Chooses groups of faces by their current style vectors."""

    def __init__(self, faces: list[Face], families: dict[str, Family]) -> None:
        self._nearest: list[list[int]] = []
        self._kin = _next_weights(faces)
        self._families = [face.family for face in faces]
        sizes = Counter(self._families)
        # A family of 18 faces deserves more steps than a family of one, but not 18 times more.
        weights = [
            sizes[face.family] ** -0.5
            * (2 if face.weight in (400, 700) and not face.italic else 1)
            * families[face.family].renown ** 0.3
            for face in faces
        ]
        self._cumulative = list(accumulate(weights))

    def observe(self, styles: Tensor) -> None:
        """Find each face's lookalikes anew, from (faces, dims) unit style vectors."""
        count = min(NEIGHBORHOOD, len(styles))
        self._nearest = [
            row for block in styles.chunk(8) for row in (block @ styles.T).topk(count)[1].tolist()
        ]

    def group(self, rng: Random) -> list[int]:
        """Choose a face, with some of its lookalikes, some of their kin and a few strangers."""
        faces = range(len(self._families))
        group = rng.choices(faces, cum_weights=self._cumulative, k=1 + STRANGERS)
        nearest = self._nearest[group[0]]
        taken = Counter([self._families[group[0]]])
        for rank in sorted(range(len(nearest)), key=lambda rank: (rank + 8) * rng.random()):
            face = nearest[rank]
            if face not in group and taken[self._families[face]] < MOST_OF_A_FAMILY:
                taken[self._families[face]] += 1
                group.append(face)
        first = group[: GROUP_SIZE - KIN]
        kin = [rng.choice(self._kin[face]) for face in first if self._kin[face]]
        rest = rng.choices(faces, cum_weights=self._cumulative, k=GROUP_SIZE)
        return [*dict.fromkeys(first + kin + group), *rest][:GROUP_SIZE]


def _next_weights(faces: list[Face]) -> list[list[int]]:
    """List for each face the three others of its family and slope that are nearest in weight."""
    kin: dict[object, list[int]] = {}
    for number, face in enumerate(faces):
        kin.setdefault((face.family, face.italic), []).append(number)
    weights = [face.weight or 400 for face in faces]
    return [
        sorted(
            (other for other in kin[face.family, face.italic] if other != number),
            key=lambda other: abs(weights[other] - weights[number]),
        )[:3]
        for number, face in enumerate(faces)
    ]
