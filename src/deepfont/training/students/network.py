"""The color encoders, and their losses."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from deepfont.engine.model.encoder import Mark
from deepfont.fonts.alphabets import LATIN, SCRIPTS
from deepfont.training.encoder import network as gray
from deepfont.training.layers import Residual, layer

# Each size has the channels and the blocks of its trunk, and the channels of its context.
SIZES = {
    "full": (gray.CHANNELS, gray.BLOCKS["base"], 96),
    "quick": ((16, 32, 96, 192), (1, 1, 2), 64),
}
# A batch ends with display lines. Each student learns from one part of it, since the quick encoder
# is for plain text, and the full one knows that from its teacher.
PLAIN_STRIPS, STRIPS = 64, 88
PARTS = {"full": slice(32, STRIPS), "quick": slice(0, PLAIN_STRIPS)}
PATCH = 4  # Each place of the fill's map stands for this many pixels a side.
FILL_CHANNELS = 32
FACTS = [4, len(SCRIPTS), len(Mark)]
LOSS_WEIGHTS = {
    "glyph": 12.0,
    "length": 1.0,
    "style": 1.0,
    "character": 2.0,
    "geometry": 14.0,
    "script": 0.6,
    "marks": 0.9,
    "fill": 3.0,
}


class Outputs(NamedTuple):
    """A color encoder's outputs. The first five are as a gray encoder's."""

    characters: Tensor
    glyphs: Tensor
    style: Tensor
    geometry: Tensor
    """It has a fourth channel: how far the letters lean to the right for each unit of height."""
    scripts: Tensor
    marks: Tensor
    fill: Tensor
    """(strips, 1, height, width) logits for where the letters' own color is."""


class Batch(NamedTuple):
    """Strips, and what is wanted of each column and of each letter."""

    strips: Tensor
    """(strips, height, width, 4)"""
    characters: Tensor
    """(strips, columns, classes) probabilities; all zero where they are not known."""
    geometry: Tensor
    """(strips, columns, 4), NaN where it is not known."""
    scripts: Tensor
    """(strips, columns) classes, or -1."""
    marks: Tensor
    """(strips, columns, marks), NaN where one is not known."""
    fill: Tensor
    places: Tensor
    """(sights,) the columns that hold a letter, numbered through all the strips."""
    shares: Tensor
    glyphs: Tensor
    style: Tensor

    def part(self, strips: slice) -> "Batch":
        """Return the batch of some of the strips."""
        first, end = (edge * self.scripts.shape[1] for edge in (strips.start, strips.stop))
        own = (self.places >= first) & (self.places < end)
        sights = (part[own] for part in (self.places - first, *self[-3:]))
        return Batch(*(part[strips] for part in self[:-4]), *sights)


