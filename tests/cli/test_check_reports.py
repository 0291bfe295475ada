"""What `deepfont check` prints and writes for a folder of creatives."""

import base64
import csv
import errno
import io
import json
import re
import shutil
from datetime import date
from pathlib import Path

import pytest
from PIL import Image

from deepfont.io.files import locked

BRAND = "--family", "caladea"
ODD = "z & 'co'.png"


@pytest.fixture(autouse=True)
def creatives(draw, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    draw().save("in/good.png")
    Image.new("RGB", (90, 60), "teal").save("in/sky.png")
    Path("in/torn.png").write_text("no picture")
    draw("Roboto-Black").save(f"in/{ODD}")


def outcomes(report):
    return re.findall(r"^(\S+) +\S+[/\\]([^:\n]+\.png)", report, re.MULTILINE)


def test_failing_files_come_first_and_files_are_counted(run):
    report = run("check", "in", *BRAND).stdout
    assert outcomes(report) == [
        ("off-brand", ODD),
        ("unreadable", "torn.png"),
        ("unjudged", "sky.png"),
        ("on-brand", "good.png"),
    ]
    assert report.endswith("Files: 1 off-brand, 1 unreadable, 1 unjudged, 1 on-brand\n")


@pytest.mark.parametrize(
    ("names", "status"),
    [(["good"], 0), (["good", "sky"], 4), (["sky", "torn"], 1), (["torn", ODD[:-4]], 3)],
)
def test_the_worst_file_gives_the_exit_status(run, names, status):
    assert run("check", *(f"in/{name}.png" for name in names), *BRAND).exit_code == status


def test_many_files_still_fit_a_screen(run):
    for number in range(25):
        shutil.copy("in/good.png", f"in/{number}.png")
    lines = run("check", "in", *BRAND).stdout.splitlines()
    assert len(lines) <= 6
    assert lines[-1].endswith("26 on-brand")


def test_csv_and_json_give_each_files_outcome(run):
    for name in ("r.csv", "r.json", "r.csv", "r.json"):
        assert "Files: 1 off-brand" in run("check", "in", *BRAND, "-o", name).stdout
    rows = list(csv.DictReader(io.StringIO(Path("r.csv").read_text("utf-8"))))
    records = json.loads(Path("r.json").read_text())
    expected = ["on-brand", "unjudged", "unreadable", "off-brand"]
    assert [r["file_status"] for r in rows] == [r["file_status"] for r in records] == expected
    assert (rows[3]["font"], rows[3]["text"]) == ("Roboto Black", "Quiet harbor lights")
    assert records[3]["fonts"][0]["reason"] == rows[3]["reason"]


@pytest.mark.parametrize("jobs", [1, 2])
def test_the_html_report_holds_each_failing_picture_and_needs_nothing_else(run, jobs):
    run("check", "in", *BRAND, "-o", "r.html", "--jobs", jobs)
    page = Path("r.html").read_text("utf-8")
    pictures = re.findall('<figure.*?src="data:image/jpeg;base64,(.*?)"', page)
    sizes = [Image.open(io.BytesIO(base64.b64decode(data))).size for data in pictures]
    assert sizes == [Image.open(f"in/{name}").size for name in (ODD, "sky.png")]
    assert not re.search(r'(src|href)="(?!data:|#)|<script', page)
    assert page.count('<polygon class="off-brand"') == 1
    for text in ("3 of 4 files did not pass", "Roboto Black", "z &amp; &#x27;co&#x27;.png"):
        assert text in page
    start = page[page.index("<body>") : page.index("Files that did not pass")]
    assert re.search(f"{date.today()}.*Off-brand: 1 file.*Roboto.*Caladea.*OFL-1.1", start, re.S)
    assert page.rindex("torn.png") < page.rindex("good.png")


def test_a_report_replaces_only_an_earlier_report(run):
    Path("mine.html").write_text("<!DOCTYPE html>")
    assert "did not write" in run("check", "in", *BRAND, "-o", "mine.html").stderr
    run("check", "in", *BRAND, "-o", "r.html")
    assert run("check", "in/good.png", *BRAND, "-o", "r.html").exit_code == 0
    assert "every file passed" in Path("r.html").read_text("utf-8")


def test_documents_that_are_not_read_are_listed_and_do_not_pass(run):
    zipped = b"PK\x03\x04"
    unread = {"deck.pptx": zipped, "flyer.afpub": b"?", "mockup": b"8BPS"}
    others = {"notes.txt": b"words", "brand.catalog": zipped, "~$deck.pptx": b"?"}
    Path("gate").mkdir()
    for name, data in {**unread, **others, "good.png": Path("in/good.png").read_bytes()}.items():
        Path("gate", name).write_bytes(data)
    for _ in range(2):  # The second run finds the first one's report in the folder.
        result = run("check", "gate", *BRAND, "-o", "gate/r.html")
        assert re.findall(r"unreadable +gate.([\w.]+)", result.stdout) == list(unread)
        assert (result.exit_code, result.stdout.endswith("1 on-brand\n")) == (1, True)
    result = run("identify", "gate")
    assert (result.exit_code, result.stderr[:20]) == (0, "Passed over 3 files ")


def test_only_one_run_writes_a_report(run):
    with locked(Path("r.html")):
        result = run("check", "in", *BRAND, "-o", "r.html")
    assert (result.exit_code, "another deepfont run" in result.stderr) == (1, True)
    assert not Path("r.html").exists()


@pytest.mark.parametrize("words", [("check", *BRAND), ("identify",)])
def test_output_is_written_on_a_file_system_without_locks(run, monkeypatch, words):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", refuse)
    assert run(*words, "in/good.png", "-o", "out/r.csv").exit_code == 0
    assert [path.name for path in Path("out").iterdir()] == ["r.csv"]


def test_a_pdf_is_judged_by_its_own_names(run, make_figure):
    texts = (20, 100, "Caladea-Regular", "Quiet harbor"), (20, 40, "Roboto-Bold", "Summer sale")
    Path("a.pdf").write_bytes(make_figure(*texts))
    rows = csv.DictReader(io.StringIO(run("check", "a.pdf", *BRAND, "--csv").stdout))
    found = [(row["status"], row["font"]) for row in rows]
    assert found == [("off-brand", "Roboto-Bold"), ("on-brand", "Caladea-Regular")]


def test_a_wrong_call_is_explained(run):
    assert "--family NAME or --catalog FILE" in run("check", "in").stderr
    assert ".html" in run("check", "in", *BRAND, "-o", "r.pdf").stderr


def test_the_example_in_the_docs(follow_doc, capsys):
    (first, second, third), blocks = follow_doc("check.md")
    shown = blocks["text"]
    assert outcomes(first.stdout) == outcomes(shown)
    assert first.stdout.splitlines()[-1] == shown.splitlines()[-1]
    assert Path("report.html").read_text("utf-8").count("<figure") == 2
    assert "off-brand,off-brand,Lora Italic" in Path("report.csv").read_text("utf-8")
    assert (first.exit_code, second.exit_code, third.exit_code) == (3, 3, 0)
    exec(blocks["python"])
    assert re.match("False .*Montserrat", capsys.readouterr().out)
