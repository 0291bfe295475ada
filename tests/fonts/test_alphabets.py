"""The classes of an encoder's characters."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deepfont.fonts.alphabets import CJK, CYRILLIC, GREEK, LATIN, OTHER_ALPHABETS, class_numbers

ALPHABETS = LATIN, *OTHER_ALPHABETS


@pytest.mark.parametrize("alphabet", ALPHABETS, ids=lambda alphabet: alphabet.script)
def test_each_character_has_its_own_class(alphabet):
    assert list(map(alphabet.class_of, alphabet.characters)) == list(range(alphabet.blank))
    assert set(alphabet.distinctive + alphabet.common) <= set(alphabet.letters)


@pytest.mark.parametrize(
    ("alphabet", "text", "read"),
    [
        (LATIN, "éÅñệ", "eAne"),
        (CYRILLIC, "ёйЇ7", "ейІ7"),
        (GREEK, "άΐΏς", "αιΩς"),
        (CJK, "永がカ글7", "漢かか한7"),
    ],
)
def test_a_letter_counts_as_its_base_letter_or_its_kind(alphabet, text, read):
    assert list(map(alphabet.class_of, text)) == list(map(alphabet.characters.index, read))


@pytest.mark.parametrize(
    ("alphabet", "text"), [(LATIN, "жλ永\n"), (CYRILLIC, "aoλ"), (GREEK, "oж"), (CJK, "aж\0")]
)
def test_other_characters_have_no_class(alphabet, text):
    assert set(map(alphabet.class_of, text)) == {-1}


@given(st.sampled_from(ALPHABETS), st.characters())
def test_no_character_is_the_blank(alphabet, character):
    assert -1 <= alphabet.class_of(character) < alphabet.blank


@given(st.lists(st.sampled_from(OTHER_ALPHABETS), min_size=1, unique=True))
def test_the_scripts_of_an_encoder_share_only_the_marks_and_the_blank(alphabets):
    classes = [*"".join(a.letters for a in alphabets), *alphabets[0].marks, "blank"]
    numbers = class_numbers(tuple(alphabets))
    for alphabet in alphabets:
        assert [classes[n] for n in numbers[alphabet.script]] == [*alphabet.characters, "blank"]
