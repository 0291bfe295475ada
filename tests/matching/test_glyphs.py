import numpy as np
import pytest

from deepfont.encoder.labels import INDEXED
from deepfont.encoder.reading import read_line
from deepfont.files import DATA
from deepfont.imaging.crops import Crop
from deepfont.matching.evidence import Evidence
from deepfont.matching.glyphs import GlyphMatcher


@pytest.fixture(scope="module")
def matcher():
    return GlyphMatcher.load(DATA)


@pytest.fixture(scope="module")
def evidence(matcher, draw):
    return lambda text: Evidence.of(
        read_line(matcher.encoder, Crop(np.asarray(draw(text=text)))).columns
    )


def test_each_letter_is_counted_once(evidence):
    counts = evidence("Banana bread 42").counts
    seen = {INDEXED[number]: counts[number] for number in np.flatnonzero(counts > 0.5)}
    expected = {"B": 1, "a": 4, "n": 2, "b": 1, "r": 1, "e": 1, "d": 1, "4": 1, "2": 1}
    assert seen == pytest.approx(expected, rel=0.3)


def test_evidence_adds_up_across_lines(matcher, evidence):
    first, second = evidence("bright"), evidence("meadow")
    pooled = matcher.comparer.compare(first + second)
    assert pooled.strength > max(
        matcher.comparer.compare(first).strength, matcher.comparer.compare(second).strength
    )
    assert matcher.catalog.faces[pooled.similarity.argmax()].family == "Caladea"


def test_capitals_are_told_from_lowercase(evidence):
    assert evidence("GRAND HOTEL").capitals > 0.9
    assert evidence("Grand hotel").capitals < 0.2
