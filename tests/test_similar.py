"""The lookalikes of well-known fonts."""

import pytest

from deepfont import DataError


@pytest.mark.parametrize(
    ("name", "family", "weight"),
    [
        ("Helvetica", "Nimbus Sans", 400),
        ("Times", "Nimbus Roman", 400),
        ("Cambria", "Caladea", 400),
        ("Arial-BoldMT", "Liberation Sans", 700),
        ("Trajan Pro", "Cinzel", 400),
        ("Futura PT", "Jost", 400),
        ("Brandon Grotesque Black", "Jost", 700),
        ("Arial Black", "Archivo Black", 400),
        ("Stencil", "Stardos Stencil", 700),
    ],
)
def test_the_first_is_what_a_designer_would_take(identifier, name, family, weight):
    first = identifier.similar(name)[0]
    assert (first.family, first.weight, first.italic) == (family, weight, False)


@pytest.mark.parametrize(
    ("name", "fact", "value"),
    [
        ("Arial Rounded MT", "kind", "rounded"),
        ("VAG Rounded", "kind", "rounded"),
        ("Letter Gothic", "kind", "mono"),
        ("MS Gothic", "language", "ja"),
        ("SimSun", "language", "zh"),
        ("Malgun Gothic", "language", "ko"),
        ("Helvetica", "other_script", False),
        ("Times", "other_script", False),
    ],
)
def test_lookalikes_keep_the_plainest_trait_and_the_language(identifier, name, fact, value):
    nearest = identifier.similar(name, top=3)
    assert [getattr(identifier.families[one.family], fact) for one in nearest] == [value] * 3


@pytest.mark.parametrize("name", ["Gotham", "Avenir", "Minion", "Lemon Milk"])
def test_the_tables_free_alternatives_are_the_same_lookalikes(identifier, name):
    listed, nearest = identifier.families[name].free_alternatives, identifier.similar(name, top=12)
    assert tuple(one.family for one in nearest if one.family in listed) == listed
    assert len(listed) == 3


def test_a_style_that_a_family_lacks_is_not_taken_for_the_family(identifier):
    with pytest.raises(DataError, match="Pacifico Black"):
        identifier.similar("Pacifico Black")
