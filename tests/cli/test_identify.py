import json
import os
import subprocess
import sys

import pytest
from PIL import Image


@pytest.fixture
def line(draw, tmp_path):
    draw().save(path := tmp_path / "line.png")
    return path


def test_the_table_says_what_it_is_and_where_to_get_it(run, line):
    result = run("identify", line)
    assert (result.exit_code, result.stderr) == (0, "")
    for words in ("Caladea Regular", "Cambria", "OFL-1.1", "fonts.google.com/specimen/Caladea"):
        assert words in result.stdout


def test_a_record_has_the_documented_fields(run, draw, tmp_path):
    draw("Roboto-Black").save(line := tmp_path / "line.png")
    record = json.loads(run("identify", "--jsonl", "--top", 2, line).stdout)
    assert list(record)[:6] == ["path", "page", "width", "height", "error", "fonts"]
    (font,) = record["fonts"]
    assert (font["verdict"], len(font["matches"])) == ("confident", 2)
    assert set(font["lines"][0]) >= {"box", "angle", "size_px", "color"}
    assert set(font["matches"][0]) >= {
        *("family", "style", "weight", "italic", "probability"),
        *("same_design", "stands_in_for", "license", "url"),
    }


def test_bad_files_get_one_line_each_and_the_rest_are_done(run, line, tmp_path):
    contents = {"empty.png": b"", "notes.png": b"some words", "cut.png": line.read_bytes()[:900]}
    for name, data in contents.items():
        (tmp_path / name).write_bytes(data)
    paths = [tmp_path / "gone.png", *(tmp_path / name for name in contents), line]
    result = run("identify", "--jsonl", *paths)
    records = [json.loads(text) for text in result.stdout.splitlines()]
    assert result.exit_code == 1
    assert [record["path"] for record in records] == list(map(str, paths))
    assert records[-1]["fonts"][0]["matches"][0]["family"] == "Caladea"
    causes = ["no such file", "empty", "not an image", "damaged"]
    for record, message, cause in zip(records[:4], result.stderr.splitlines(), causes, strict=True):
        assert cause in record["error"]
        assert message == f"Error: {record['path']}: {record['error']}"
    assert json.loads(run("identify", "--json", *paths).stdout) == records


def test_a_blank_image_is_not_an_error(run, tmp_path):
    Image.new("RGB", (200, 50), "white").save(path := tmp_path / "blank.png")
    result = run("identify", path)
    assert (result.exit_code, result.stdout) == (0, f"{path}: no text found\n")


def test_file_names_stay_text(run, line):
    odd = line.rename(line.with_name("[red]Zoë :smile: \x1b[2J\n.png"))
    assert "[red]Zoë :smile: \\x1b[2J\\n.png: Caladea" in run("identify", odd).stdout
    assert json.loads(run("identify", "--jsonl", odd).stdout)["path"] == str(odd)


@pytest.mark.parametrize("words", [[], ["--top", "0", "a.png"], ["--json", "--jsonl", "a.png"]])
def test_a_wrong_call_exits_with_2(run, words):
    assert run("identify", *words).exit_code == 2


def test_a_folder_that_is_no_model_gets_a_clear_error(run, line):
    result = run("identify", "--model", line.parent, line)
    assert result.exit_code == 1
    assert "not a finished model" in result.stderr


def test_a_name_need_not_fit_the_terminal(line):
    odd = line.rename(line.with_name("字.png"))
    output = subprocess.check_output(
        [sys.executable, "-m", "deepfont", "identify", odd],
        env={**os.environ, "PYTHONIOENCODING": "cp1252"},
    )
    assert b"\\u5b57.png: Caladea" in output


def test_family_limits_the_matches(run, line):
    result = run("identify", "--jsonl", "--family", "lora", "--family", "Arimo", line)
    matches = json.loads(result.stdout)["fonts"][0]["matches"]
    assert [match["family"] for match in matches] == ["Lora", "Arimo"]
    assert sum(match["probability"] for match in matches) < 0.1  # the text is in neither
    assert "did you mean 'Roboto'" in run("identify", "--family", "Robotto", line).stderr


def test_plots_never_overwrite_the_input_or_each_other(run, line, tmp_path):
    original = line.read_bytes()
    assert "overwrite" in run("identify", line, "--plot", line).stderr
    assert "takes a folder" in run("identify", line, line, "--plot", tmp_path / "one.png").stderr
    Image.open(line).save(namesake := line.with_suffix(".bmp"))
    run("identify", line, tmp_path / "gone.png", namesake, "--plot", tmp_path / "plots")
    plots = sorted((tmp_path / "plots").iterdir())
    assert [plot.name for plot in plots] == ["line.font.png", "line.font2.png"]
    assert Image.open(plots[0]).height > Image.open(line).height
    assert line.read_bytes() == original
