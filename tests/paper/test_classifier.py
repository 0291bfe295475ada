import glob
import json
import re
import shlex
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from deepfont import FontIdentifier, ModelError, paper
from deepfont.engine.model.encoder import open_session
from deepfont.fonts.folders import scan_folder
from deepfont.paper.training import fitting, networks
from deepfont.paper.training.batches import Data
from deepfont.paper.training.compression import KeepRank, truncated_svd
from deepfont.paper.training.options import SIZES, Options
from deepfont.paper.training.train import train

import keras  # isort: skip (the backend is chosen by the imports above)

PAGE = (Path(__file__).parents[2] / "docs" / "paper.md").read_text("utf-8")
TINY = {"-c 400": "-c 48", "--epochs 15": "--epochs 6 --batch 16"}
NAMES = "Roboto-Black", "Caladea-Italic", "AmaticSC-Regular"


@pytest.fixture(scope="module")
def tutorial(run, font_folder, tmp_path_factory):
    """The folder in which the tutorial's commands were run, and what each printed."""
    folder, printed = tmp_path_factory.mktemp("tutorial"), {}
    font_folder(*NAMES).rename(folder / "fonts")
    with chdir(folder):
        for command in re.findall(
            r"deepfont (.*)", re.search(r"```sh(.*?)```", PAGE, re.DOTALL)[1]
        ):
            for full, tiny in TINY.items():
                command = command.replace(full, tiny)
            words = [w for word in shlex.split(command) for w in sorted(glob.glob(word)) or [word]]  # noqa: PTH207
            result = run(*words)
            assert result.exit_code == 0, result.stderr
            printed[words[0]] = result.stdout
    return folder, printed


def test_the_tutorial_supplies_its_own_fonts(tmp_path):
    with chdir(tmp_path):
        exec(re.search(r"```python(.*?)```", PAGE, re.DOTALL)[1], {})
    found = scan_folder(tmp_path / "fonts")
    assert (len(found.files), found.skipped) == (5, [])


def test_the_modules_on_the_papers_page_exist():
    modules = re.findall(r"`(\w+/\w+\.py)`", PAGE)
    assert modules
    assert [
        name for name in modules if not Path(paper.__file__).parent.joinpath(name).exists()
    ] == []


def test_the_tutorial_ends_with_the_right_fonts(tutorial):
    folder, printed = tutorial
    assert "36 images: loss" in printed["evaluate"]
    assert float(re.search(r"top-1 ([\d.]+)%", printed["evaluate"])[1]) > 90
    assert float(re.search(r"([\d.]+) times fewer", printed["compress"])[1]) > 5
    for name in ("Roboto Black", "Caladea Italic", "Amatic SC Regular"):
        assert f"{name}/000000.jpg: {name}," in printed["identify"]
        assert (folder / "plots" / name / "000000.font.png").exists()
    pictures = [*folder.glob("*.png"), *folder.glob("plots/*/*"), folder / "model/curves.png"]
    assert [Image.open(picture).format for picture in pictures] == ["PNG"] * 6


@pytest.mark.parametrize("name", ["model", "small-model"])
def test_onnx_and_plain_keras_agree(tutorial, name):
    folder = tutorial[0] / name
    patches = Data(tutorial[0] / "images", Options()).checks()[0][0].astype(np.float32)
    session = open_session(folder / "model.onnx")
    exported = session.run(None, {"patches": patches})
    model = networks.with_features(keras.saving.load_model(folder / "model.keras"))
    for ours, theirs in zip(exported, model.predict_on_batch(patches), strict=True):
        assert np.allclose(ours, theirs, atol=1e-3)


def test_a_model_is_used_without_keras(tutorial):
    program = """
import sys
from deepfont.cli.main import main
sys.modules["keras"] = sys.modules["torch"] = sys.modules["matplotlib"] = None
main(["identify", "--jsonl", "--model", "model", "images/Roboto Black/000001.jpg"])
"""
    record = json.loads(subprocess.check_output([sys.executable, "-c", program], cwd=tutorial[0]))
    match = record["fonts"][0]["matches"][0]
    assert (match["family"], match["weight"], match["license"]) == ("Roboto Black", None, None)


