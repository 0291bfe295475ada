"""A face's letters as pixels, which any encoder can describe without the font file."""

import string
from collections.abc import Container, Iterator, Mapping
from random import Random
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from deepfont.engine.model.folder import Model
from deepfont.engine.reading.columns import Columns, read_columns
from deepfont.fonts.alphabets import KINDRED_SCRIPTS, LATIN, OTHER_ALPHABETS, SCRIPTS, Alphabet
from deepfont.io.frames import MARGIN
from deepfont.io.pixels import Floats, Gray, resize, unit

if TYPE_CHECKING:
    from deepfont.fonts.rendering.shaping import Typeface

INK_HEIGHTS = (70, 24)  # These are pixels. More sizes are no more accurate.
SMALL = round(INK_HEIGHTS[1] * (1 + 2 * MARGIN))  # The height of a small line with its margins.
WORD_LENGTH = 6
CJK_CHARACTERS = 24  # This many of each kind are drawn at each size.


class Specimen(NamedTuple):
    """One line in a face, with bright ink. It may be drawn, or cut from a picture."""

    pixels: Gray
    text: str
    centers: list[float]
    """The x of the middle of each character."""
    em: float

    def resized(self, height: int) -> "Specimen":
        """Return the line at another size."""
        pixels = resize(self.pixels, height)
        centers = [x * pixels.shape[1] / self.pixels.shape[1] for x in self.centers]
        return Specimen(pixels, self.text, centers, self.em * height / len(self.pixels))


class Description(NamedTuple):
    """A face as the catalog stores it."""

    glyphs: Floats
    """(letters, dims) unit descriptors in the alphabet's order; zero for an unseen letter."""
    styles: Floats
    """(2, dims) unit style descriptors, for lowercase and for capitals."""
    em_scale: float
    """The true em over the encoder's estimate. Faces fill their em to different degrees."""
    legibility: float = 1.0
    """How well the letters are read as themselves, from 0 to 1. It is not stored."""
    others: Mapping[str, "Description"] = {}
    """The same for each other script that the face has."""
    pictured: bool = False
    """Whether it is of pictures, and not of a font file's drawings."""
    guessed: NDArray[np.bool_] | None = None
    """(letters,) which of the glyphs were never seen, if a catalog has guessed any."""

    @property
    def seen_glyphs(self) -> Floats:
        """The glyphs, with zeros for those that are guessed."""
        return self.glyphs if self.guessed is None else self.glyphs * ~self.guessed[:, None]


class Sights(NamedTuple):
    """What an encoder saw at each character of a line."""

    kinds: NDArray[np.intp]
    """(characters,) classes in the alphabet, or -1."""
    glyphs: Floats
    styles: Floats
    legibility: Floats
    em_scale: float


def draw_specimens(typeface: "Typeface", scripts: Container[str] = SCRIPTS) -> list[Specimen]:
    """Draw those of a face's alphabets that are in `scripts`, at several sizes and in any order."""
    from deepfont.fonts.rendering.raster import render_line

    specimens = []
    for height in INK_HEIGHTS:
        for letters in filter(None, _shuffled_alphabets(typeface, scripts, Random(height))):
            starts = range(0, len(letters), WORD_LENGTH)
            text = " ".join(letters[start : start + WORD_LENGTH] for start in starts)
            layout = typeface.shape(text, ligatures=False)
            left, top, right, bottom = layout.ink
            em = height / max(bottom - top, (right - left) / 200)
            line = render_line(layout, em, round(MARGIN * height))
            centers = [round(center, 2) for center in line.centers]
            specimens.append(Specimen(line.pixels, text, centers, em))
    return specimens


