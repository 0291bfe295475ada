"""A model's manifest, and opening a folder by it."""

import json
import shutil
from dataclasses import replace

import onnx
import pytest

from deepfont import ModelError
from deepfont.engine.model.folder import ENCODER_FILE, Model
from deepfont.engine.model.manifest import FORMAT_VERSION, MANIFEST_FILE, Manifest
from deepfont.engine.model.manifest_defaults import DEFAULT_MANIFEST, DEFAULT_TUNING
from deepfont.fonts.alphabets import OTHER_ALPHABETS
from deepfont.io.files import DATA

OTHERS = [replace(DEFAULT_TUNING, alphabet=alphabet) for alphabet in OTHER_ALPHABETS]
MANIFEST = Manifest((DEFAULT_TUNING, *OTHERS), {ENCODER_FILE: "0" * 64})


@pytest.fixture
def path(tmp_path):
    MANIFEST.save(tmp_path)
    return tmp_path / MANIFEST_FILE


@pytest.fixture
def folder(tmp_path):
    shutil.copy(DATA / ENCODER_FILE, tmp_path)
    return tmp_path


def edit(path, change):
    change(record := json.loads(path.read_bytes()))
    path.write_text(json.dumps(record))


def test_a_manifest_comes_back_as_it_was_saved(path):
    assert Manifest.load(path.parent) == MANIFEST


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_manifest_may_be_saved_again_on_windows(path, encoding):
    path.write_text(path.read_text("utf-8"), encoding, newline="\r\n")
    assert Manifest.load(path.parent) == MANIFEST


@pytest.mark.parametrize("text", ["", "[]", "null", "{}", '{"format": 1, "scripts": [{"alpha'])
def test_a_file_that_is_no_manifest_is_named(path, text):
    path.write_text(text)
    with pytest.raises(ModelError, match=f"{MANIFEST_FILE}: not a deepfont manifest, or damaged"):
        Manifest.load(path.parent)


@pytest.mark.parametrize(
    "change",
    [
        lambda record: record["scripts"].clear(),
        lambda record: record["scripts"][0]["thresholds"].pop("spread"),
        lambda record: record["scripts"][0]["thresholds"].update(spread="wide"),
        lambda record: record["scripts"][0]["thresholds"].update(spread=float("nan")),
        lambda record: record["scripts"][0]["alphabet"].update(script="Latin"),
        lambda record: record["scripts"][0]["calibration"].update(scale=None),
        lambda record: record["scripts"][0]["calibration"].update(known_weights=["heavy"]),
    ],
)
def test_a_missing_or_wrong_value_is_damage(path, change):
    edit(path, change)
    with pytest.raises(ModelError, match="damaged"):
        Manifest.load(path.parent)


def test_a_later_format_asks_for_an_upgrade(path):
    path.write_text(json.dumps({"format": FORMAT_VERSION + 1}))
    with pytest.raises(ModelError, match="later release; upgrade deepfont"):
        Manifest.load(path.parent)


def test_new_values_for_a_script_leave_the_others_alone():
    new = replace(OTHERS[0], calibration=replace(DEFAULT_TUNING.calibration, scale=9))
    assert MANIFEST.with_tuning(new).scripts == (DEFAULT_TUNING, new, *OTHERS[1:])


def test_a_folder_without_a_manifest_gets_the_defaults(folder):
    model = Model.open(folder)
    assert (model.manifest, model.other_alphabets) == (DEFAULT_MANIFEST, ())


def test_a_replaced_encoder_is_refused_until_the_manifest_is_renewed(folder):
    Model.open(folder).save_manifest()
    assert list(Model.open(folder).manifest.files) == [ENCODER_FILE]
    network = onnx.load(folder / ENCODER_FILE)
    network.doc_string = "another encoder"
    onnx.save(network, folder / ENCODER_FILE)
    with pytest.raises(ModelError, match=f"{ENCODER_FILE}: .*run deepfont calibrate"):
        Model.open(folder)
    Model.open(folder, check=False).save_manifest()
    assert Model.open(folder).manifest.scripts == DEFAULT_MANIFEST.scripts
