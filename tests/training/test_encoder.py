import json
import re
import socket
import subprocess
import sys
from itertools import count
from pathlib import Path
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from safetensors.torch import save_file

from deepfont import FontIdentifier, ModelError
from deepfont.engine.model.folder import ENCODER_FILE, Model
from deepfont.engine.model.strips import COLUMN_WIDTH, to_strip
from deepfont.engine.reading.columns import read_columns
from deepfont.fonts.alphabets import LATIN
from deepfont.fonts.folders import scan_folder
from deepfont.io.pixels import unit
from deepfont.training import checkpoints
from deepfont.training.encoder.batches import Batches, Plan
from deepfont.training.encoder.lookalikes import Planner
from deepfont.training.encoder.network import HEIGHT
from deepfont.training.encoder.replay import with_replays
from deepfont.training.encoder.samples import text_sample
from deepfont.training.encoder.trainer import Trainer, stored_network
from deepfont.training.samples.framing import Medium

SHIPPED_WEIGHTS = Path(__file__).parents[2] / "weights" / "encoder.safetensors"
NAMES = "Roboto-Black", "Caladea-Italic", "DejaVuSansMono"


@pytest.fixture(scope="module")
def font_set(font_folder):
    return scan_folder(font_folder(*NAMES))


@pytest.fixture(scope="module")
def batches(font_set, tmp_path_factory):
    dataset = Batches(font_set.files, [], tmp_path_factory.mktemp("cache"))
    return lambda seed: dataset[Plan(str(seed), [[0, 1, 2]])]


@pytest.fixture
def new_trainer(font_set):
    torch.manual_seed(0)
    faces = [file.face for file in font_set.files]
    return lambda size="small": Trainer(faces, size, torch.device("cpu"))


def test_labels_sit_on_their_letters(typeface):
    for seed in range(20):
        sample = text_sample(typeface("Roboto-Black"), "l  l  l", Random(seed), {Medium.VECTOR: 1})
        _, log_ascent, baseline = sample.geometry[1]
        row = sample.strip[round((baseline - np.exp(log_ascent) / 2) * HEIGHT)]
        levels = {"l": [], " ": []}
        for kind, column in sample.characters:
            levels[LATIN.characters[kind]].append(int(row[int((column + 0.5) * COLUMN_WIDTH)]))
        assert np.mean(levels["l"]) > np.mean(levels[" "]) + 50


def test_a_plan_decides_its_batch(batches):
    assert torch.equal(batches(1).strips, batches(1).strips)
    assert not torch.equal(batches(1).strips, batches(2).strips)


def test_groups_gather_lookalikes(font_set):
    faces = [file.face._replace(family=f"F{n}") for n, file in enumerate(font_set.files * 100)]
    planner = Planner(faces, {face.family: font_set.families["Roboto"] for face in faces})
    planner.observe(torch.eye(3).repeat(100, 1))
    for group in map(planner.group, [Random(0)] * 3):
        assert sum(face % 3 == group[0] % 3 for face in group) >= 0.75 * len(group)


def test_training_lowers_the_loss(new_trainer, batches):
    trainer = new_trainer()
    losses = [trainer.step(batches(step), step, 0)["total"] for step in range(60)]
    assert np.mean(losses[-10:]) < 0.7 * np.mean(losses[:5])


def test_replayed_batches_keep_their_labels(batches):
    parts = [batches(seed) for seed in range(4)]
    for part, joined in zip(parts, with_replays(parts, 2, torch.device("cpu")), strict=True):
        size = len(part.strips)
        assert torch.equal(joined.strips[:size], part.strips)
        for start in (0, size, 2 * size):
            (old,) = [p for p in parts if torch.equal(p.strips, joined.strips[start:][:size])]
            labels = joined.characters - torch.tensor([start, 0, 0])
            assert torch.equal(labels[(labels[:, 0] >= 0) & (labels[:, 0] < size)], old.characters)


def test_a_small_network_grows_and_keeps_what_it_learned(new_trainer, batches, tmp_path):
    small, base, path = new_trainer(), new_trainer("base"), tmp_path / "weights"
    for step in range(20):
        small.step(batches(step), step, 0)
    checkpoints.save_training(path, small, checkpoints.Position("faces"), optimizers=False)
    base.start_from(path, "faces")
    before, after = (trainer.network(batches(0).strips).glyphs for trainer in (small, base))
    assert torch.cosine_similarity(before, after, dim=-1).mean() > 0.98
    checkpoints.save_training(path, base, checkpoints.Position("faces"), optimizers=False)
    with pytest.raises(ModelError, match="base network cannot become small"):
        small.start_from(path, "faces")


def test_a_resumed_run_takes_the_same_steps(new_trainer, batches, tmp_path):
    first, second, path = new_trainer(), new_trainer(), tmp_path / "checkpoint"
    first.step(batches(0), 0, 0)
    checkpoints.save_training(path, first, checkpoints.Position("faces", 1, 2.5), optimizers=True)
    assert checkpoints.resume(path, second, "faces") == checkpoints.Position("faces", 1, 2.5)
    for step in (1, 2):
        assert second.step(batches(step), step, 0) == pytest.approx(
            first.step(batches(step), step, 0)
        )
    with pytest.raises(ModelError, match="other fonts"):
        checkpoints.resume(path, second, "other faces")


