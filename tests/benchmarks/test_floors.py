import tomllib
from importlib import import_module
from pathlib import Path

import pytest

from deepfont.paper.evaluation.word_scores import Score, WordScores


@pytest.fixture
def accuracy(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return import_module("accuracy")


def test_a_measure_that_is_low_or_missing_is_under_its_floor(accuracy):
    scores = {"posters": WordScores(4, {"found": Score(4, 0.75), "right": Score(4, 0.5)}, [])}
    floors = {"posters": {"found": 75, "right": 51, "text": 1}}
    assert list(accuracy.under_floors(scores, floors)) == [
        "posters: right is 50.0%, under its floor of 51%",
        "posters: text is 0.0%, under its floor of 1%",
    ]


def test_every_set_has_a_floor(accuracy):
    floors = tomllib.loads(accuracy.FLOORS.read_text("utf-8"))
    assert {name for name, measures in floors.items() if measures} == set(accuracy.SETS)
