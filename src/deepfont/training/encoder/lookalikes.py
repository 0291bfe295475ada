"""Choosing the faces of a batch: mostly ones that the network still confuses."""

from collections import Counter
from itertools import accumulate
from random import Random

from torch import Tensor

from deepfont.fonts.faces import FontSet
from deepfont.training.encoder.batches import Plan

GROUPS = 3
GROUP_SIZE = 16
STRANGERS = 3  # in each group, so that unlike faces also stay apart
NEIGHBORHOOD = 64  # the nearest faces, from which a group's lookalikes are drawn
MOST_OF_A_FAMILY = 2  # or its own weights would crowd out other designs


class Planner:
    """Plans each step's batch from the faces' current style vectors."""

    def __init__(self, fonts: FontSet, seed: int) -> None:
        self._seed = seed
        self._families = [file.face.family for file in fonts.files]
        sizes = Counter(self._families)
        # A family of 18 faces deserves more steps than a family of one, but not 18 times more.
        weights = [
            sizes[face.family] ** -0.5
            * (2 if face.weight in (400, 700) and not face.italic else 1)
            * (1 + fonts.families[face.family].popularity / 1000) ** 0.15
            for face in (file.face for file in fonts.files)
        ]
        self._cumulative = list(accumulate(weights))

    def plan(self, step: int, styles: Tensor) -> Plan:
        """Choose the groups for `step`, given (faces, dims) unit style vectors."""
        rng = Random(f"faces {self._seed} {step}")
        groups = [self._group(rng, styles) for _ in range(GROUPS)]
        return Plan(f"batch {self._seed} {step}", groups)

    def _group(self, rng: Random, styles: Tensor) -> list[int]:
        faces = range(len(styles))
        group = rng.choices(faces, cum_weights=self._cumulative, k=1 + STRANGERS)
        nearest = (styles @ styles[group[0]]).topk(min(NEIGHBORHOOD, len(faces))).indices.tolist()
        taken = Counter([self._families[group[0]]])
        for rank in sorted(range(len(nearest)), key=lambda rank: (rank + 8) * rng.random()):
            face = nearest[rank]
            if face not in group and taken[self._families[face]] < MOST_OF_A_FAMILY:
                taken[self._families[face]] += 1
                group.append(face)
        group += rng.choices(faces, cum_weights=self._cumulative, k=GROUP_SIZE)
        return group[:GROUP_SIZE]
