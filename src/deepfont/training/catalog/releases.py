"""Describing reference sheets, on which one name may cover several releases of a face."""

from collections.abc import Iterator
from itertools import cycle

import cv2
import numpy as np
from numpy.typing import NDArray

from deepfont.engine.catalog.blocks import mean_cosines
from deepfont.engine.catalog.specimens import Description, Specimen, describe, look_at
from deepfont.engine.model.folder import Model
from deepfont.fonts.alphabets import CJK, LATIN
from deepfont.fonts.faces import Family
from deepfont.io.pixels import Floats, Gray, resize
from deepfont.training.catalog.references import Reference, ReferenceLine

# These are mean cosines between the same letters in two sets of words.
SAME_RELEASE = 0.945  # Documents that are less alike than this have different releases.
SPOILED = 0.7  # A word that is less like the rest than this is smeared, or in another font.
FEWEST_SHARED = 3  # Two sets of words are compared only if they have this many letters in common.
FEWEST_LETTERS = 16  # A further release needs this many different letters to be kept.
WELL_KNOWN = 105  # About sixty commercial families have more renown than this.
WORN_LINES, SCREEN_SIZES = 10, (11, 12, 13, 15)
BORROWED_LINES = 4  # This many Latin lines speak for a script that a sheet does not show.
SPREAD, SPREAD_LEVEL = 0.027, 62  # Ink spreads by a blur of this many ems, cut off at this level.
STROKE = 0.032  # A faked bold is outlined with a pen of this many ems.
X_HEIGHTS = 0.37, 0.63  # A text face's x-height lies between these shares of its em.
FINE = 4  # A line is first drawn this many times as large.
SUBPIXELS = np.array([[0.12, 0.76, 0.12]], np.float32)


def thickened(line: ReferenceLine) -> ReferenceLine:
    """Return a line as heavy print has it, with thicker stems and rounded corners."""
    soft = cv2.GaussianBlur(line.specimen.pixels, (0, 0), SPREAD * line.specimen.em)
    pixels = cv2.addWeighted(soft, 8, soft, 0, 128 - 8 * SPREAD_LEVEL)
    return line._replace(specimen=line.specimen._replace(pixels=pixels))


def faked_bold(line: ReferenceLine) -> ReferenceLine:
    """Return a line as a word processor outlines it, for want of a bold face."""
    pixels, em = line.specimen.pixels, line.specimen.em
    pen = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (round(FINE * STROKE * em) | 1,) * 2)
    fine = cv2.dilate(resize(pixels, FINE * len(pixels), FINE * pixels.shape[1]), pen)
    return line._replace(specimen=line.specimen._replace(pixels=resize(fine, *pixels.shape)))


def hinted(line: ReferenceLine, em: int, x_height: float, *, smooth: bool) -> ReferenceLine:
    """Return a line at a small `em`, with its x-height and its strokes moved onto whole pixels."""
    pixels, _, centers, large = line.specimen
    across, down = em / large, np.floor(x_height * em + 0.65) / (x_height * large)
    warp = FINE * np.array([[across, 0, 0], [0, down, em + 2 - line.baseline * down]])
    size = FINE * int(pixels.shape[1] * across + 1), FINE * int(1.5 * em + 2)
    fine = cv2.warpAffine(pixels, warp, size).astype(np.float32) / 255
    ink = cv2.resize(fine, None, fx=1 / FINE, fy=1 / FINE, interpolation=cv2.INTER_AREA)
    around = np.pad(ink, 1)
    left, right, up, below = (
        around[1:-1, :-2],
        around[1:-1, 2:],
        around[:-2, 1:-1],
        around[2:, 1:-1],
    )
    bars = (ink >= up) & (ink > below) & (ink + np.maximum(up, below) > 0.45)
    if smooth:  # A thin bar takes the ink of the rows beside it, as ClearType draws it.
        fringe = (np.maximum(up, below) > ink) & (np.minimum(up, below) < 0.1) & (ink < 0.5)
        ink = np.select(
            [bars & (up + below < 0.8), fringe], [1.2 * (ink + up + below), ink / 5], ink
        )
        ink = cv2.filter2D(ink.clip(0, 1), -1, SUBPIXELS)
    else:
        stems = (ink >= left) & (ink > right) & (ink + np.maximum(left, right) > 0.5)
        ink = ((ink > 0.62) | ((bars | stems) & (ink > 0.28))).astype(np.float32)
    small: Gray = cv2.convertScaleAbs(ink, alpha=255)
    specimen = line.specimen._replace(pixels=small, centers=[x * across for x in centers], em=em)
    return line._replace(specimen=specimen, baseline=em + 2)


def x_height(lines: list[ReferenceLine]) -> float:
    """Return the height in ems at which the most ink begins, which is that of the small letters."""
    em = lines[0].specimen.em
    heights = np.arange(round(X_HEIGHTS[1] * em) + 1, round(X_HEIGHTS[0] * em), -1)
    rows = (line.specimen.pixels[round(line.baseline) - heights].sum(1, float) for line in lines)
    return float(heights[np.diff(sum(rows)).argmax() + 1] / em)


def describe_reference(
    reference: Reference, model: Model, *, borrow: bool = True
) -> Iterator[Description]:
    """Describe each release on a face's sheet, the most common first.

    With `borrow`, its Latin letters also speak for the Cyrillic and Greek that it does not show.
    """
    latin = [line for line in reference.lines if line.script == model.alphabet.script]
    others = [line.framed() for line in reference.lines if line.script != model.alphabet.script]
    for number, lines in enumerate(_releases(latin, model) if latin else [[]]):
        if not number:
            shown = {line.script for line in reference.lines}
            lines = lines + others + (_borrowed(lines, shown, model) if borrow else [])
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
    """Compare sums of letters, leaving out those that were hardly seen."""
    return mean_cosines(
        *(sums * (np.abs(sums).sum(2, keepdims=True) > 1) for sums in (ours, theirs))
    )
