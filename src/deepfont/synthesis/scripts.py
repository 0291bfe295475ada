"""Random text in other writing systems, and icons, from whichever fonts can draw them."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from random import Random

from deepfont.synthesis.shaping import Typeface
from deepfont.synthesis.text import random_case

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
COMMON = {"cyrillic": "оооееааиннттссррвлкмдпуя", "greek": "ααοοιεεττννσυρπκμληςάέίό"}
FEWEST_CHARACTERS = 20  # a Latin font's stray mu and pi do not make it Greek
PRIVATE_USE = 0xE000  # icons in an icon font, but small capitals and ligatures in a text font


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
        if rng.random() < 0.7:
            characters += COMMON.get(script, "") * 5
        text = "".join(
            " " if rng.random() < 0.12 else rng.choice(characters) for _ in range(length)
        )
        return typeface, typeface.drawable(random_case(rng)(text.strip()))
