"""Folders, pipes, several cores, output files and their formats."""

import csv
import io
import json
import re
import signal
import subprocess
import sys
import time
from functools import partial
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from PIL import Image

from deepfont.cli.main import main

COMMAND = sys.executable, "-m", "deepfont", "identify"


@pytest.fixture
def scans(draw, tmp_path):
    """A folder with lines, a document of nine pages, and a damaged file."""
    (folder := tmp_path / "scans" / "inner").mkdir(parents=True)
    for size in range(20, 40):
        draw(size=size).save(folder / f"{size}.png")
    pages = [draw("Roboto-Bold", size=size) for size in range(30, 39)]
    pages[0].save(folder / "25.pdf", save_all=True, append_images=pages[1:])
    (folder / "30.jpg").write_bytes(b"torn")
    return folder.parent


def copies(folder, count):
    """Make more inputs, each with a name of its own."""
    links = [folder.with_name(f"copy{number}") for number in range(count)]
    for link in links:
        link.symlink_to(folder)
    return links


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def test_several_cores_give_the_same_records_in_the_same_order(run, scans):
    one, two = (run("identify", "--jsonl", "--jobs", jobs, scans) for jobs in (1, 2))
    assert (one.exit_code, two.exit_code, len(records(one.stdout))) == (1, 1, 30)
    assert two.stdout == one.stdout


@pytest.mark.parametrize(
    ("text", "pages"), [("2", [2]), ("1 - 2, 8-", [1, 2, 8, 9]), ("-2", [1, 2])]
)
def test_pages_can_be_chosen(run, scans, text, pages):
    result = run("identify", "--jsonl", "--pages", text, scans / "inner/25.pdf")
    assert [record["page"] for record in records(result.stdout)] == pages


@pytest.mark.parametrize(
    "words",
    [
        ("--pages", "0"),
        ("--pages", "3-1"),
        ("--pages", "x"),
        ("--box", "1,2,3"),
        ("--box", "9,9,1,1"),
        ("-o", "out.png"),
    ],
)
def test_a_wrong_option_exits_with_2(run, words):
    assert run("identify", *words, "a.png").exit_code == 2


def test_stdin_and_a_region(article, tmp_path):
    article[0].save(file := io.BytesIO(), "PNG")
    words = ["identify", "--jsonl", "--box", "0,25,900,92", "--plot", str(tmp_path), "-"]
    (record,) = records(CliRunner().invoke(main, words, input=file.getvalue()).stdout)
    assert (record["path"], [f["matches"][0]["family"] for f in record["fonts"]]) == (
        "-",
        ["Roboto"],
    )
    assert (tmp_path / "stdin.font.png").exists()


def test_an_empty_folder_is_an_error(run, tmp_path):
    assert "no images or PDFs" in run("identify", tmp_path).stderr


def test_a_killed_run_resumes_without_loss_repeats_or_litter(run, scans, tmp_path):
    (folder := tmp_path / "out").mkdir()
    output, journal = folder / "fonts.jsonl", folder / "fonts.jsonl.partial"
    run("identify", scans / "inner/20.png", "-o", output)
    earlier, inputs = output.read_text(), copies(scans, 3)
    words = *inputs, "-o", output
    with subprocess.Popen([*COMMAND, *words, "-j2"], stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not (journal.exists() and journal.stat().st_size > 20_000):
            time.sleep(0.002)
        process.send_signal(signal.SIGSTOP)
        second = run("identify", *words)
        process.kill()
    assert (second.exit_code, "another deepfont run" in second.stderr) == (1, True)
    assert output.read_text() == earlier
    journal.write_bytes(journal.read_bytes()[:-40])

    resumed = run("identify", *words)
    assert (resumed.exit_code, list(folder.iterdir())) == (1, [output])
    assert "Resuming after" in resumed.stderr
    assert output.read_text() == run("identify", "--jsonl", *inputs).stdout


def test_csv_has_a_row_for_each_run_and_no_formulas(run, article, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    article[0].save("=1+1, Zoë.png", dpi=(144, 144))
    Image.new("L", (99, 99)).save("blank.png")
    text = run("identify", "--csv", "=1+1, Zoë.png", "blank.png", "gone.png").stdout
    *rows, blank, gone = csv.DictReader(io.StringIO(text))
    assert [row["style"] for row in rows[:5]] == ["Black", "Regular", "Regular", "Bold", "Regular"]
    assert (rows[0]["path"], rows[0]["text"]) == ("'=1+1, Zoë.png", "Harbor lights return")
    assert float(rows[0]["size_pt"]) == pytest.approx(22, rel=0.1)
    assert (blank["family"], blank["error"], gone["error"]) == ("", "", "no such file")


def test_hocr_gives_each_word_its_font_and_size(run, article, tmp_path):
    article[0].save(path := tmp_path / '<b>"a"; &\x01.png', dpi=(144, 144))
    root = ElementTree.fromstring(run("identify", "--hocr", path).stdout_bytes)
    assert len(root.findall(".//*[@class='ocr_line']")) == 5
    assert root.find(".//*[@class='ocr_page']").get("title").count(";") == 3
    words = {
        "".join(w.itertext()): w.get("title") for w in root.iterfind(".//*[@class='ocrx_word']")
    }
    assert re.search('x_font "Caladea Bold"; x_fsize 1[12];', words["hundred"])
    assert re.search('x_font "Caladea Regular"; x_fsize 1[12];', words["brass"])


def test_the_table_and_the_plot_show_every_font(run, article, tmp_path):
    article[0].save(path := tmp_path / "two.tif", save_all=True, append_images=[article[0]])
    text = run("identify", path, "--plot", tmp_path / "plot.png").stdout
    for words in ("two.tif, page 2: 4 fonts", "Caladea Bold, ", '"three hundred guests"'):
        assert words in text
    assert sorted(p.name for p in tmp_path.glob("plot*")) == ["plot.p2.png", "plot.png"]


def test_plots_within_the_searched_folder_are_not_taken_for_inputs(run, draw, tmp_path):
    draw().save(tmp_path / "line.png")
    for _ in range(2):
        result = run("identify", "--jsonl", tmp_path, "--plot", tmp_path / "plots")
        assert (result.exit_code, len(records(result.stdout))) == (0, 1)


def test_ctrl_c_twice_still_ends_a_run_on_several_cores(scans, tmp_path):
    journal = tmp_path / "fonts.jsonl.partial"
    words = *copies(scans, 200), "-j2", "-o", tmp_path / "fonts.jsonl"
    usual = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    process = subprocess.Popen([*COMMAND, *words], stderr=subprocess.DEVNULL, preexec_fn=usual)
    try:
        while process.poll() is None and not (journal.exists() and journal.stat().st_size > 50_000):
            time.sleep(0.002)
        for _ in range(2):
            process.send_signal(signal.SIGINT)
            time.sleep(0.02)
        assert process.wait(60) != 0
    finally:
        process.kill()
    assert journal.exists()
