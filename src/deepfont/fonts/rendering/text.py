"""Seeded text to draw: English words, with the capitals, numbers and marks of real lines."""

import string
import unicodedata
from collections.abc import Callable
from functools import cache
from itertools import groupby
from random import Random

from deepfont.io.files import DATA

HELD_OUT_EVERY = 10  # one word in ten is kept for validation
LETTERS_AND_DIGITS = string.ascii_letters + string.digits
SHORT_WORDS = "a an and as at be by for I in is it of on or that the this to was we with you"
ACCENTS = "àáâäãåèéêëìíîïòóôöõùúûüñçýÀÁÂÄÅÈÉÊÍÎÓÔÖÚÜÑÇ"
ACCENTED = {
    base: list(forms)
    for base, forms in groupby(ACCENTS, lambda letter: unicodedata.normalize("NFD", letter)[0])
}


@cache
def word_list(*, held_out: bool = False) -> list[str]:
    """Return the training words, or those that training never draws."""
    words = (DATA / "words.txt").read_text("utf-8").split()
    return [word for place, word in enumerate(words) if (place % HELD_OUT_EVERY == 0) == held_out]


def random_case(rng: Random) -> Callable[[str], str]:
    """Choose between leaving words as they are, title case and capitals."""
    cases: list[Callable[[str], str]] = [str, str, str.title, str.upper]
    return rng.choice(cases)


def phrase(rng: Random, length: int, *, held_out: bool = False) -> str:
    """Make a line of at least `length` characters in sentence, title or upper case."""
    words = word_list(held_out=held_out)
    case = random_case(rng)
    text = ""
    while len(text) <= length:
        kind = rng.random()
        if kind < 0.06:
            word = str(rng.randrange(10 ** rng.randint(1, 5)))
        else:
            word = case(rng.choice(SHORT_WORDS.split() if kind < 0.25 else words))
        if rng.random() < 0.14:
            word += rng.choice(rng.choice([".,", ".,:;-'!?)(/", string.punctuation]))
        text += word + " "
    return (text[0].upper() + text[1:] if rng.random() < 0.3 else text).rstrip()


def random_string(rng: Random, length: int) -> str:
    """Make `length` characters in which rare letters and digits are as common as any."""
    pools = [string.ascii_lowercase, string.ascii_uppercase, string.digits, LETTERS_AND_DIGITS]
    return "".join(rng.choices(rng.choices(pools, [4, 2.5, 1.5, 2])[0], k=length))


def with_accents(text: str, rng: Random, share: float) -> str:
    """Put an accent on `share` of the letters that can take one."""
    return "".join(
        rng.choice(ACCENTED[letter]) if letter in ACCENTED and rng.random() < share else letter
        for letter in text
    )
