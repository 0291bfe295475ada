"""The characters and scripts that an encoder tells apart."""

import string
import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

ICONS, TEXTURE = "icons", "texture"  # These two "scripts" stand for anything that is not text.
SCRIPTS = "latin", "cyrillic", "greek", "cjk", "arabic", "other", ICONS, TEXTURE
"""The classes of every encoder's `scripts` output."""
KINDRED_SCRIPTS = "latin", "cyrillic", "greek"  # These have many letters that look the same.
# CJK has too many characters to describe each, so one letter stands for all of a kind.
KINDS = {"漢": ("CJK UNIFIED",), "か": ("HIRAGANA L", "KATAKANA L"), "한": ("HANGUL SYLLABLE",)}


@dataclass(frozen=True)
class Alphabet:
    """What is read in one script. Its character classes are `letters`, then `marks`."""

    script: str
    letters: str
    """The characters that a catalog describes."""
    marks: str
    """The characters that are read but not compared, such as the space and the punctuation."""
    distinctive: str
    """The letters that no letter of a kindred script is commonly read as."""
    common: str
    """The letters that make up most of ordinary text."""
    latin_lookalikes: str = ""
    """Pairs of a Latin letter and the letter here that is drawn the same."""

    @property
    def spells(self) -> bool:
        """Whether its letters are single characters, so that the text can be given."""
        return self.letters[0] not in KINDS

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
        """For each letter, the class of its other case. One that has no case has its own."""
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
        common = np.array([letter in self.common for letter in self.letters])
        weights = np.select([common, self.is_lowercase, self.is_capital], [4, 2, 1], 0.5)
        return weights.astype(np.float32)

    def class_of(self, character: str) -> int:
        """Return a character's class, or -1. An accented letter has its base letter's."""
        if (found := self.characters.find(character)) >= 0:
            return found
        if not self.spells:
            name = unicodedata.name(character, "")
            kinds = (letter for letter, starts in KINDS.items() if name.startswith(starts))
            return self.characters.find(next(kinds, character))
        return self.characters.find(unicodedata.normalize("NFD", character)[0])

    def from_latin(self, text: str) -> str:
        """Respell the Latin letters that this script draws the same."""
        pairs = self.latin_lookalikes
        return text.translate(str.maketrans(pairs[::2], pairs[1::2]))


def class_numbers(alphabets: tuple[Alphabet, ...]) -> dict[str, list[int]]:
    """For each script of one encoder, return where its classes are among the encoder's.

    An encoder's classes are the letters of each alphabet in turn, the marks that they all share,
    and the blank.
    """
    letters, start, numbers = sum(len(alphabet.letters) for alphabet in alphabets), 0, {}
    for alphabet in alphabets:
        own = range(start, start := start + len(alphabet.letters))
        numbers[alphabet.script] = [*own, *range(letters, letters + len(alphabet.marks) + 1)]
    return numbers


# These are the alphabets that training gives a new encoder. A finished model states its own.
LATIN = Alphabet(
    "latin",
    letters=string.ascii_lowercase + string.ascii_uppercase + string.digits,
    marks=" " + string.punctuation,
    distinctive="dfghijlqstvwzDFGJLQSUVWZ",
    common="aegnorst",
)
_MARKS = string.digits + LATIN.marks
_CYRILLIC, _GREEK = "абвгдежзийклмнопрстуфхцчшщъыьэюяєі", "αβγδεζηθικλμνξοπρστυφχψω"
CYRILLIC = Alphabet(
    "cyrillic",
    letters=_CYRILLIC + _CYRILLIC.upper(),
    marks=_MARKS,
    distinctive="бджзийлцчшщъыьэюяБДЖИЙЛЦЧШЩЪЫЬЭЮЯ",
    common="оеаинтсрвлкмдпуя",
    latin_lookalikes="aаeеoоpрcсyуxхiіAАBВEЕMМHНOОPРCСTТXХIІ",
)
GREEK = Alphabet(
    "greek",
    letters=_GREEK + "ς" + _GREEK.upper(),
    marks=_MARKS,
    distinctive="αβγδεζηθλμξπστφψωςΔΘΛΞΣΨΩ",
    common="αοιετνσυρπκμλης",
    latin_lookalikes="oοAΑBΒEΕZΖHΗIΙKΚMΜNΝOΟPΡTΤYΥXΧ",
)
CJK = Alphabet("cjk", "".join(KINDS), _MARKS, distinctive="".join(KINDS), common="".join(KINDS))
OTHER_ALPHABETS = CYRILLIC, GREEK, CJK
"""A second encoder reads these, so that Latin text pays nothing for them."""


# A script by the first word of its characters' Unicode names.
SCRIPT_WORDS = {script.upper(): script for script in SCRIPTS} | {
    start.split()[0]: CJK.script for starts in KINDS.values() for start in starts
}


FEWEST_LETTERS = 4  # A text with fewer different letters of a script uses them as symbols.


def base_letter(character: str) -> str:
    """Return a character without its accents."""
    return unicodedata.normalize("NFD", character)[0]


def script_of(text: str) -> str:
    """Return the script of most of a text's letters, as a run names it; "latin" if it has none."""
    names = (unicodedata.name(c, "").partition(" ")[0] for c in text if c.isalpha())
    counts = Counter(SCRIPT_WORDS.get(name, "other") for name in names)
    return max(counts, key=counts.__getitem__, default=LATIN.script)


def lacking_letters(text: str) -> str:
    """Return the letters that a text lacks from each alphabet that it uses.

    The digits belong to the Latin alphabet. CJK has no list of letters to complete.
    """
    counts = Counter(map(script_of, filter(str.isalpha, set(map(base_letter, text)))))
    used = {script_of(text), *(s for s, count in counts.items() if count >= FEWEST_LETTERS)}
    lacking = ""
    for alphabet in (LATIN, *OTHER_ALPHABETS):
        if alphabet.spells and alphabet.script in used:
            shown = set(map(alphabet.class_of, set(text)))
            lacking += "".join(c for n, c in enumerate(alphabet.letters) if n not in shown)
    return lacking
