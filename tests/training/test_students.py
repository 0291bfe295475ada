"""The color encoders' samples, that they learn, and that the shipped ones are those committed."""

from pathlib import Path

import numpy as np
import pytest
import torch

from deepfont.engine.model.encoder import Mark
from deepfont.engine.model.folder import Model
from deepfont.engine.model.strips import to_color_strip, to_strip
from deepfont.io.pixels import unit
from deepfont.training import checkpoints
from deepfont.training.encoder.trainer import stored_network
from deepfont.training.learner import Learner
from deepfont.training.students.network import Objective, Student, Students
from deepfont.training.students.run import open_batches

WEIGHTS = Path(__file__).parents[2] / "weights"


@pytest.fixture(scope="module")
def batch(font_folder, tmp_path_factory):
    fonts = font_folder("Caladea-Regular", "Caladea-Bold", "DejaVuSans")
    others, empty = font_folder("ipaexg", "DejaVuSerif"), tmp_path_factory.mktemp("pictures")
    return next(open_batches(Model.open(), fonts, [others], empty, None, empty).endless(0))


@pytest.fixture(scope="module")
def students():
    path = WEIGHTS / "students.safetensors"
    checkpoints.load_part(path, checkpoints.read_weights(path)[0], found := Students(), "network.")
    return found.eval()


def test_the_labels_are_of_what_is_drawn(batch):
    letters = batch.characters[..., :62].sum(-1) > 0.5
    assert batch.fill[:, 0].unflatten(2, (-1, 4)).amax((1, 3))[letters].mean() > 0.7
    assert letters.flatten()[batch.places[batch.shares > 0.5]].all()
    assert not batch.characters[batch.marks[..., Mark.UPSIDE_DOWN] == 1].any()


@pytest.mark.parametrize("size", ["quick", "full"])
def test_a_shipped_encoder_is_the_committed_one(students, batch, size):
    strips, encoder = batch.strips[:12], Model.open().reader(size == "full")
    with torch.no_grad():
        floats = students[size](strips)
    _, glyphs, _, geometry, *_, fill = map(
        np.stack, zip(*map(encoder.run, strips.numpy()), strict=True)
    )
    letters = batch.characters[:12, :, :62].sum(-1).numpy() > 0.5
    assert (unit(glyphs) * unit(floats.glyphs.numpy())).sum(-1)[letters].mean() > 0.99
    assert np.abs(geometry - floats.geometry.numpy())[letters].mean() < 0.01
    assert np.abs(fill / 255 - floats.fill.sigmoid().numpy()).mean() < 0.015


def test_the_full_encoder_starts_as_its_teacher(draw):
    teacher, student = (
        stored_network(WEIGHTS / "encoder.safetensors").eval(),
        Student("full").eval(),
    )
    student.start_as(teacher)
    crop = np.asarray(draw(mode="L", ink=255, ground=0))[15:65]
    with torch.no_grad():
        theirs = teacher(torch.from_numpy(to_strip(crop, 40, 280))[None, None])
        ours = student(torch.from_numpy(to_color_strip(crop, 40, 280))[None])
    assert torch.allclose(ours.glyphs, theirs.glyphs, atol=0.01)
    assert torch.allclose(ours.characters, theirs.characters, atol=0.01)


def test_a_new_student_learns(batch):
    class Quick(Student):
        def forward(self, strips):
            return {"quick": super().forward(strips)}

    torch.manual_seed(0)
    learner = Learner(Quick("quick"), Objective(), torch.device("cpu"))
    losses = [learner.step(batch.part(slice(0, 6)), 30 + step, 0)["total"] for step in range(10)]
    assert losses[-1] < 0.7 * losses[0]
