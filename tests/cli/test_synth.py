import json
import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from deepfont.paper.evaluation.datasets import ClassFolders
from deepfont.paper.synth.recipe import Step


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


@pytest.fixture
def line(synth, tmp_path):
    """Draw one text in black on white; return its pixels and its files' path without an ending."""

    def line(text, flags="", font="{B}"):
        (tmp_path / "line.txt").write_text(text, "utf-8")
        row = synth(f"-c 1 -ft {font} -i {{T}}/line.txt -f 64 -b 1 -tc black -e png {flags}")[-1]
        return row["pixels"], str(tmp_path / "out" / row["file"]).removesuffix(".png")

    return line


def ink_box(inked):
    rows, columns = np.nonzero(inked)
    return columns.min(), rows.min(), columns.max(), rows.max()


def read_mask(stem):
    return np.asarray(Image.open(f"{stem}_mask.png"), int) @ [255 * 255, 255, 1]


def read_boxes(stem):
    return np.loadtxt(f"{stem}_boxes.txt", int, ndmin=2)


def test_the_example_in_the_docs(follow_doc, font_folder, tmp_path):
    font_folder("Roboto-Bold").rename(tmp_path / "fonts")
    results, _ = follow_doc("synth.md", "Example")
    assert {result.exit_code for result in results} == {0}
    labels = Path("lines/Roboto Bold/labels.txt").read_text().splitlines()
    assert len(labels) == 20
    for number, label in enumerate(labels):
        assert re.fullmatch(rf"{number}\.png [A-Z]+ [A-Z]+", label)
        with Image.open(f"lines/Roboto Bold/{number}.png") as image:
            assert (image.size, image.mode) == ((256, 32), "L")
    images = list(Path("words/Roboto Bold").glob("*.jpg"))
    assert len(images) == len(ClassFolders(Path("words"), print).labels) == 20
    for image in images:
        text, boxes = image.stem.partition("_")[2], image.with_suffix(".box").read_text()
        assert "".join(box[0] for box in boxes.splitlines()) == text
        assert read_mask(image.with_suffix("")).max() == len(text)


@pytest.mark.parametrize(
    ("form", "names"),
    [(0, ["7 é-b_0", "7 é-b_1"]), (1, ["0_7 é-b", "1_7 é-b"]), (2, ["0", "1"])],
)
def test_names_are_trdgs_and_a_second_run_goes_on(line, tmp_path, form, names):
    stems = [line("../7 é-b?", f"-na {form} -om 1 -obb 1")[1] for _ in names]
    assert stems == [str(tmp_path / "out/Roboto Bold" / name) for name in names]
    labels = [path.read_text("utf-8") for path in tmp_path.rglob("labels.txt")]
    assert labels == (["0.png ../7 é-b?\n1.png ../7 é-b?\n"] if form == 2 else [])


def test_a_name_keeps_its_number_and_symbols_go_in_the_labels(line, synth):
    assert line("ж" * 300, "-na 0 -om 1")[1].endswith("ж" * 100 + "_0")
    assert line("mask", "-na 1")[1].endswith("1_mask")
    assert line("mask", "-na 1")[1].endswith("2_mask")
    assert synth("-c 1 -ft {B} -rs -na 0", "b")[0]["file"] == "Roboto Bold/0.jpg"


@pytest.mark.parametrize(
    "flags",
    [
        *("", "-k 12 -fi", "-d 3 -do 2", "-d 1 -k 9 -rk", "-wd 120", "-wd 700 -al 2 -m 1,2,3,4"),
        *("-or 1", "-or 1 -k 3 -d 2", "-stw 2 -stf black", "--augment aspect,perspective,spacing"),
    ],
)
def test_masks_and_boxes_lie_on_their_characters(line, flags):
    text = "Hi, fine"
    pixels, stem = line(text, f"-om 1 -obb 1 {flags}")
    mask, boxes, gray = read_mask(stem), read_boxes(stem), pixels[..., 0]
    assert mask[gray < 128].all()
    assert not mask[gray == 255].any()
    assert np.unique(mask).tolist() == [0, 1, 2, 3, 5, 6, 7, 8]
    assert len(boxes) == len(text)
    for place in (1, 2, 3, 5, 6, 7, 8):
        assert (boxes[place - 1] - ink_box(mask == place)).tolist() == [-1, -1, 1, 1]
    along = int("-or" in flags)
    assert (np.diff(boxes[:, along] + boxes[:, along + 2]) > 0).all()


def test_a_mask_changes_no_picture_without_ligatures(line, tmp_path):
    flags = "-k 9 -rk -d 3 -b 0 -stw 1 -stf red,blue --augment all"
    plain = line("Hand", flags)[0]
    (tmp_path / "out").rename(tmp_path / "plain")
    assert np.array_equal(plain, line("Hand", f"{flags} -om 1")[0])


