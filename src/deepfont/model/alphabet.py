"""The characters and scripts that an encoder tells apart."""

import string
import unicodedata
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

ICONS, TEXTURE = "icons", "texture"  # These two "scripts" stand for anything that is not text.


@dataclass(frozen=True)
class Alphabet:
    """The classes of an encoder's outputs. Its character classes are `letters`, then `marks`."""

    letters: str
    """The letters and digits that a catalog describes."""
    marks: str
    """The space and the punctuation, which are read but not compared."""
    scripts: tuple[str, ...]
    """The scripts that a line can be in. The first is that of `letters`."""
    kindred_scripts: tuple[str, ...]
    """The other scripts that have many of the same letters."""
    distinctive: str
    """The letters that no letter of a kindred script is commonly read as."""

    @property
    def script(self) -> str:
        """The script whose fonts can be named."""
        return self.scripts[0]

    @cached_property
    def characters(self) -> str:
        """Every character that can be read, in the order of the classes."""
        return self.letters + self.marks

    @property
    def blank(self) -> int:
        """The class of a column that is not at the middle of a character."""
        return len(self.characters)

    @cached_property
    def other_case(self) -> NDArray[np.intp]:
        """For each letter, the class of its other case. A digit has its own."""
        return np.array([self.letters.index(letter.swapcase()) for letter in self.letters])

    @cached_property
    def is_capital(self) -> NDArray[np.bool_]:
        """For each letter, whether it is a capital."""
        return np.array([letter.isupper() for letter in self.letters])

    @cached_property
    def is_lowercase(self) -> NDArray[np.bool_]:
        """For each letter, whether it is lowercase."""
        return np.array([letter.islower() for letter in self.letters])

    @cached_property
    def is_distinctive(self) -> NDArray[np.bool_]:
        """For each letter, whether it is one of `distinctive`."""
        return np.array([letter in self.distinctive for letter in self.letters])

    @cached_property
    def prominence(self) -> NDArray[np.float32]:
        """How much each letter says about a design's look, by how much of ordinary text it is."""
        common = np.array([letter in "aegnorst" for letter in self.letters])
        weights = np.select([common, self.is_lowercase, self.is_capital], [4, 2, 1], 0.5)
        return weights.astype(np.float32)

    def class_of(self, character: str) -> int:
        """Return a character's class, or -1. An accented letter has its base letter's."""
        return self.characters.find(unicodedata.normalize("NFD", character)[0])


LATIN = Alphabet(
    letters=string.ascii_lowercase + string.ascii_uppercase + string.digits,
    marks=" " + string.punctuation,
    scripts=("latin", "cyrillic", "greek", "cjk", "arabic", "other", ICONS, TEXTURE),
    kindred_scripts=("cyrillic", "greek"),
    distinctive="dfghijlqstvwzDFGJLQSUVWZ",
)
"""The alphabet that training gives a new encoder. A finished model states its own."""