class Student(nn.Module):
    """Maps color strips to Outputs.

    A glyph is described by its own pixels. All else also sees a wide context, in which a size, a
    line or a script shows better than in one letter.
    """

    def __init__(self, size: str) -> None:
        super().__init__()
        channels, blocks, wide = SIZES[size]
        layers, line = gray.trunk(4, channels, blocks), channels[-1]
        self.strokes = nn.Sequential(*list(layers)[: 2 + blocks[0]])
        self.letters = layers[2 + blocks[0] :]
        self.colors = None
        if size == "full":  # The layers that it has from its teacher are used up on gray strokes.
            self.colors = gray.trunk(4, (24, channels[1], 1, 1), (0, 0, 0))[:2]
            nn.init.constant_(self.colors.get_parameter("1.1.weight"), 0)
            del self.colors[1][2]  # type: ignore[index]  # What it adds may be negative.
        self.context = nn.Sequential(
            layer(line, wide, (1, 1), (1, 1), (0, 0)),
            *(Residual(wide, 1, spread) for spread in (2, 5, 10)),
        )
        self.descriptors = nn.Linear(line, gray.GLYPH_DIMS + 1 + gray.STYLE_DIMS)
        self.characters = nn.Linear(line + wide, LATIN.blank + 1)
        self.facts = nn.Linear(line + wide, sum(FACTS))
        self.fill_near = nn.Conv2d(channels[1], FILL_CHANNELS, 1)
        self.fill_far = nn.Conv2d(wide, FILL_CHANNELS * gray.HEIGHT // PATCH, 1)
        self.fill = nn.Conv2d(FILL_CHANNELS, PATCH**2, 1)

    @torch.no_grad()
    def start_as(self, teacher: gray.Network) -> None:
        """Take a gray encoder's weights, so that color and context make no difference at first."""
        weights = teacher.trunk.state_dict()
        weights["0.0.weight"] = functional.pad(weights["0.0.weight"], (0, 0, 0, 0, 0, 3))
        nn.Sequential(*self.strokes, *self.letters.children()).load_state_dict(weights)
        for name, tensor in teacher.head.named_parameters():
            characters, *descriptors, geometry, scripts, flips = torch.split(
                tensor, list(teacher.channels)
            )
            facts = torch.cat([geometry, 0 * geometry[:1], scripts, flips[:1]])
            heads = self.characters, self.descriptors, self.facts
            for head, known in zip(heads, (characters, torch.cat(descriptors), facts), strict=True):
                head.get_parameter(name).zero_()[tuple(map(slice, known.shape))] = known

    def forward(self, strips: Tensor) -> Outputs:
        pixels = strips.permute(0, 3, 1, 2).float() / 128 - 0.5
        strokes = self.strokes[:2](pixels)
        strokes = self.strokes[2:](strokes + self.colors(pixels) if self.colors else strokes)
        letters = self.letters(strokes)
        context = self.context(letters)
        own, both = (part.squeeze(2).mT for part in (letters, torch.cat([letters, context], 1)))
        glyphs, trust, style = (
            self.descriptors(own).float().split([gray.GLYPH_DIMS, 1, gray.STYLE_DIMS], -1)
        )
        geometry, scripts, marks = self.facts(both).float().split(FACTS, -1)
        far = self.fill_far(context).unflatten(1, (FILL_CHANNELS, -1)).squeeze(3)
        fill = functional.pixel_shuffle(self.fill((self.fill_near(strokes) + far).relu()), PATCH)
        characters, glyphs = self.characters(both).float(), gray.with_trust(glyphs, trust)
        return Outputs(characters, glyphs, style, geometry / 8, scripts, marks, fill.float())


class Students(nn.ModuleDict):
    """Both sizes, which learn from the same batches since drawing them takes as long as either."""

    size = "students"

    def __init__(self) -> None:
        super().__init__({size: Student(size) for size in SIZES})

    def forward(self, strips: Tensor) -> dict[str, Outputs]:
        return {size: student(strips[PARTS[size]]) for size, student in self.items()}


class Objective(nn.Module):
    """Regression to the teacher's descriptors, and to what the renderer knows."""

    def forward(self, outputs: dict[str, Outputs], batch: Batch) -> dict[str, Tensor]:
        """Return each student's losses by name, and their weighted sum as "total"."""
        losses = {
            size: _losses(output, batch.part(PARTS[size])) for size, output in outputs.items()
        }
        total = [LOSS_WEIGHTS[name] * loss for own in losses.values() for name, loss in own.items()]
        named = {f"{size} {name}": loss for size in losses for name, loss in losses[size].items()}
        return {**named, "total": torch.stack(total).sum()}


def _losses(outputs: Outputs, batch: Batch) -> dict[str, Tensor]:
    glyphs, style = (part.flatten(0, 1)[batch.places] for part in outputs[1:3])
    shares, lengths = batch.shares / batch.shares.sum(), batch.glyphs.norm(dim=1)
    # A long descriptor counts for more in a match, so its direction matters more.
    misses = 1 - functional.cosine_similarity(glyphs, batch.glyphs)
    measured, marked = ~batch.geometry.isnan(), ~batch.marks.isnan()
    marks = functional.binary_cross_entropy_with_logits(outputs.marks[marked], batch.marks[marked])
    return {
        "glyph": (shares * lengths) @ misses / (shares @ lengths),
        "length": shares @ (glyphs.norm(dim=1) / lengths).log().abs(),
        "style": shares @ ((style - batch.style).square().sum(1) / batch.style.square().sum(1)),
        "character": -(batch.characters * outputs.characters.log_softmax(-1)).sum(-1).mean(),
        "geometry": functional.smooth_l1_loss(
            outputs.geometry[measured], batch.geometry[measured], beta=0.02
        ),
        "script": functional.cross_entropy(
            outputs.scripts.flatten(0, 1), batch.scripts.flatten(), ignore_index=-1
        ),
        "marks": marks * len(Mark),
        "fill": functional.binary_cross_entropy_with_logits(outputs.fill, batch.fill),
    }
