import json
import shlex

import numpy as np
import pytest
from PIL import Image

from deepfont.synthesis.steps import Step


@pytest.fixture
def synth(run, fonts, tmp_path):
    """Run with some flags; return the manifest's rows, each with its pixels."""

    def synth(flags, output="out", status=0):
        names = {"A": fonts["Caladea-Italic"], "B": fonts["Roboto-Bold"], "T": tmp_path}
        result = run(
            "synth", *shlex.split(flags.format(**names)), "--output_dir", tmp_path / output
        )
        assert result.exit_code == status, result.stderr
        if status:
            return result.stderr
        rows = map(json.loads, (tmp_path / output / "manifest.jsonl").read_text().splitlines())
        return [
            row | {"pixels": np.asarray(Image.open(tmp_path / output / row["file"]))}
            for row in rows
        ]

    return synth


def test_the_walkthroughs_first_call(synth):
    rows = synth("-l en -c 10 -rs -let -num -r --length 1 -b 1 -e .png -fi -f 105 -ft {A}")
    assert [row["file"] for row in rows] == [f"Caladea Italic/{n:06}.png" for n in range(10)]
    for row in rows:
        assert row["text"].isalnum()
        assert 2 <= len(row["text"]) <= 10
        inked = np.flatnonzero((row["pixels"] < 255).any(axis=(1, 2)))
        assert (len(row["pixels"]), inked[0], inked[-1]) == (105, 5, 99)


def test_the_walkthroughs_second_call(synth):
    rows = synth("-c 10 -k 15 -rk -d 3 -do 2 -f 64 -ft {A} -ft {B} -t 2")
    assert [row["font"] for row in rows] == ["Caladea Italic"] * 10 + ["Roboto Bold"] * 10
    assert {len(row["pixels"]) for row in rows} == {64}


def test_the_seed_decides_the_files_for_any_number_of_workers(synth, tmp_path):
    def files(name, flags):
        synth(f"-c 260 -ft {{A}} -ft {{B}} --augment all {flags}", name)
        return [path.read_bytes() for path in sorted((tmp_path / name).rglob("*.*"))]

    assert files("a", "--seed 7") == files("b", "--seed 7 -t 2") != files("c", "--seed 8")


def test_a_second_run_adds_to_the_first(synth):
    first, both = synth("-c 2 -ft {A}"), synth("-c 2 -ft {A}")
    assert len({row["file"] for row in both}) == 4
    assert np.array_equal(first[0]["pixels"], both[0]["pixels"])


@pytest.mark.parametrize(
    "flag",
    [
        *(f"--augment {step}" for step in Step),
        *(
            "-b 0",
            "-b 2",
            "-k 5",
            "-d 1",
            "-d 2 -do 1",
            "-bl 1",
            "-bl 2 -rbl",
            "-cs 4",
            "-m 2,9,2,0",
        ),
        *("-tc '#100000,#ff0000'", "-b 3 -id {T}/plain", "-fi"),
    ],
)
def test_each_flag_changes_the_picture_but_not_its_text_or_height(synth, flag):
    plain = synth("-c 4 -ft {A} -e png -b 1 -f 64", "plain")
    changed = synth(f"-c 4 -ft {{A}} -e png -b 1 -f 64 {flag}")
    assert [(r["text"], len(r["pixels"])) for r in changed] == [(r["text"], 64) for r in plain]
    assert [r["pixels"].tobytes() for r in changed] != [r["pixels"].tobytes() for r in plain]


def test_text_comes_from_files_and_is_never_drawn_as_boxes(synth, tmp_path):
    text = "\ufeffcafe\u0301  au lait\r\n\r\n漢字\r\n=1+1\r\n"
    (tmp_path / "lines.txt").write_bytes(text.encode())
    rows = synth("-c 3 -ft {A} -i {T}/lines.txt")
    assert [row["text"] for row in rows] == ["café au lait", "=1+1", "café au lait"]
    (tmp_path / "words.txt").write_text("tick\n")
    assert synth("-c 1 -ft {A} -l de -w 2 -dt {T}/words.txt", "b")[0]["text"] == "tick tick"
    (tmp_path / "lines.txt").write_bytes("漢字".encode())
    assert "no glyph for" in synth("-ft {A} -i {T}/lines.txt", "c", status=1)
    (tmp_path / "lines.txt").write_bytes("café".encode("cp1252"))
    assert "not UTF-8" in synth("-ft {A} -i {T}/lines.txt", "c", status=1)


@pytest.mark.parametrize(("flag", "kind"), [("-i", "lines"), ("-dt", "words")])
def test_text_that_a_face_cannot_draw_is_reported(run, fonts, tmp_path, flag, kind):
    (texts := tmp_path / "texts.txt").write_text("plain\nжизнь\n", "utf-8")
    faces = "-ft", fonts["Caladea-Italic"], "-ft", fonts["Roboto-Bold"]
    said = " ".join(run("synth", "-c", 2, *faces, flag, texts, "-o", tmp_path).stderr.split())
    assert f"Left out 1 of 2 {kind} for Caladea Italic, starting with 'жизнь'" in said
    assert "no glyph for 'ж', 'з', 'и', 'н', 'ь'" in said
    assert said.count("Left out") == 1


def test_a_bad_font_is_named_and_the_others_are_done(synth, tmp_path):
    (tmp_path / "torn.ttf").write_bytes(b"not a font")
    assert "torn.ttf: not a font" in synth("-c 2 -ft {T}/torn.ttf -ft {B}", status=1)
    assert len(list((tmp_path / "out/Roboto Bold").iterdir())) == 2


def test_a_font_name_cannot_leave_the_output_folder(synth, font_folder):
    folder = font_folder("Roboto-Bold")
    (folder / "faces.csv").write_text("file,family,weight,italic\nRoboto-Bold.ttf,../../up,700,0\n")
    assert synth(f"-c 1 -fd {folder}")[0]["file"] == "_._.._up Bold/000000.jpg"


@pytest.mark.parametrize(
    "flags", ["", "-ft {A} -l fr", "-ft {A} -b 3", "-ft {A} -m 16", "-ft {A} -e exe"]
)
def test_a_wrong_call_says_what_to_do(synth, flags):
    assert "Error: " in synth(flags, status=2)
