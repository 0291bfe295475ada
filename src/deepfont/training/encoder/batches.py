"""Batches in which lookalike faces each draw the same letters twice."""

from functools import cached_property
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import Dataset

from deepfont.fonts.faces import FaceFile
from deepfont.fonts.opening import read_font
from deepfont.fonts.rendering.scripts import OtherScripts
from deepfont.fonts.rendering.shaping import Typeface
from deepfont.fonts.rendering.text import LETTERS_AND_DIGITS, phrase, random_string, with_accents
from deepfont.training.encoder.samples import Sample, inverted, text_sample, texture_sample, turned
from deepfont.training.samples.media import ALL_MEDIA, CLEAN_MEDIA

LINE_LENGTH = 14  # characters: enough to fill the window in all but the narrowest faces
SHUFFLE_BLOCK = 4
FOREIGN_SAMPLES = 5
GROUPS_A_ROUND = 4  # for each round of foreign, empty and flipped strips
NO_FACE = -1


class Plan(NamedTuple):
    """All that decides a batch: a seed, and groups of face numbers that share their letters."""

    seed: str
    groups: list[list[int]]


def sample_plan(faces: int) -> Plan:
    """Return a plan for a few hundred strips of all kinds."""
    return Plan("sample", [Random(group).choices(range(faces), k=4) for group in range(40)])


class Batch(NamedTuple):
    """The fields of many Samples, stacked."""

    strips: Tensor
    """(samples, 1, height, width)"""
    faces: Tensor
    """(samples,) face numbers, or NO_FACE"""
    scripts: Tensor
    geometry: Tensor
    spans: Tensor
    flips: Tensor
    characters: Tensor
    """(characters, 3): sample, class and column"""


class Batches(Dataset[Batch]):
    """Draws the batch for a Plan. Each worker process opens the fonts for itself."""

    def __init__(self, files: list[FaceFile], other_fonts: list[Path], cache: Path) -> None:
        self._files, self._other_fonts, self._cache = files, other_fonts, cache

    @cached_property
    def _typefaces(self) -> list[Typeface]:
        return [Typeface.open(file, self._cache) for file in self._files]

    @cached_property
    def _other_scripts(self) -> OtherScripts:
        others = [Typeface(read_font(path, self._cache)) for path in self._other_fonts]
        return OtherScripts(others or self._typefaces)

    def __getitem__(self, plan: Plan) -> Batch:
        rng = Random(plan.seed)
        samples, faces = [], []
        for group in plan.groups:
            make_text = phrase if rng.random() < 0.75 else random_string
            text = make_text(rng, LINE_LENGTH)[:LINE_LENGTH]
            for face in group:
                samples += _two_views(self._typefaces[face], text, rng)
                faces += [face, face]
        rounds = max(1, len(plan.groups) // GROUPS_A_ROUND)
        extras = [extra for _ in range(rounds) for extra in self._unreadable_samples(samples, rng)]
        return stack(samples + extras, faces + [NO_FACE] * len(extras))

    def _unreadable_samples(self, latin: list[Sample], rng: Random) -> list[Sample]:
        foreign = []
        for script in rng.choices(self._other_scripts.names or [""], k=FOREIGN_SAMPLES):
            typeface, text = self._other_scripts.line(script, rng, 12) if script else (None, "")
            if typeface and text.strip():
                foreign.append(text_sample(typeface, text, rng, ALL_MEDIA).unlabelled(script))
            else:
                foreign.append(texture_sample(rng))
        # Ink and ground are most often mistaken where the strip is mostly neither black nor white.
        gray = max(rng.choices(latin, k=rng.randint(1, 16)), key=lambda sample: sample.strip.mean())
        flipped = [inverted(gray), *map(turned, rng.choices(latin, k=3))]
        return [*foreign, texture_sample(rng), texture_sample(rng), *flipped]


def _two_views(typeface: Typeface, text: str, rng: Random) -> list[Sample]:
    """Draw the letters once clean, as a catalog sees them, and once as they may be found.

    One view is shuffled, so that a glyph's descriptor cannot lean on its neighbors.
    """
    views, lines = [], rng.sample([text, shuffled(text, rng)], 2)
    for line, media in zip(lines, (CLEAN_MEDIA, ALL_MEDIA), strict=True):
        if rng.random() < 0.08:
            line = with_accents(line, rng, 0.35)
        if rng.random() < 0.25:
            line = rng.choice(LETTERS_AND_DIGITS) + line
        if rng.random() < 0.08:  # justified, or in columns
            line = line.replace(" ", " " * rng.randint(2, 4))
        if media is ALL_MEDIA and rng.random() < 0.06:
            line = line[: rng.randint(2, 6)]
        line = typeface.drawable(line).strip() or typeface.drawable(LETTERS_AND_DIGITS)
        views.append(text_sample(typeface, line, rng, media))
    return views


def shuffled(text: str, rng: Random) -> str:
    """Shuffle letters within short blocks, so that a window on their start has mostly the same."""
    blocks = [text[start : start + SHUFFLE_BLOCK] for start in range(0, len(text), SHUFFLE_BLOCK)]
    return "".join("".join(rng.sample(block, len(block))) for block in blocks)


def stack(samples: list[Sample], faces: list[int]) -> Batch:
    """Make a batch of samples, each with the number of its face."""
    characters = [
        (number, *character)
        for number, sample in enumerate(samples)
        for character in sample.characters
    ]
    return Batch(
        strips=torch.from_numpy(np.stack([sample.strip for sample in samples])[:, None]),
        faces=torch.tensor(faces),
        scripts=torch.tensor([sample.script for sample in samples]),
        geometry=torch.tensor([sample.geometry for sample in samples], dtype=torch.float32),
        spans=torch.tensor([sample.span for sample in samples], dtype=torch.float32),
        flips=torch.tensor([(sample.upside_down, sample.inverted) for sample in samples]),
        characters=torch.from_numpy(np.array(characters, np.float32).reshape(-1, 3)),
    )
