import numpy as np
import pytest

from deepfont.fonts.alphabets import LATIN


@pytest.fixture(scope="module")
def matcher(identifier):
    return identifier.matcher


@pytest.fixture(scope="module")
def evidence(identifier, draw):
    return lambda text: identifier.engine.evidence(np.asarray(draw(text=text)))


def test_each_letter_is_counted_once(evidence):
    counts = evidence("Banana bread 42").counts
    seen = {LATIN.letters[number]: counts[number] for number in np.flatnonzero(counts > 0.5)}
    expected = {"B": 1, "a": 4, "n": 2, "b": 1, "r": 1, "e": 1, "d": 1, "4": 1, "2": 1}
    assert seen == pytest.approx(expected, rel=0.3)


def test_evidence_adds_up_across_lines(matcher, evidence):
    first, second = evidence("bright"), evidence("meadow")
    pooled = matcher.search().compare(first + second)
    assert pooled.strength > max(
        matcher.search().compare(first).strength, matcher.search().compare(second).strength
    )
    assert matcher.catalog.faces[pooled.similarity.argmax()].family == "Caladea"


def test_capitals_are_told_from_lowercase(evidence):
    assert evidence("GRAND HOTEL").capitals > 0.9
    assert evidence("Grand hotel").capitals < 0.2
