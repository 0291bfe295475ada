"""The script of a text, and the letters of its alphabets that it does not show."""

import unicodedata
from collections import Counter

from deepfont.model.alphabet import CJK, KINDS, LATIN, OTHER_ALPHABETS, SCRIPTS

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
