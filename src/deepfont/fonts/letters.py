"""The script of a text, and the letters of its alphabets that it does not show."""

import string
import unicodedata
from collections import Counter

CYRILLIC = "абвгдежзиклмнопрстуфхцчшщъыьэюя"
GREEK = "αβγδεζηθικλμνξοπρστυφχψω"
ALPHABETS = {
    "latin": string.ascii_lowercase + string.ascii_uppercase,
    "cyrillic": CYRILLIC + CYRILLIC.upper(),
    "greek": GREEK + GREEK.upper(),
}
SCRIPTS = {name.upper(): name for name in (*ALPHABETS, "arabic")} | dict.fromkeys(
    ("CJK", "HIRAGANA", "KATAKANA", "HANGUL"), "cjk"
)
FEWEST_LETTERS = 4  # A text with fewer different letters of a script uses them as symbols.


def base_letter(character: str) -> str:
    """Return a character without its accents."""
    return unicodedata.normalize("NFD", character)[0]


def script_of(text: str) -> str:
    """Return the script of most of a text's letters, as a run names it; "latin" if it has none."""
    names = (unicodedata.name(c, "").partition(" ")[0] for c in text if c.isalpha())
    counts = Counter(SCRIPTS.get(name, "other") for name in names)
    return max(counts, key=counts.__getitem__, default="latin")


def lacking_letters(text: str) -> str:
    """Return the letters that a text lacks from each alphabet that it uses, and then the digits."""
    shown = set(map(base_letter, text))
    counts = Counter(script_of(character) for character in shown if character.isalpha())
    used = [s for s in counts if counts[s] >= min(FEWEST_LETTERS, max(counts.values()))]
    wanted = "".join(letters for script, letters in ALPHABETS.items() if script in used)
    return "".join(character for character in wanted + string.digits if character not in shown)