def test_the_committed_weights_are_the_shipped_encoder(new_trainer, draw):
    trainer = new_trainer(stored_network(SHIPPED_WEIGHTS).size)
    trainer.start_from(SHIPPED_WEIGHTS, "other faces")
    crop = np.asarray(draw(mode="L", ink=255, ground=0).crop((0, 20, 320, 20 + HEIGHT)))
    with torch.no_grad():
        heads = trainer.network.eval()(torch.from_numpy(to_strip(crop, HEIGHT))[None, None])
    columns = read_columns(Model.open(), [crop])[0]
    cosines = (unit(columns.glyphs) * unit(heads.glyphs[0].numpy())).sum(1)
    assert np.average(cosines, weights=columns.letters) > 0.99  # It is rounded to 8 bits.
    differences = np.abs(columns.characters - heads.characters[0].softmax(-1).numpy())
    assert differences.sum(1).mean() < 0.1


def test_the_command_makes_a_model_and_resumes(
    run, font_folder, draw, new_trainer, batches, tmp_path, monkeypatch
):
    # Each step takes a tenth of a second by this clock, however fast the machine is.
    clock = SimpleNamespace(monotonic=count(1, 0.1).__next__)
    monkeypatch.setattr("deepfont.training.clock.time", clock)
    monkeypatch.setattr("deepfont.training.learner.WARM_UP_STEPS", 2)
    monkeypatch.setattr("deepfont.training.encoder.run.GROUPS", {"cpu": 1, "cuda": 1})
    folder = font_folder(*NAMES)
    (folder / "torn.ttf").write_bytes(b"not a font")
    command = "train-encoder", folder, "-o", tmp_path, "--start-from", SHIPPED_WEIGHTS
    command = *command, "--workers", 0, "--rate", 0.5, "--other-scripts", font_folder("DejaVuSans")
    with monkeypatch.context() as patch:
        patch.setattr("deepfont.training.encoder.run._Run.finish", lambda _: None)
        assert "torn.ttf: not a font file" in run(*command, "--minutes", 0.005).stderr

    assert "Resuming" in run(*command, "--minutes", 0.02).stderr
    report = json.loads((tmp_path / "report.json").read_text())
    assert (report["steps"], report["validation"]["top1"] > 0.8) == (pytest.approx(12, abs=1), True)
    match = FontIdentifier(tmp_path).identify(draw("Caladea-Italic")).fonts[0].matches[0]
    assert (match.family, match.italic) == ("Caladea", True)
    assert str(Path(__file__).parents[2]).encode() not in (tmp_path / ENCODER_FILE).read_bytes()
    assert Model.open(tmp_path).manifest.scripts[0] != Model.open().manifest.scripts[0]

    # The shipped weights have no style vectors for these faces, so only learning can lower this.
    losses, faces = [], checkpoints.read_weights(tmp_path / checkpoints.WEIGHTS_FILE)[1].faces
    for weights in (SHIPPED_WEIGHTS, tmp_path / checkpoints.WEIGHTS_FILE):
        (trainer := new_trainer("base")).start_from(weights, faces)
        losses.append(trainer.step(batches("unseen"), 0, 1)["style"])
    assert losses[1] < 0.3 * losses[0]


def test_the_command_explains_what_it_cannot_use(run, font_folder, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("not weights")
    for words, cause in [
        ([font_folder()], "no usable font"),
        ([font_folder("Roboto-Black")], "at least two faces"),
        ([font_folder(*NAMES), "--start-from", notes], "not deepfont training weights"),
    ]:
        result = run("train-encoder", *words, "-o", tmp_path / "out")
        assert result.exit_code == 1
        assert cause in result.stderr


def test_two_processes_train_one_model_under_torchrun(font_folder, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launcher = (
        f"-m torch.distributed.run --nproc-per-node 2 --master-addr 127.0.0.1 --master-port {port}"
    )
    command = f"{launcher} -m deepfont train-encoder --size small --minutes 0.03 --workers 0 -o"
    words = [sys.executable, *command.split(), tmp_path, font_folder(*NAMES)]
    done = subprocess.run(words, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    first, second = re.findall(r"weights sum to (-?[\d.]+)", done.stderr)
    report = json.loads((tmp_path / "report.json").read_text())
    assert (first, report["processes"]) == (second, 2)
    assert report["steps"] >= 1


def test_weights_of_format_1_are_of_the_small_network(new_trainer, tmp_path):
    tensors = {name: tensor.contiguous() for name, tensor in new_trainer().state_dict().items()}
    assert tensors["network.trunk.7.layer.0.weight"].shape == (256, 256, 1, 3)
    header = json.dumps({"format": 1, "faces": "faces", "steps": 3, "seconds": 1.5})
    save_file(tensors, path := tmp_path / "weights.safetensors", {"deepfont": header})
    trainer = new_trainer(stored_network(path).size)
    assert checkpoints.resume(path, trainer, "faces").steps == 3
    assert torch.equal(trainer.network.head.weight, tensors["network.head.weight"])
