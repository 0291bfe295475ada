"""Random text in other writing systems, and icons, from whichever fonts can draw them."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from random import Random

from deepfont.fonts.alphabets import CYRILLIC, GREEK, Alphabet
from deepfont.fonts.rendering.shaping import Typeface
from deepfont.fonts.rendering.text import random_case

BLOCKS = {
    "cyrillic": [(0x430, 0x44F)],
    "greek": [(0x3AC, 0x3C9)],
    "cjk": [(0x4E00, 0x9FA5), (0x3041, 0x30FA), (0xAC00, 0xD7A3)],
    "arabic": [(0x627, 0x64A)],
    "other": [  # Armenian, Hebrew, Devanagari, Bengali, Tamil, Thai, Georgian
        (0x561, 0x586),
        (0x5D0, 0x5EA),
        (0x905, 0x939),
        (0x985, 0x9B9),
        (0xB85, 0xBB9),
        (0xE01, 0xE2E),
        (0x10D0, 0x10F0),
    ],
    "icons": [(0x2600, 0x27BF), (0xE000, 0xF8FF)],
}
# Real words are mostly of these, many of which Latin has too.
COMMON = {"cyrillic": CYRILLIC.common + "ооеаинтср", "greek": GREEK.common + "αοτνάέίόήύώ"}
FEWEST_CHARACTERS = 20  # A Latin font's stray mu and pi do not make it Greek.
PRIVATE_USE = 0xE000  # These are icons in an icon font, but ligatures and such in a text font.
# These Han characters are frequent, and are the same in China, Taiwan and Japan.
FREQUENT_CJK = {
    "漢": "的是不在有人中大上我用生到作地出分成可主年同工也能下子面方定行法所得部度家如高自理起",
    "か": "のにはをたがでてとしれさあるなすまいきんアンスルトイクラリシタコ",
    "한": "이다는의에을하가고지한로기서은사를도대리자시수인정있해것들만으부",
}
# The codecs and the lead bytes of the most used characters in China, Taiwan, Japan and Korea.
REPERTOIRES = {
    "漢": [("gb2312", 0xB0, 0xD7), ("big5", 0xA4, 0xC5), ("euc_jp", 0xB0, 0xCF)],
    "か": [("euc_jp", 0xA4, 0xA5)],
    "한": [("euc_kr", 0xB0, 0xC8)],
}


class OtherScripts:
    """The scripts that a set of fonts can draw, apart from Latin."""

    def __init__(self, typefaces: Iterable[Typeface]) -> None:
        self._sources: dict[str, list[tuple[Typeface, str]]] = defaultdict(list)
        for typeface in typefaces:
            mapped = set(typeface.font.face.unicodes)
            for script, blocks in BLOCKS.items():
                for first, last in blocks:
                    if first == PRIVATE_USE and typeface.has("H"):
                        continue
                    found = map(chr, sorted(mapped.intersection(range(first, last + 1))))
                    characters = "".join(c for c in found if unicodedata.category(c)[0] != "M")
                    if len(characters) >= FEWEST_CHARACTERS:
                        self._sources[script].append((typeface, characters))

    @property
    def names(self) -> list[str]:
        """The scripts that at least one of the fonts has."""
        return sorted(self._sources)

    def line(self, script: str, rng: Random, length: int) -> tuple[Typeface, str]:
        """Choose a font for `script`, and up to `length` characters that it can draw."""
        typeface, characters = rng.choice(self._sources[script])
        return typeface, typeface.drawable(random_words(script, characters, rng, length))


def random_words(script: str, characters: str, rng: Random, length: int) -> str:
    """Make `length` characters of words, most often with a script's common letters favored."""
    if rng.random() < 0.7:
        characters += COMMON.get(script, "") * 3
    text = "".join(" " if rng.random() < 0.12 else rng.choice(characters) for _ in range(length))
    return random_case(rng)(text.strip())


def random_cjk(kinds: str, rng: Random, length: int) -> str:
    """Make `length` characters of some `kinds`, half of them frequent ones."""
    pools = (
        FREQUENT_CJK[kind] if rng.random() < 0.4 else _repertoire(*rng.choice(REPERTOIRES[kind]))
        for kind in rng.choices(kinds, k=length)
    )
    return "".join(map(rng.choice, pools))


def drawn_letters(typeface: Typeface, alphabet: Alphabet) -> str:
    """Return the letters of an alphabet that a face has, or none if it has only a few of them."""
    if not alphabet.spells:
        shares = {k: len(typeface.drawable(c)) / len(c) for k, c in FREQUENT_CJK.items()}
        return "".join(kind for kind, share in shares.items() if share > 0.7)
    letters = typeface.drawable(alphabet.letters)
    return letters if len(letters) >= FEWEST_CHARACTERS else ""


@cache
def _repertoire(codec: str, first: int, last: int) -> str:
    pairs = (bytes([a, b]) for a in range(first, last + 1) for b in range(0xA1, 0xFF))
    return "".join(c for pair in pairs for c in pair.decode(codec, "ignore"))
