"""Describing reference sheets, on which one name may cover several releases of a face."""

from collections.abc import Iterator
from itertools import cycle

import numpy as np
from numpy.typing import NDArray

from deepfont.catalog.references import Reference, ReferenceLine
from deepfont.catalog.specimens import Description, Specimen, describe, look_at, unit
from deepfont.catalog.wear import faked_bold, hinted, thickened, x_height
from deepfont.fonts.faces import Family
from deepfont.imaging.pixels import Floats
from deepfont.model.alphabet import CJK, LATIN
from deepfont.model.folder import Model

# These are mean cosines between the same letters in two sets of words.
SAME_RELEASE = 0.945  # Documents that are less alike than this have different releases.
SPOILED = 0.7  # A word that is less like the rest than this is smeared, or in another font.
FEWEST_SHARED = 3  # Two sets of words are compared only if they have this many letters in common.
FEWEST_LETTERS = 16  # A further release needs this many different letters to be kept.
WELL_KNOWN = 105  # About sixty commercial families have more renown than this.
WORN_LINES, SCREEN_SIZES = 10, (11, 12, 13, 15)
BORROWED_LINES = 4  # This many Latin lines speak for a script that a sheet does not show.


def describe_reference(reference: Reference, model: Model) -> Iterator[Description]:
    """Describe each release on a face's sheet, the most common first."""
    latin = [line for line in reference.lines if line.script == model.alphabet.script]
    others = [line.framed() for line in reference.lines if line.script != model.alphabet.script]
    for number, lines in enumerate(_releases(latin, model) if latin else [[]]):
        if not number:
            lines = (
                lines + others + _borrowed(lines, {line.script for line in reference.lines}, model)
            )
        yield describe(lines, model)._replace(pictured=True)


def describe_worn(
    sheet: Reference, family: Family, has_bold: bool, model: Model
) -> Iterator[Description]:
    """Describe a face as it is often met: in heavy print, on screens, or in a faked bold."""
    latin, cjk = ([ln for ln in sheet.lines if ln.script == s] for s in (LATIN.script, CJK.script))
    latin = sorted(latin, key=lambda line: -len({*line.specimen.text}))[:WORN_LINES]
    kinds = [list(map(faked_bold, cjk))] if cjk and not has_bold else []
    if latin and family.renown > WELL_KNOWN and sheet.face.style in ("Regular", "Bold"):
        kinds.append(list(map(thickened, latin)))
        for smooth in (True, False) if family.popularity else ():
            sizes, height = zip(latin, cycle(SCREEN_SIZES)), x_height(latin)
            kinds.append([hinted(line, em, height, smooth=smooth) for line, em in sizes])
    for lines in kinds:
        yield describe([line.framed() for line in lines], model)._replace(pictured=True)


def _borrowed(latin: list[Specimen], shown: set[str], model: Model) -> list[Specimen]:
    """Relabel the Latin letters that Cyrillic or Greek draws the same, for a sheet without them."""
    lines = []
    for alphabet in model.other_alphabets:
        if alphabet.script not in shown and CJK.script not in shown:
            respelled = [
                line._replace(text="".join(c if c in alphabet.letters else " " for c in text))
                for line in latin
                if (text := alphabet.from_latin(line.text))
            ]
            lines += sorted(respelled, key=lambda line: -len({*line.text}))[:BORROWED_LINES]
    return lines


def _releases(lines: list[ReferenceLine], model: Model) -> Iterator[list[Specimen]]:
    """Yield the lines once for each release, with the text of other releases' words blanked."""
    specimens = [line.framed() for line in lines]
    sums, documents, letters = [], [], np.arange(len(model.alphabet.letters))[:, None]
    for line, sights in zip(lines, look_at(specimens, model, model.alphabet), strict=True):
        words = np.cumsum([character == " " for character in line.specimen.text])
        for word, document in enumerate(line.documents):
            sums.append(((letters == sights.kinds) & (words == word)) @ sights.glyphs)
            documents.append(document)
    for members in _clusters(np.array(sums), np.array(documents)):
        kept = iter(members)
        texts = [
            " ".join(word if next(kept) else " " * len(word) for word in line.text.split(" "))
            for line in specimens
        ]
        yield [line._replace(text=text) for line, text in zip(specimens, texts, strict=True)]


def _clusters(words: Floats, documents: NDArray[np.intp]) -> Iterator[NDArray[np.bool_]]:
    """Join the most alike documents until the rest differ. `words` is (words, letters, dims)."""
    clusters = [documents == document for document in np.unique(documents)]
    while len(clusters) > 1:
        sums = np.array([words[members].sum(0) for members in clusters])
        likeness, shared = _likeness(sums, sums)
        # Few shared letters are weak evidence either way, so such pairs are joined last.
        trust = shared / (shared + FEWEST_SHARED)
        likeness = np.triu(SAME_RELEASE + (likeness - SAME_RELEASE) * trust, 1)
        first, second = np.unravel_index(likeness.argmax(), likeness.shape)
        if likeness[first, second] < SAME_RELEASE - 1e-6:
            break
        clusters[first] |= clusters.pop(second)
    for number, members in enumerate(sorted(clusters, key=lambda members: -members.sum())):
        total = words[members].sum(0)
        if not number or total.any(1).sum() >= FEWEST_LETTERS:
            rests = [_likeness(word[None], (total - word)[None]) for word in words]
            spoiled = [shared.item() > 1 and like.item() < SPOILED for like, shared in rests]
            yield (
                members if all(np.compress(members, spoiled)) else members & np.logical_not(spoiled)
            )


def _likeness(ours: Floats, theirs: Floats) -> tuple[Floats, Floats]:
    """Return (ours, theirs) mean cosines over the letters in common, and how many those are."""
    has, they_have = ((np.abs(sums).sum(2) > 1).astype(np.float32) for sums in (ours, theirs))
    ours, theirs = unit(ours) * has[..., None], unit(theirs) * they_have[..., None]
    shared = has @ they_have.T
    return ours.reshape(len(ours), -1) @ theirs.reshape(len(theirs), -1).T / shared.clip(1), shared
