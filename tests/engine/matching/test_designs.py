import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deepfont.engine.matching.designs import Designs
from deepfont.fonts.faces import Face, Family

FAMILIES = {
    "Famous": Family(popularity=900, twins=("Clone",), aliases=("Famous Thai",)),
    "Clone": Family(popularity=5, twins=("Famous", "Cousin")),
    "Cousin": Family(popularity=1, twins=("Clone",)),
    "Text": Family(popularity=50, twins=("Text SC",)),
    "Text SC": Family(popularity=2, twins=("Text",)),
}
FACES = [
    *(Face(name, "Regular", 400, False) for name in FAMILIES),
    Face("Clone", "Thin", 100, False),
]


def rank(*probabilities, top=5, capitals=False):
    ranked = Designs(FACES, FAMILIES).rank(np.array(probabilities), top, capitals=capitals)
    return [match for match, _ in ranked]


def test_twins_are_one_match_under_the_best_known_name():
    first, second, *_ = rank(0.2, 0.6, 0.15, 0.03, 0.02, 0)
    assert (first.family, first.same_design) == ("Famous", ("Clone", "Famous Thai"))
    assert first.probability == pytest.approx(0.8)
    assert second.family == "Cousin"  # a twin's twin is another design


def test_a_twin_without_the_style_does_not_lend_its_name():
    first = rank(0.05, 0.05, 0, 0, 0, 0.9)[0]
    assert (first.family, first.style) == ("Clone", "Thin")


def test_small_capitals_are_twins_only_in_capitals():
    probabilities = 0, 0, 0, 0.3, 0.7, 0
    assert [(m.family, m.same_design) for m in rank(*probabilities, top=2)] == [
        ("Text SC", ()),
        ("Text", ()),
    ]
    first = rank(*probabilities, capitals=True)[0]
    assert (first.family, first.same_design, first.probability) == ("Text", ("Text SC",), 1)


@given(st.lists(st.floats(0.001, 1), min_size=6, max_size=6), st.booleans(), st.integers(1, 5))
def test_each_family_counts_once_and_top_only_cuts_the_list(odds, capitals, top):
    probabilities = np.array(odds) / sum(odds)
    matches = rank(*probabilities, capitals=capitals)
    shares = [match.probability for match in matches]
    assert sum(shares) == pytest.approx(1, abs=1e-3)
    assert shares == sorted(shares, reverse=True)
    assert rank(*probabilities, top=top, capitals=capitals) == matches[:top]


def test_the_usual_stand_in_is_listed_after_another_clone():
    families = {
        "Clone": Family(stands_in_for=("Original",)),
        "Usual": Family(popularity=9, stands_in_for=("Original",)),
        "Other": Family(),
    }
    designs = Designs([Face(name, "Regular", 400, False) for name in families], families)
    ranked = designs.rank(np.array([0.999, 0, 0.001]), 2, capitals=False)
    assert [match.family for match, _ in ranked] == ["Clone", "Usual"]