def test_a_mask_counts_past_255_and_survives_blur_and_gray(line):
    assert read_mask(line("o" * 260, "-om 1 -bl 2 -im L")[1]).max() == 260


def test_tesseracts_boxes_count_from_the_bottom(line):
    boxes = read_boxes(line("Hé, y", "-obb 1")[1])
    written = Path(line("Hé, y", "-obb 2")[1] + ".box").read_text("utf-8").splitlines()
    pairs = zip("Hé, y", boxes, strict=True)
    assert written == [f"{c} {x0} {64 - y1} {x1} {64 - y0} 0" for c, (x0, y0, x1, y1) in pairs]


def test_word_split_marks_words_keeps_ligatures_and_adds_no_spacing(line):
    pixels, stem = line("fine office", "-ws -cs 9 -om 1 -obb 1")
    assert np.array_equal(pixels, line("fine office")[0])
    assert not np.array_equal(pixels, line("fine office", "-om 1")[0])
    assert np.unique(read_mask(stem)).tolist() == [0, 1, 3]
    assert len(read_boxes(stem)) == 3


def test_a_fixed_width_aligns_the_text_and_never_cuts_it(line):
    boxes = [ink_box(line("Hand", f"-wd 400 -al {n}")[0][..., 0] < 255) for n in range(3)]
    assert boxes[0][0] == 5
    assert abs(boxes[1][0] + boxes[1][2] - 399) <= 2
    assert 393 <= boxes[2][2] <= 394
    small = line("Hand", "-wd 60")[0]
    left, top, right, bottom = ink_box(small[..., 0] < 200)
    assert small.shape == (64, 60, 3)
    shape = (boxes[0][2] - boxes[0][0]) / (boxes[0][3] - boxes[0][1])
    assert (right - left) / (bottom - top) == pytest.approx(shape, rel=0.1)
    assert line("Hand", "-wd 300 --augment all")[0].shape == (64, 300, 3)


def test_stacked_letters_stay_upright(line):
    pixels, stem = line("Ill", "-or 1 -obb 1")
    boxes = read_boxes(stem)
    assert pixels.shape[1] == 64
    assert (boxes[:, 3] - boxes[:, 1] > 2 * (boxes[:, 2] - boxes[:, 0])).all()
    assert (boxes[1:, 1] >= boxes[:-1, 3]).all()


def test_space_width_multiplies_the_space(line):
    none, one, three = (line("H H", f"-sw {n}")[0].shape[1] for n in (0, 1, 3))
    assert one > none
    assert three - none == pytest.approx(3 * (one - none), abs=3)
    assert line("H H", "-sw 0 -na 1")[1].endswith("_HH")


def test_an_outline_surrounds_the_letters_and_is_not_clipped(line):
    pixels = line("H", "-fi -stw 4 -stf red -tc blue")[0]
    outline, fill = (ink_box((pixels == color).all(-1)) for color in ([255, 0, 0], [0, 0, 255]))
    stroke = 54 * 4 / (0.711 * 64 + 8)  # Roboto's capitals are 0.711 em high.
    assert np.subtract(fill, outline) == pytest.approx(np.array([1, 1, -1, -1]) * stroke, abs=1)


def test_case_is_changed_before_glyphs_are_checked(synth, tmp_path):
    (tmp_path / "lines.txt").write_text("Straße\n5 µm\n", "utf-8")
    upper = synth("-c 2 -ft {A} -i {T}/lines.txt -ca upper")
    assert [row["text"] for row in upper] == ["STRASSE"] * 2  # Caladea has no capital mu.
    assert synth("-c 1 -ft {A} -i {T}/lines.txt --case=lower", "b")[0]["text"] == "straße"


@pytest.mark.parametrize("mode", ["L", "1", "RGBA", "P"])
def test_image_modes(line, mode):
    with Image.open(line("Hand", f"-im {mode} -b 0")[1] + ".png") as image:
        assert image.mode == mode
        assert np.asarray(image.convert("L"))[:4].min() > 128


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("-wk", "give -i FILE"),
        ("-hw", "handwriting font"),
        ("--handwritten", "not supported"),
        ("-ca title", "'-ca'"),
        ("-obx", "No such option"),
        ("-cx 3", "No such option"),
        ("-im gray", "Pillow's modes"),
        ("-im RGBA", "-e jpg cannot hold"),
        ("-sw nan", "take numbers"),
        ("-wd 10", "width (-wd)"),
        ("-or 1 -m 0,16,0,16", "no room"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(synth, tmp_path, flags, message):
    assert message in synth(f"-ft {{A}} {flags}", status=2)
    assert not list(tmp_path.iterdir())


def test_an_image_over_the_limit_is_refused(synth, tmp_path):
    (tmp_path / "long.txt").write_text("m" * 500)
    assert "limit of 65,500" in synth("-ft {B} -i {T}/long.txt -f 512", status=1)
