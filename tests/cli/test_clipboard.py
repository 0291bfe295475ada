import json
from unittest.mock import Mock

import pytest


@pytest.fixture
def clipboard(monkeypatch):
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