def test_families_limit_the_classifier(tutorial, draw):
    limited = FontIdentifier(tutorial[0] / "model", families=["caladea-italic"])
    (match,) = limited.identify(draw("Roboto-Black")).fonts[0].matches
    assert (match.family, match.probability) == ("Caladea Italic", 1)
    assert limited.identify(Image.new("L", (200, 50))).fonts == ()


def test_similar_fonts_are_ordered_by_their_mean_fc7(run, tutorial):
    model = tutorial[0] / "model"
    listed = json.loads(run("similar", "roboto black", "--model", model, "--json").stdout)[
        "similar"
    ]
    features = np.load(model / "fc7.npy")
    distances = sorted(np.linalg.norm(features[:2] - features[2], axis=1))
    assert [font["distance"] for font in listed] == pytest.approx(distances)
    assert "did you mean 'Roboto Black'" in run("similar", "Robot Black", "--model", model).stderr


def test_lossy_compression_stores_the_truncated_factors(run, tutorial, tmp_path):
    model, images = tutorial[0] / "model", tutorial[0] / "images"
    words = "compress", model, images, "--method", "lossy", "--json", "-o", tmp_path
    assert "only a rank under" in run(*words, "--rank", 5000).stderr
    sizes = json.loads(run(*words, "--rank", 4).stdout)
    m, n = keras.saving.load_model(model / "model.keras").get_layer("fc6").kernel.shape
    assert sizes["before"]["parameters"] - sizes["after"]["parameters"] == m * n - 4 * (m + n + 1)
    assert "already holds a model" in run(*words).stderr
    assert (
        "not the data" in run("compress", model, tutorial[0] / "fonts", "-o", tmp_path / "b").stderr
    )


def test_a_damaged_or_later_model_is_refused(tutorial, tmp_path):
    record = json.loads((tutorial[0] / "model/model.json").read_text())
    for text, cause in [
        (json.dumps(record), r"model\.onnx: missing"),
        (json.dumps(record | {"format": 99}), "later release"),
        ("[]", "damaged"),
    ]:
        (tmp_path / "model.json").write_text(text)
        with pytest.raises(ModelError, match=cause):
            FontIdentifier(tmp_path)


@pytest.mark.parametrize(("size", "millions"), [("full", 177.5), ("mini", 9.5)])
def test_the_papers_shapes_and_parameter_counts(size, millions):
    model = networks.classifier(SIZES[size], 2383)
    shapes = {layer.name: tuple(layer.output.shape[1:]) for layer in model.layers}
    width = (SIZES[size].fc6,)
    assert [shapes[name] for name in ("conv1", "pool1", "conv2", "pool2")] == [
        (48, 48, 64),
        (24, 24, 64),
        (24, 24, 128),
        (12, 12, 128),
    ]
    assert shapes["conv3"] == shapes["conv4"] == shapes["conv5"] == (12, 12, 256)
    assert (shapes["fc6"], shapes["fc7"], shapes["fc8"]) == (width, width, (2383,))
    dense = [layer for layer in model.layers if re.fullmatch(r"fc\d(_[us])?", layer.name)]
    assert round(sum(np.prod(layer.kernel.shape) for layer in dense) / 1e6, 1) == millions
    assert networks.autoencoder(SIZES[size]).output_shape == (None, 105, 105, 1)


