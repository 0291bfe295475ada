"""Commands replace their own earlier output, and nothing else."""

from pathlib import Path

import pytest

import deepfont
from deepfont.report.drawings import check_drawing, save_drawing


@pytest.fixture(autouse=True)
def pictures(draw, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    draw().save("a.png")
    draw().save("b.png")


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def refuses(run, *words):
    """Tell whether a command ends with an error, having printed and changed nothing."""
    before, result = contents(), run(*words)
    refused = "did not write" in result.stderr and (result.exit_code, result.stdout) == (1, "")
    return refused and contents() == before


@pytest.mark.parametrize("words", [("--plot",), ("--csv", "-o"), ("--hocr", "-o")])
def test_a_pattern_after_an_option_loses_no_picture(run, words):
    assert refuses(run, "identify", *words, "a.png", "b.png")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("out.csv", "path,page,error,verdict,family,my notes\n"),
        ("out.json", '[{"path": "a.png", "page": 1}]'),
        ("out.jsonl", '{"name": "mine"}\n'),
        ("out.hocr", '<?xml version="1.0"?><meta name="ocr-system" content="tesseract"/>'),
        ("out.parquet", "PAR1"),
    ],
)
def test_only_earlier_records_are_replaced(run, name, text):
    Path(name).write_text(text)
    assert refuses(run, "identify", "a.png", "-o", name)
    Path(name).write_text("")
    outputs = set()
    for picture in ("gone.png", "a.png", "b.png"):
        run("identify", picture, "-o", name)
        outputs.add(Path(name).read_bytes())
    assert len(outputs) == 3


@pytest.mark.parametrize("name", ["b.font.png", "b.font.p2.png"])
def test_a_picture_with_a_plots_name_is_kept(run, draw, name):
    draw().save(name)
    assert refuses(run, "identify", "a.png", "b.png", "--plot", ".")


def test_a_link_that_leads_nowhere_is_kept(run):
    Path("out.csv").symlink_to("unplugged/out.csv")
    assert refuses(run, "identify", "a.png", "-o", "out.csv")


def test_the_other_commands_keep_pictures_too(run, fonts, font_folder):
    deepfont.index(font := fonts["Caladea-Regular"], "own.catalog")
    assert refuses(run, "check", "--catalog", "own.catalog", "--plot", "a.png", "b.png")
    assert refuses(run, "evaluate", font_folder("Caladea-Regular"), "--plot", "a.png")
    assert refuses(run, "synth", "-ft", font, "--preview", "a.png")


@pytest.mark.parametrize("name", ["out.png", "out.jpg", "out.webp", "out.pdf"])
@pytest.mark.parametrize("ground", ["white", "#f3f3f5"])
def test_only_a_signed_picture_is_replaced(draw, name, ground):
    save_drawing(draw(), path := Path(name))
    save_drawing(draw(), path)
    draw(ground=ground).save(path)
    with pytest.raises(deepfont.DataError, match="did not write"):
        check_drawing(path)
