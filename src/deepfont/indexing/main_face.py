"""Telling the words of a picture's main face from the others, without a catalog.

Only the same letters can be compared. So in a picture that shows no other face, a line of digits
under a line of capitals is taken to be in the same face.
"""

import numpy as np
from numpy.typing import NDArray

from deepfont.indexing.seen_words import SeenWord
from deepfont.io.pixels import Floats

FEWEST_SHARED = 3  # Two texts are compared only if they have this many letters in common.
MISREAD = 3.0  # This many letters of a picture may be misread, which matters if it has few.
STRAY_SHARE = 0.03  # A smaller share of odd letters is a logo, an icon or a misreading.
FEWEST_OTHERS = 10  # So are fewer odd letters than this, in a picture of any length.


def in_main_face(lines: list[list[SeenWord]], least: float) -> list[list[bool | None]]:
    """Say of each word of each line whether it is in the face that has the most letters.

    The letters of one face have a mean cosine of at `least` this. The answer is None for a word
    that cannot be compared, in a picture where it could well be in another face.
    """
    words = [word for line in lines for word in line]
    rows = np.array([number for number, line in enumerate(lines) for _ in line])
    starts = np.flatnonzero(np.diff(rows, prepend=-1))
    sums = _sums(words)
    by_line, letters = np.add.reduceat(sums, starts), sums[..., -1].sum(1)
    least -= MISREAD / (letters.sum() + 1)

    alike = np.stack([_likeness(by_line, line[None]) >= least for line in by_line])
    np.fill_diagonal(alike, True)
    kept = alike[int((alike[:, rows] @ letters).argmax())][rows]
    likeness = np.full(len(words), np.nan)
    for _ in range(2):
        pool, own = sums[kept].sum(0), sums * kept[:, None, None]
        of_word = _likeness(sums, pool - own)
        of_line = _likeness(by_line, pool - np.add.reduceat(own, starts))
        for better in (of_line[rows], of_word):
            likeness = np.where(np.isnan(better), likeness, better)
        kept = ~(likeness < least)
    mixed = letters[~kept].sum() >= max(STRAY_SHARE * letters.sum(), FEWEST_OTHERS)
    verdicts = np.where(mixed & np.isnan(likeness), np.array(None), kept)
    return [part.tolist() for part in np.split(verdicts, starts[1:])]


def _sums(words: list[SeenWord]) -> Floats:
    """Return (words, letters, dims + 1): each letter's summed descriptors, and then its count."""
    letters = [(n, c) for n, word in enumerate(words) for c in word if c.sure and c.text.isalnum()]
    kinds = {text: kind for kind, text in enumerate({c.text: None for _, c in letters})}
    sums = np.zeros((len(words), len(kinds), len(words[0][0].glyph) + 1), np.float32)
    for number, letter in letters:
        sums[number, kinds[letter.text]] += np.append(letter.glyph, 1)
    return sums


def _likeness(ours: Floats, theirs: Floats) -> NDArray[np.float64]:
    """Return the mean cosine between the same letters of pairs of sums; NaN if they are too few."""
    shared = (ours[..., -1] > 0.5) & (theirs[..., -1] > 0.5)
    weights = shared / ((ours[..., -1] + 1) * (theirs[..., -1] + 1))
    ours, theirs = ours[..., :-1], theirs[..., :-1]
    products = np.einsum("...d,...d->...", ours, theirs)
    lengths = np.linalg.norm(ours, axis=-1) * np.linalg.norm(theirs, axis=-1)
    cosines = (products * weights).sum(1) / ((lengths * weights).sum(1) + 1e-9)
    return np.where(shared.sum(1) >= FEWEST_SHARED, cosines, np.nan)
