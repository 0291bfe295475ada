"""The list of commands, and errors that all of them share."""

import shlex

from deepfont.cli.main import COMMANDS, GROUPS, main


def test_help_lists_every_command_whole_on_one_line_in_its_group(run):
    paragraphs = run("--help").output.split("\n\n")
    for title, group in GROUPS.items():
        (paragraph,) = (text for text in paragraphs if text.startswith(title))
        assert dict(line.split(None, 1) for line in paragraph.splitlines()[1:]) == group
    assert all(run(name, "--help").exit_code == 0 for name in COMMANDS)


def test_the_examples_in_help_parse(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("screenshot.png", "fonts", "mine.catalog"):
        (tmp_path / name).touch()
    lines = [line for line in run("--help").output.splitlines() if line.startswith("    deepfont")]
    assert lines
    for _, name, *words in map(shlex.split, lines):
        assert main.get_command(None, name).make_context(name, words).params


def test_a_file_that_cannot_be_written_is_named_plainly(run, fonts, tmp_path):
    (tmp_path / "file").touch()
    result = run("index", fonts["Caladea-Regular"], "-o", output := tmp_path / "file" / "mine")
    assert result.exit_code == 1
    assert result.stderr.startswith(f"Error: {output}: ")
