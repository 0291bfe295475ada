"""The detector's and the second encoder's samples, and that both networks learn from them."""

from pathlib import Path

import numpy as np
import pytest
import torch

from deepfont.engine.detection.detector import DETECTOR_FILE
from deepfont.engine.model.encoder import open_session
from deepfont.fonts.alphabets import OTHER_ALPHABETS, SCRIPTS, class_numbers
from deepfont.fonts.faces import Face, FaceFile
from deepfont.fonts.rendering.scripts import OtherScripts
from deepfont.io.files import DATA
from deepfont.training import checkpoints
from deepfont.training.detector import network as detector
from deepfont.training.detector.blocks import Typesetter
from deepfont.training.detector.scenes import batches
from deepfont.training.encoder.batches import NO_FACE, Plan
from deepfont.training.encoder.losses import Objective
from deepfont.training.encoder.trainer import stored_network
from deepfont.training.learner import Learner
from deepfont.training.samples.scenery import Scenery
from deepfont.training.scripts.batches import ScriptBatches, find_writers
from deepfont.training.scripts.run import from_latin

WEIGHTS, CPU = Path(__file__).parents[2] / "weights", torch.device("cpu")


@pytest.fixture(scope="module")
def scenes(typeface):
    faces = [typeface(name) for name in ("Roboto-Regular", "Caladea-Bold", "DejaVuSans")]
    return next(batches(Typesetter(faces, OtherScripts(faces), Scenery()), seed=1))


def test_the_shipped_detector_is_the_committed_one_and_finds_the_labelled_lines(scenes):
    learner, path = (
        Learner(detector.Network(), detector.Objective(), CPU),
        WEIGHTS / "detector.safetensors",
    )
    checkpoints.load_part(path, checkpoints.read_weights(path)[0], learner)
    with torch.no_grad():
        floats = learner.network.eval()(scenes.pixels).sigmoid().numpy()
    (shipped,) = open_session(DATA / DETECTOR_FILE).run(None, {"pixels": scenes.pixels.numpy()})
    marked = (shipped > 128) | (floats > 0.5)
    assert np.abs(shipped / 255 - floats)[marked].mean() < 0.02
    found, wanted = shipped[:, 0] > 128, scenes.maps.numpy()[:, 0] > 0.5
    counted = scenes.weights.numpy()[:, 0] > 0
    assert (found & wanted & counted).sum() > 0.6 * ((found | wanted) & counted).sum()


def test_a_new_detector_learns(scenes):
    torch.manual_seed(0)
    learner = Learner(detector.Network(), detector.Objective(), CPU)
    batch = detector.Batch(*(part[:4] for part in scenes))
    losses = [learner.step(batch, 30 + step, 0)["total"] for step in range(15)]
    assert losses[-1] < 0.7 * losses[0]


def test_the_second_encoder_learns_its_alphabets_and_keeps_its_strokes(fonts, tmp_path):
    names = "DejaVuSerif", "Roboto-Bold", "ipaexg"
    files = [FaceFile(Face(name, "Regular", 400, False), fonts[name]) for name in names]
    writers = find_writers(files, None, tmp_path)
    groups = {
        a.script: [n for n, writer in enumerate(writers) if writer.alphabet is a][:2]
        for a in OTHER_ALPHABETS
    }
    batch = ScriptBatches(writers)[Plan("test", list(groups.values()))]
    for sample, kind, _ in batch.characters.int().tolist():
        assert batch.faces[sample] != NO_FACE
        assert kind in class_numbers(OTHER_ALPHABETS)[SCRIPTS[batch.scripts[sample]]]

    network = from_latin(stored_network(WEIGHTS / "encoder.safetensors"))
    strokes = network.trunk[0][0].weight.clone()
    learner = Learner(network, Objective([w.face for w in writers], OTHER_ALPHABETS), CPU, 0.5)
    losses = [learner.step(batch, 30 + step, 0)["character"] for step in range(8)]
    assert losses[-1] < 0.7 * losses[0]
    assert torch.equal(network.trunk[0][0].weight, strokes)
