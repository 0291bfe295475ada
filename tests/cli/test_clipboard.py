import json
from types import SimpleNamespace
from unittest.mock import Mock

import pytest


@pytest.fixture
def clipboard(monkeypatch):
    monkeypatch.setattr("deepfont.batch.clipboard.sys", SimpleNamespace(platform="linux"))
    monkeypatch.setattr("PIL.ImageGrab.grabclipboard", grab := Mock())
    return grab


def test_a_copied_picture_gives_what_its_file_does(run, clipboard, draw, tmp_path):
    clipboard.return_value = picture = draw()
    picture.info["dpi"] = 144, 144
    picture.save(tmp_path / "a.png", dpi=(144, 144))
    saved, copied = json.loads(run("identify", tmp_path / "a.png", "--clipboard", "--json").stdout)
    assert copied == saved | {"path": "clipboard"}


def test_the_clipboard_alone_can_be_written_and_plotted(run, clipboard, draw, tmp_path):
    clipboard.return_value = draw()
    result = run("identify", "--clipboard", "-o", tmp_path / "a.csv", "--plot", tmp_path / "plots")
    assert result.exit_code == 0
    assert "Caladea" in (tmp_path / "a.csv").read_text()
    assert [path.name for path in (tmp_path / "plots").iterdir()] == ["clipboard.font.png"]


def test_copied_files_are_read(run, clipboard, draw, tmp_path):
    draw().save(tmp_path / "a.png")
    clipboard.return_value = [str(tmp_path / "a.png")]
    assert "Caladea" in run("identify", "--clipboard").stdout


@pytest.mark.parametrize("in_finder", [True, False])
def test_macos_gives_a_copied_file_not_its_icon(
    run, clipboard, draw, tmp_path, monkeypatch, in_finder
):
    draw().save(path := tmp_path / "Zoë 1.png")
    clipboard.return_value = draw("Roboto-Black")
    answer = SimpleNamespace(returncode=0, stdout=json.dumps([str(path)] * in_finder).encode())
    monkeypatch.setattr("deepfont.batch.clipboard.sys.platform", "darwin")
    monkeypatch.setattr("deepfont.batch.clipboard.subprocess", Mock(run=lambda *_, **__: answer))
    record = json.loads(run("identify", "--clipboard", "--jsonl").stdout)
    assert record["path"] == (str(path) if in_finder else "clipboard")


@pytest.mark.parametrize(
    ("outcome", "message"),
    [
        (None, "holds no picture"),
        (NotImplementedError(), "xclip"),
        (ChildProcessError("no display"), "cannot read the clipboard: no display"),
    ],
)
def test_a_clipboard_without_a_picture_gets_a_clear_error(run, clipboard, outcome, message):
    clipboard.side_effect = [outcome]
    result = run("identify", "--clipboard")
    assert result.exit_code == 1
    assert message in result.stderr


def test_a_path_is_needed_otherwise(run):
    result = run("identify")
    assert result.exit_code == 2
    assert "Missing argument 'PATH...'" in result.stderr
