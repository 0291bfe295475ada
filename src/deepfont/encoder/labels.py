"""The classes that the encoder tells apart."""

import string
import unicodedata

INDEXED = string.ascii_lowercase + string.ascii_uppercase + string.digits
"""The characters that a catalog describes. They are the first classes of ALPHABET."""
LOWERCASE, CAPITALS = slice(0, 26), slice(26, 52)
ALPHABET = INDEXED + " " + string.punctuation
BLANK = len(ALPHABET)
"""The class of a column that is not at the middle of a character."""
SCRIPTS = ("latin", "cyrillic", "greek", "cjk", "arabic", "other", "icons", "texture")
ONLY_LATIN = frozenset("dfghijlqstvwzDFGJLQSUVWZ")
"""Letters that no Cyrillic or Greek letter is commonly read as."""


def character_class(character: str) -> int:
    """Return a character's place in ALPHABET, or -1. An accented letter is its base letter."""
    return ALPHABET.find(unicodedata.normalize("NFD", character)[0])
