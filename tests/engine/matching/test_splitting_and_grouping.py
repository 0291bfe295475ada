from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from deepfont.engine.matching.grouping import group_runs
from deepfont.engine.matching.splitting import match_lines
from deepfont.engine.reading.crops import Crop
from deepfont.engine.reading.segmentation import best_path, kinds_of


@pytest.fixture(scope="module")
def matched(identifier, typeset):
    """Read and match a line of pairs of font and text."""

    def matched(*runs):
        (line,) = identifier.engine.read([Crop(np.asarray(typeset((30, *runs))[0]))])
        return match_lines(identifier.matcher, [line])[0]

    return matched


def text_of(run):
    return " ".join(word.text for word in run.words)


@given(arrays(float, (5, 3), elements=st.integers(-9, 9)), st.integers(0, 6))
def test_no_path_is_better_than_the_best(gains, cost):
    def worth(path):
        return gains[range(5), path].sum() - cost * sum(a != b for a, b in pairwise(path))

    assert worth(best_path(gains, cost)) == max(map(worth, map(list, product(range(3), repeat=5))))


def test_a_change_needs_enough_letters():
    values = np.array([0, 0, 5, 0, 0])
    differences = np.abs(values - values[:, None])
    assert len({*kinds_of(differences, np.array([5, 5, 1, 5, 5]))}) == 1
    assert kinds_of(differences, np.array([5, 5, 6, 5, 5])) == [0, 0, 1, 0, 0]


def test_a_line_is_split_only_where_its_face_changes(matched):
    runs = ("Caladea-Regular", "Run the"), ("DejaVuSansMono", "deploy"), ("Caladea-Regular", "step")
    assert [text_of(run) for run, _ in matched(*runs)] == [text for _, text in runs]
    assert len(matched(("Caladea-Regular", "Run the deploy step for 25 minutes"))) == 1


@pytest.mark.parametrize("name", ["Roboto-Regular", "cmss10"])
def test_runs_are_grouped_by_face_and_pooled(identifier, matched, name):
    texts = "The old ferry crossed", "with three hundred guests", "playing waltzes"
    same = [run for text in texts for run in matched((name, text))]
    (other,) = matched(("Caladea-Bold", "Harbor lights return"))
    groups = group_runs(identifier.matcher, [*same, other])
    assert sorted(len(group.runs) for group in groups) == [1, 3]
    pooled = max(groups, key=lambda group: len(group.runs)).ranking.evidence
    assert pooled.letters == pytest.approx(sum(run.evidence.letters for run, _ in same))
