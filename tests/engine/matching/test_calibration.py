from types import SimpleNamespace

import numpy as np
import pytest

from deepfont import FontIdentifier
from deepfont.fonts.faces import Face
from deepfont.paper.classifier.engine import ClassifierEngine


@pytest.mark.parametrize(
    ("best", "verdict"),
    [(0.21, "closest"), (0.49, "closest"), (0.51, "likely"), (0.93, "confident")],
)
def test_a_classifier_is_judged_by_its_best_match(identifier, draw, monkeypatch, best, verdict):
    names = "Lora", "Arimo", "Roboto", "Oswald", "Pacifico"
    classes = SimpleNamespace(
        faces=[Face(name, "Regular", 400, False) for name in names], families=identifier.families
    )
    port = SimpleNamespace(name="", shape=[None, 5])
    votes = np.array([[best, *[(1 - best) / 4] * 4]])
    session = SimpleNamespace(
        get_inputs=lambda: [port], get_outputs=lambda: [port], run=lambda *_: [votes]
    )
    monkeypatch.setattr("deepfont.paper.classifier.network.Classes.load", lambda _: classes)
    monkeypatch.setattr("deepfont.paper.classifier.network.open_session", lambda _: session)
    monkeypatch.setattr(
        "deepfont.identifier.open_engine", lambda path, _, c: ClassifierEngine(path, c)
    )
    (font,) = FontIdentifier().identify(draw()).fonts
    assert (font.matches[0].probability, font.verdict) == (pytest.approx(best), verdict)


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("2048 3967 15 7430 96", "likely"),
        ("MINOR BRAIN HERO", "likely"),
        ("MINOR BRAIN QUIZ", "confident"),
    ],
)
def test_only_a_letter_that_other_scripts_lack_allows_confident(identifier, draw, text, verdict):
    (font,) = identifier.identify(draw(text=text, size=60)).fonts
    assert (font.matches[0].family, font.verdict) == ("Caladea", verdict)
    assert font.matches[0].probability > 0.92