def test_adaptation_freezes_cu_and_an_interrupted_run_resumes(
    font_folder, draw, tmp_path, monkeypatch, capsys
):
    fonts, real, output = font_folder(*NAMES), tmp_path / "real", tmp_path / "model"
    real.mkdir()
    for size in range(20, 26):
        draw(size=size).save(real / f"{size}.png")
    (real / "torn.jpg").write_bytes(b"no image")
    options = Options(epochs=3, batch=16, per_font=32, rotation=5, shift=0.1, shear=5, zoom=0.1)

    def stop_at_the_second_epoch(message):
        if message.startswith("classifier, epoch 2"):
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(fitting, "say", stop_at_the_second_epoch)
        with pytest.raises(KeyboardInterrupt):
            train(fonts, output, options, real)
    before = json.loads((output / fitting.CHECKPOINTS / "classifier.json").read_text())
    scae = networks.autoencoder(SIZES["small"])
    scae.load_weights(max((output / fitting.CHECKPOINTS).glob("scae-*.h5")))
    with pytest.raises(ModelError, match="another 'batch'"):
        train(fonts, output, Options(epochs=3, batch=8, per_font=32), real)

    histories = train(fonts, output, options, real)
    assert (len(histories["classifier"]), histories["classifier"][:2]) == (3, before)
    assert histories["scae"][-1]["loss"] < histories["scae"][0]["loss"]
    assert "torn.jpg: not an image" in capsys.readouterr().err
    model = keras.saving.load_model(output / "model.keras")
    for name in networks.CU_LAYERS:
        pairs = zip(
            model.get_layer(name).get_weights(), scae.get_layer(name).get_weights(), strict=True
        )
        assert all(np.array_equal(*pair) for pair in pairs)
    assert Image.open(output / "scae.png").width > 500
    assert FontIdentifier(output).faces[0] == ("Amatic SC", "Regular", 400, False)


def test_the_schedule_follows_the_held_out_loss(tmp_path):
    def history(*losses):
        return [{"val_loss": loss} for loss in losses]

    assert fitting.rate_factor(history(3, 2, 2, 2, 2), 50) == 1
    assert fitting.rate_factor(history(3, 2, 2, 2, 2, 2, 1), 50) == pytest.approx(0.1)
    assert fitting.rate_factor(history(3, 2, 1), 4) == pytest.approx(0.1)
    assert [fitting.rate_factor(history(*[1] * n), 2) for n in (0, 1)] == pytest.approx([1, 0.1])
    assert not fitting.finished(history(3, 1, 2), epochs=50, patience=2)
    assert fitting.finished(history(3, 1, 2, 2), epochs=50, patience=2)
    assert fitting.best_epoch(history(3, 1, 2, 2)) == 1


def test_the_randomized_svd_is_nearly_the_best():
    rng = np.random.default_rng(0)
    matrix = (rng.standard_normal((300, 200)) / np.arange(1, 201) ** 0.5).astype(np.float32)
    left, values, right = truncated_svd(matrix, 10)
    least = np.linalg.norm(np.linalg.svd(matrix, compute_uv=False)[10:])
    assert np.linalg.norm(matrix - left * values @ right) < 1.001 * least


def test_the_rank_is_kept_while_training_goes_on():
    keras.utils.set_random_seed(0)
    rng = np.random.default_rng(0)
    inputs = rng.standard_normal((256, 20), np.float32)
    wanted = (
        inputs @ rng.standard_normal((20, 3), np.float32) @ rng.standard_normal((3, 12), np.float32)
    )
    model = keras.Sequential([keras.Input((20,)), keras.layers.Dense(12, name="fc6")])
    model.compile(keras.optimizers.SGD(0.3), "mse")
    losses = model.fit(
        inputs, wanted, epochs=20, callbacks=[KeepRank("fc6", 3)], verbose=0
    ).history["loss"]
    assert losses[-1] < 0.01 * losses[0]
    assert np.linalg.matrix_rank(model.get_layer("fc6").get_weights()[0], tol=1e-4) == 3


def test_the_public_names_are_in_one_place_and_only_training_needs_keras():
    assert [getattr(paper, name).__name__ for name in paper.__all__] == paper.__all__
    program = """
import sys
sys.modules["keras"] = sys.modules["torch"] = None
from deepfont.paper import Options, evaluate, open_dataset
"""
    subprocess.run([sys.executable, "-c", program], check=True)
