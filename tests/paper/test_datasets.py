import io
import json
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from deepfont import DataError
from deepfont.paper.classifier.patches import voting_patches
from deepfont.paper.evaluation.datasets import Dataset
from deepfont.paper.evaluation.sources import open_dataset


@pytest.fixture
def bcf(draw, tmp_path):
    images = []
    for name in ("Roboto-Bold", "Caladea-Regular", "Roboto-Bold"):
        draw(name).save(file := io.BytesIO(), "PNG")
        images.append(file.getvalue())
    (tmp_path / "set").mkdir()
    path = tmp_path / "set" / "train.bcf"
    path.write_bytes(struct.pack("<4Q", 3, *map(len, images)) + b"".join(images))
    path.with_suffix(".label").write_bytes(struct.pack("<3I", 1, 0, 1))
    (tmp_path / "fontlist.txt").write_bytes(b"\xef\xbb\xbfCaladea-Regular\r\nRoboto-Bold \r\n\r\n")
    return path


@pytest.fixture
def classes(draw, tmp_path):
    drawn = {
        "Roboto/a.png": "Roboto-Bold",
        "Roboto/deeper/b.JPG": "Roboto-Regular",
        "Caladea/a.png": "Caladea-Regular",
        "Caladea/mislabelled.png": "Roboto-Regular",
        "Unheard Of/a.png": "Roboto-Bold",
        ".ipynb_checkpoints/a.png": "Roboto-Bold",
    }
    for name, font in drawn.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        draw(font).save(tmp_path / name)
    (tmp_path / "Roboto/labels.txt").write_text("trdg writes this")
    (tmp_path / "Roboto/torn.png").write_text("no image")
    return tmp_path


def test_adobevfr_files_are_mapped(bcf, draw, run):
    dataset = open_dataset(bcf, 0, print)
    assert isinstance(dataset.labels, np.memmap)
    assert [dataset.face_of(n).name for n in range(2)] == ["Roboto-Bold", "Caladea-Regular"]
    assert np.array_equal(dataset.image(1), draw("Caladea-Regular"))
    assert json.loads(run("evaluate", bcf, "--json").stdout)["top1"] == 1


def test_labels_past_the_font_list_are_skipped_and_counted(bcf, run):
    labels = bcf.with_suffix(".label")
    labels.write_bytes(labels.read_bytes()[:8] + struct.pack("<I", 9))
    result = run("evaluate", bcf, "--json")
    scores = json.loads(result.stdout)
    assert (scores["images"], scores["skipped"], scores["top1"]) == (2, 1, 1)
    assert "Skipped 1 of 3 images" in result.stderr
    assert np.concatenate(open_dataset(bcf, 0, print).split(0.5, 0)).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("train.bcf", lambda data: data[:-1], "cut short"),
        ("train.bcf", lambda data: b"", "not a BCF"),
        ("train.bcf", lambda data: b"\xff" * 8 + data[8:], "not a BCF"),
        ("train.label", lambda data: data[:8], "not 4 for each of 3"),
        ("train.label", lambda data: struct.pack("<3I", 2, 2, 9), "up to 9, are past the 2"),
        ("../fontlist.txt", lambda data: b"A\n\nB\n", "line 2 is empty"),
    ],
)
def test_adobevfr_files_are_checked(bcf, name, change, cause):
    (bcf.parent / name).write_bytes(change((bcf.parent / name).read_bytes()))
    with pytest.raises(DataError, match=cause):
        open_dataset(bcf, 0, print)


def test_labels_are_the_sorted_visible_folders(classes, draw):
    dataset = open_dataset(classes, 0, print)
    assert [face.name for face in dataset.faces] == ["Caladea", "Roboto", "Unheard Of"]
    assert dataset.labels.tolist() == [0, 0, 1, 1, 1, 2]
    draw(text="other").save(classes / "Roboto/a.png")
    assert open_dataset(classes, 0, print).digest != dataset.digest


@given(st.lists(st.integers(0, 5), min_size=1, max_size=200), st.integers(0, 99))
def test_a_split_is_seeded_whole_and_even(labels, seed):
    dataset = type("Labels", (Dataset,), {"labels": np.array(labels), "image": None})()
    training, held_out = dataset.split(0.25, seed)
    assert sorted([*training, *held_out]) == list(range(len(labels)))
    assert np.array_equal(dataset.split(0.25, seed)[1], held_out)
    assert set(dataset.labels[training]) == set(labels)
    for font in set(labels):
        assert abs((dataset.labels[held_out] == font).sum() - labels.count(font) / 4) <= 0.5


@given(st.integers(1, 2000))
def test_a_line_of_any_width_gives_fifteen_patches(width):
    patches = voting_patches(np.full((105, width), 200, np.uint8))
    assert patches.shape == (15, 105, 105, 1)
    assert (patches == 200).all()


def test_evaluation_counts_what_happened(run, classes):
    result = run("evaluate", classes, "--json", "--plot", classes / "matrix.png")
    scores = json.loads(result.stdout)
    assert (scores["images"], scores["skipped"], scores["top1"]) == (4, 2, 0.75)
    assert scores["fonts"] == [
        {"font": "Caladea", "images": 2, "top1": 0.5},
        {"font": "Roboto", "images": 2, "top1": 1},
    ]
    assert scores["confusions"] == [{"font": "Caladea", "named": "Roboto", "images": 1}]
    assert scores["loss"] > 2
    assert "no font 'Unheard Of'" in result.stderr
    assert "torn.png: not an image" in result.stderr
    assert Image.open(classes / "matrix.png").width > 200
    assert "4 images (2 more were skipped): loss" in run("evaluate", classes).stdout


def test_fonts_are_drawn_for_evaluation(run, font_folder):
    folder = font_folder("Roboto-Bold", "Roboto-Light", "Caladea-Italic")
    words = (
        "evaluate",
        folder,
        "--json",
        "--per-font",
        8,
        "--family",
        "Roboto",
        "--family",
        "Caladea",
    )
    by_face, by_family = (json.loads(run(*words, *more).stdout) for more in ([], ["--by-family"]))
    assert [font["font"] for font in by_face["fonts"]] == [
        "Caladea Italic",
        "Roboto Bold",
        "Roboto Light",
    ]
    assert [font["images"] for font in by_family["fonts"]] == [8, 16]
    assert by_family["top1"] == 1
    assert json.loads(run(*words, "--augment", "all").stdout)["loss"] != by_face["loss"]
