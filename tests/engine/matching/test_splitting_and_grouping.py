from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from deepfont.engine.matching.grouping import join_groups, split_words
from deepfont.engine.reading.colors import color_kinds
from deepfont.engine.reading.pages import read_page, record
from deepfont.engine.reading.reader import Reader
from deepfont.engine.reading.segmentation import best_path


@pytest.fixture(scope="module")
def grouped(identifier, typeset):
    """Read and group lines of pairs of font and text. Return the words and their groups."""

    def grouped(*lines):
        pixels, matcher = (
            np.asarray(typeset(*[(30, *runs) for runs in lines])[0]),
            identifier.matcher,
        )
        words = record(read_page(Reader(matcher.model, pixels), matcher.scripts))
        return words, join_groups(matcher, words, split_words(matcher, words))

    return grouped


@given(arrays(float, (5, 3), elements=st.integers(-9, 9)), st.integers(0, 6))
def test_no_path_is_better_than_the_best(gains, cost):
    def worth(path):
        return gains[range(5), path].sum() - cost * sum(a != b for a, b in pairwise(path))

    assert worth(best_path(gains, cost)) == max(map(worth, map(list, product(range(3), repeat=5))))


def test_a_change_of_color_needs_enough_letters():
    colors, grounds = np.zeros((5, 3)), np.full((5, 3), 255.0)
    colors[2], rest = (220, 0, 0), (np.full(5, 30.0), np.zeros(5, int))
    assert len({*color_kinds(colors, grounds, np.array([5, 5, 1, 5, 5]), *rest)}) == 1
    assert np.diff(color_kinds(colors, grounds, np.array([5, 5, 6, 5, 5]), *rest)).tolist() == [
        0,
        1,
        1,
        0,
    ]


def test_a_line_is_split_only_where_its_face_changes(grouped):
    runs = ("Caladea-Regular", "Run the"), ("DejaVuSansMono", "deploy"), ("Caladea-Regular", "step")
    words, groups = grouped(runs)
    assert sorted(" ".join(words.text[group.words]) for group in groups) == [
        "Run the step",
        "deploy",
    ]
    assert len(grouped([("Caladea-Regular", "Run the deploy step for 25 minutes")])[1]) == 1


@pytest.mark.parametrize("name", ["Roboto-Regular", "cmss10"])
def test_lines_are_grouped_by_face_and_pooled(grouped, name):
    texts = "The old ferry crossed", "with three hundred guests", "playing waltzes"
    words, groups = grouped(
        *[[(name, text)] for text in texts], [("Caladea-Bold", "Harbor lights return")]
    )
    assert sorted(len({*words.line[group.words]}) for group in groups) == [1, 3]
    pooled = max(groups, key=lambda group: len(group.words))
    assert pooled.ranking.evidence.letters == pytest.approx(
        words.letters[pooled.words].sum(), rel=0.05
    )
