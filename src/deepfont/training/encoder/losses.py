"""What the encoder is trained to do."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from deepfont.fonts.alphabets import (
    KINDRED_SCRIPTS,
    LATIN,
    SCRIPTS,
    TEXTURE,
    Alphabet,
    class_numbers,
)
from deepfont.fonts.faces import Face
from deepfont.training.encoder.batches import NO_FACE, Batch
from deepfont.training.encoder.network import STYLE_DIMS, Heads
from deepfont.training.encoder.samples import COLUMNS, EDGE

STYLE_SCALE = 20.0  # of the cosines between a line's style and the faces'
FAMILY_SCALE = 16.0  # of the cosines between a glyph and those of other faces
LOSS_WEIGHTS = {
    "glyph": 1.0,
    "family": 0.3,
    "style": 0.3,
    "character": 2.0,
    "geometry": 2.0,
    "script": 1.5,
    "flip": 1.5,
}
RARE_WEIGHT = 5.0  # of foreign, flipped and empty strips, which are a tenth of a batch
BLOCK = 512  # glyphs that are compared with each other; all pairs of a large batch are too many
NO_LETTER = 10_000  # This is sorted after the class of any letter.
EXCLUDED = -1e4  # a logit that softmax ignores


class Objective(nn.Module):
    """The losses, and a learned style vector for each face, which only training uses."""

    def __init__(self, faces: list[Face], alphabets: tuple[Alphabet, ...] = (LATIN,)) -> None:
        super().__init__()
        self._letters = sum(len(alphabet.letters) for alphabet in alphabets)
        # A strip's characters are chosen among those of its own script, if the encoder has that.
        classes = class_numbers(alphabets)
        foreign = torch.zeros(len(SCRIPTS), classes[alphabets[0].script][-1] + 1, dtype=torch.bool)
        for script, own in classes.items():
            foreign[SCRIPTS.index(script)] = ~torch.isin(
                torch.arange(own[-1] + 1), torch.tensor(own)
            )
        self.foreign: Tensor
        self.register_buffer("foreign", foreign, persistent=False)
        # A face's vector is a sum of parts, so each sample also teaches about its relatives.
        numbers: dict[object, int] = {}
        parts = [
            [numbers.setdefault(key, len(numbers)) for key in (face, face.family, face[2:])]
            for face in faces
        ]
        self.parts: Tensor
        self.register_buffer("parts", torch.tensor(parts), persistent=False)
        # Faces are kin if they differ only in weight.
        kin = torch.tensor(
            [[row[1], bool(face.italic)] for row, face in zip(parts, faces, strict=True)]
        )
        self.kin: Tensor
        self.register_buffer("kin", 2 * kin[:, 0] + kin[:, 1], persistent=False)
        self.vectors = nn.Parameter(0.02 * torch.randn(len(numbers), STYLE_DIMS))

    def styles(self) -> Tensor:
        """Return (faces, dims) unit vectors."""
        return functional.normalize(functional.embedding_bag(self.parts, self.vectors, mode="sum"))

    def forward(self, heads: Heads, batch: Batch) -> dict[str, Tensor]:
        """Return each loss by name, and their weighted sum as "total"."""
        sample, kind, column = batch.characters.unbind(1)
        sample, kind = sample.long(), kind.long()
        left = column.long().clamp(max=COLUMNS - 2)  # float32 can round up to the last column
        share = column - left  # of each character, the part that falls to the column on its right

        wanted = torch.zeros_like(heads.characters)
        wanted.index_put_((sample, left, kind), 1 - share, accumulate=True)
        wanted.index_put_((sample, left + 1, kind), share, accumulate=True)
        letters = wanted[..., : self._letters].sum(-1, keepdim=True)
        wanted[..., -1] = (1 - wanted.sum(-1)).clamp(min=0)
        legible = batch.faces != NO_FACE
        # Scripts that share letters with the encoder's are not asked to read as nothing.
        labelled = legible | (batch.scripts >= len(KINDRED_SCRIPTS))
        logits = heads.characters.masked_fill(self.foreign[batch.scripts, None], EXCLUDED)
        character = -(wanted * logits.log_softmax(-1)).sum(-1).mean(-1)

        glyphs = heads.glyphs[sample, left].lerp(heads.glyphs[sample, left + 1], share[:, None])
        whole = (kind < self._letters) & (column > EDGE) & (column < COLUMNS - 1 - EDGE)
        lines = functional.normalize((heads.style * letters).sum(1))
        faces = batch.faces[sample]
        losses = {
            **_glyph_losses(glyphs, kind.where(whole, NO_LETTER), sample, faces, self.kin[faces]),
            "style": functional.cross_entropy(
                STYLE_SCALE * lines @ self.styles().T, batch.faces, ignore_index=NO_FACE
            ),
            "character": _mean(character, labelled),
            **_line_losses(heads, batch),
        }
        total = torch.stack([LOSS_WEIGHTS[name] * loss for name, loss in losses.items()]).sum()
        return {**losses, "total": total}


def _glyph_losses(
    glyphs: Tensor, kinds: Tensor, samples: Tensor, faces: Tensor, kin: Tensor
) -> dict[str, Tensor]:
    """InfoNCE: among the same letter in other strips, a glyph must pick its own face's.

    A glyph's length is the scale of its own logits, which the network learns to keep short for a
    blurred or featureless letter. With its own face left out, as a weight may be from a catalog,
    it must pick another weight of its family. Glyphs whose kind is NO_LETTER take no part.
    """
    # Sorted by letter, a group's lookalikes stay together, and so mostly share a block.
    kinds, order = functional.pad(kinds, (0, -len(kinds) % BLOCK), value=NO_LETTER).sort(
        stable=True
    )
    kinds, order = kinds.view(-1, BLOCK), (order % len(glyphs)).view(-1, BLOCK)
    glyphs = glyphs[order]
    units = functional.normalize(glyphs, dim=-1)
    cosines = units @ units.mT
    rivals = _same(kinds) & ~_same(samples[order]) & (kinds != NO_LETTER)[..., None]
    own = _same(faces[order])
    return {
        "glyph": _choice_loss(cosines * glyphs.norm(dim=-1, keepdim=True), rivals, own),
        "family": _choice_loss(cosines * FAMILY_SCALE, rivals & ~own, _same(kin[order])),
    }


def _same(labels: Tensor) -> Tensor:
    """Tell for each pair in each of (blocks, glyphs) whether their labels are equal."""
    return labels[:, :, None] == labels[:, None]


def _mean(values: Tensor, weights: Tensor) -> Tensor:
    """Return a weighted mean. Choosing values by a mask would make the CPU wait for the GPU."""
    return (values * weights).sum() / weights.sum().clamp(min=1)


def _choice_loss(logits: Tensor, rivals: Tensor, right: Tensor) -> Tensor:
    """Return the mean cross-entropy over the rows that have a `right` one among their `rivals`."""
    right = right & rivals
    counts = right.sum(-1)
    chosen = (logits.masked_fill(~rivals, EXCLUDED).log_softmax(-1) * right).sum(-1)
    return -_mean(chosen / counts.clamp(min=1), counts > 0)


def _line_losses(heads: Heads, batch: Batch) -> dict[str, Tensor]:
    """Score the columns that have ink on their size, baseline, script and orientation."""
    columns = torch.arange(COLUMNS, device=batch.spans.device)
    inked = (columns >= batch.spans[:, :1]) & (columns <= batch.spans[:, 1:])
    left, middle, right = batch.geometry[:, :, None].unbind(1)
    along = (columns[:, None] + 0.5) / COLUMNS - 0.5
    wanted = middle + (right - left) * along + 2 * (left + right - 2 * middle) * along**2
    geometry = functional.smooth_l1_loss(heads.geometry, wanted, reduction="none", beta=0.03)
    upright_text = ~batch.flips.any(1) & (batch.scripts != SCRIPTS.index(TEXTURE))

    # An "o" shows neither its script nor which way is up, so these are judged by the whole strip.
    pool = (inked / inked.sum(1, keepdim=True).clamp(min=1))[..., None]
    script = functional.cross_entropy(
        (heads.scripts * pool).sum(1), batch.scripts, reduction="none"
    )
    flip = functional.binary_cross_entropy_with_logits(
        (heads.flips * pool).sum(1), batch.flips.float(), reduction="none"
    )
    weights = torch.where(batch.faces == NO_FACE, RARE_WEIGHT, 1.0)
    return {
        "geometry": _mean(geometry.mean(-1), inked & upright_text[:, None]),
        "script": _mean(script, weights),
        "flip": _mean(flip.sum(1), weights),
    }