def _shuffled_alphabets(
    typeface: "Typeface", scripts: Container[str], rng: Random
) -> Iterator[str]:
    from deepfont.fonts.rendering.scripts import FREQUENT_CJK, drawn_letters

    cases = [string.ascii_lowercase + string.digits, string.ascii_uppercase]
    cases *= LATIN.script in scripts
    for alphabet in OTHER_ALPHABETS:
        letters = drawn_letters(typeface, alphabet) if alphabet.script in scripts else ""
        if alphabet.spells:
            cases += ["".join(filter(is_case, letters)) for is_case in (str.islower, str.isupper)]
        else:
            cases += ["".join(rng.sample(FREQUENT_CJK[kind], CJK_CHARACTERS)) for kind in letters]
    return (typeface.drawable("".join(rng.sample(case, len(case)))) for case in cases)


def describe(specimens: list[Specimen], model: Model) -> Description:
    """Average what the encoders see in each letter of a face's specimens, in every script."""
    if all(len(line.pixels) > 1.3 * SMALL for line in specimens):
        specimens = specimens + [line.resized(SMALL) for line in specimens]
    found = {}
    for script, tuning in model.tunings.items():
        if lines := [line for line in specimens if _has_letters(line.text, tuning.alphabet)]:
            found[script] = _pooled(look_at(lines, model, tuning.alphabet), tuning.alphabet)
    legibility = max((description.legibility for description in found.values()), default=0)
    main = found.pop(model.alphabet.script, None) or _nothing(model)
    return main._replace(legibility=legibility, others=found)


def look_at(specimens: list[Specimen], model: Model, alphabet: Alphabet) -> list[Sights]:
    """Return what the encoder of an alphabet sees in each line."""
    readings = read_columns(model, [line.pixels for line in specimens], alphabet.script)
    return [_sights(*pair) for pair in zip(specimens, readings, strict=True)]


def _has_letters(text: str, alphabet: Alphabet) -> bool:
    return any(0 <= alphabet.class_of(character) < len(alphabet.letters) for character in text)


def _sights(line: Specimen, columns: Columns) -> Sights:
    alphabet, count, (height, width) = columns.alphabet, len(columns.glyphs), line.pixels.shape
    places = np.clip(np.array(line.centers) * count / width - 0.5, 0, count - 1.001)
    left, share = places.astype(int), (places % 1)[:, None]
    kinds = np.array([alphabet.class_of(character) for character in line.text])
    kinds[kinds >= len(alphabet.letters)] = -1
    glyphs, styles = (
        outputs[left] * (1 - share) + outputs[left + 1] * share
        for outputs in (columns.glyphs, columns.style)
    )
    seen, rows = columns.characters[left] + columns.characters[left + 1], np.arange(len(left))
    legibility = np.minimum(seen[rows, kinds] + seen[rows, alphabet.other_case[kinds]], 1)
    # Some old fonts put Greek or Cyrillic letters where the Latin ones should be.
    legibility *= alphabet.script != LATIN.script or columns.script not in KINDRED_SCRIPTS[1:]
    return Sights(kinds, glyphs, styles, legibility, line.em / (columns.em * height))


def _pooled(lines: list[Sights], alphabet: Alphabet) -> Description:
    kinds, glyphs, styles, legibility = (np.concatenate([s[n] for s in lines]) for n in range(4))
    sums = (np.arange(len(alphabet.letters))[:, None] == kinds) @ glyphs
    letters, capitals = kinds >= 0, alphabet.is_capital[kinds]
    cases = [case if (case := letters & c).any() else letters for c in (~capitals, capitals)]
    cased = letters & (capitals | alphabet.is_lowercase[kinds])  # Symbol fonts often keep digits.
    return Description(
        unit(sums),
        unit(np.array(cases) @ styles),
        float(np.median([line.em_scale for line in lines])),
        float(legibility[cased if cased.any() else letters].mean()),
    )


def _nothing(model: Model) -> Description:
    """Describe a face that has no letters of the main alphabet."""
    glyph_dims, style_dims = model.encoder.dimensions
    glyphs = np.zeros((len(model.alphabet.letters), glyph_dims), np.float32)
    return Description(glyphs, np.zeros((2, style_dims), np.float32), 1)
