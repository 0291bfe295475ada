"""A resumed run writes what a new run would."""

import json
import shutil
from pathlib import Path

import pytest

import deepfont
from deepfont.batch.job import Job
from deepfont.batch.resuming import _made_with


@pytest.fixture(autouse=True)
def scans(draw, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("scans").mkdir()
    for name in "bcd":
        draw().save(f"scans/{name}.png")


@pytest.fixture
def interrupt(run, monkeypatch):
    """Run `identify -o fonts.csv`, and stop it just before it writes that file."""

    def stop(*_):
        raise KeyboardInterrupt

    def interrupt(*words):
        with monkeypatch.context() as patch:
            patch.setattr("deepfont.cli.identify.write_output", stop)
            assert "Aborted" in run("identify", *words, "-o", "fonts.csv").stderr
        return Path("fonts.csv.partial")

    return interrupt


@pytest.fixture
def resume(run):
    """Finish a run, compare its output with a new run's, and return its messages."""

    def resume(*words):
        messages = run("identify", *words, "-o", "fonts.csv").stderr
        assert Path("fonts.csv").read_text() == run("identify", *words, "--csv").stdout
        return messages

    return resume


def test_a_run_resumes_in_the_middle_of_a_document(interrupt, resume, draw):
    draw().save("six.pdf", save_all=True, append_images=[draw(size=n) for n in range(30, 35)])
    words = "six.pdf", "scans/b.png", "six.pdf", "--pages", "2-3,5-"
    journal = interrupt(*words)
    journal.write_text("".join(journal.read_text().splitlines(keepends=True)[:3]))
    assert "Resuming after 2 pages" in resume(*words)


@pytest.mark.parametrize("by_pattern", [False, True])
def test_inputs_may_change_go_and_come(interrupt, resume, draw, by_pattern):
    def paths():
        return sorted(Path().glob("scans/*.png")) if by_pattern else ["scans"]

    interrupt(*paths())
    draw("Roboto-Bold").save("scans/b.png")
    Path("scans/d.png").rename("scans/a.png")
    messages = resume(*paths())
    assert "Dropped 2 pages" in messages
    assert "Resuming after 1 page" in messages


def test_a_file_that_could_not_be_opened_is_tried_again(interrupt, resume, monkeypatch):
    def refuse(_):
        raise deepfont.ImageError("input/output error")

    with monkeypatch.context() as patch:
        patch.setattr("deepfont.identifier.open_document", refuse)
        assert "input/output error" in interrupt("scans").read_text()
    assert resume("scans") == ""


def test_a_changed_catalog_starts_the_run_again(interrupt, resume, fonts):
    deepfont.index(fonts["Roboto-Regular"], "own.catalog")
    interrupt("scans", "--catalog", "own.catalog")
    deepfont.index(fonts["Caladea-Regular"], "own.catalog")
    assert "the catalog has changed" in resume("scans", "--catalog", "own.catalog")
    assert "Caladea" in Path("fonts.csv").read_text()


def test_a_model_is_known_by_its_content(tmp_path):
    (model := tmp_path / "model").mkdir()
    (model / "encoder.onnx").write_text("one")
    copy = shutil.copytree(model, tmp_path / "copy")
    assert _made_with(Job(model)) == _made_with(Job(copy))
    (copy / "encoder.onnx").write_text("two")
    assert _made_with(Job(model)) != _made_with(Job(copy))


def test_a_journal_of_an_earlier_release_starts_the_run_again(interrupt, resume):
    journal = interrupt("scans")
    header, *lines = map(json.loads, journal.read_text().splitlines())
    old = [{"deepfont": header["deepfont"]}, *(line["record"] for line in lines)]
    journal.write_text("".join(f"{json.dumps(line)}\n" for line in old))
    assert "version of deepfont has changed" in resume("scans")


@pytest.mark.parametrize("words", [("scans", "--top", "2"), ("scans/b.png",)])
def test_another_runs_journal_is_left_alone(run, interrupt, words):
    before = (journal := interrupt("scans")).read_bytes()
    assert "other inputs or options" in run("identify", *words, "-o", "fonts.csv").stderr
    assert journal.read_bytes() == before


def test_a_file_with_the_journals_name_is_left_alone(run):
    (download := Path("fonts.csv.partial")).write_text("half a download")
    assert "did not write" in run("identify", "scans", "-o", "fonts.csv").stderr
    assert download.read_text() == "half a download"
