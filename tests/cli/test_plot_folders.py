from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def scans(draw, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("scans/a/x.png", "scans/b/c/x.png"):
        Path(name).parent.mkdir(parents=True)
        draw().save(name)


def plots(folder):
    return sorted(path.relative_to(folder).as_posix() for path in Path(folder).rglob("*.font*"))


@pytest.mark.parametrize(
    "inputs", [["scans"], ["scans/a/x.png", "gone/x.png", "scans/a/../b/c/x.png"]]
)
def test_plots_keep_the_inputs_folders(run, inputs):
    run("identify", *inputs, "--plot", "plots")
    assert plots("plots") == ["a/x.font.png", "b/c/x.font.png"]


@pytest.mark.parametrize("target", ["scans", "scans/plots"])
def test_plots_in_subfolders_are_not_the_next_runs_inputs(run, target):
    for _ in range(2):
        assert len(run("identify", "--jsonl", "scans", "--plot", target).stdout.splitlines()) == 2
    assert plots(target) == ["a/x.font.png", "b/c/x.font.png"]


@pytest.mark.parametrize("name", ["x.font.png", "x.font.p2.png"])
def test_a_picture_in_a_subfolder_with_a_plots_name_is_kept(run, draw, name):
    Path("plots/b/c").mkdir(parents=True)
    draw().save(f"plots/b/c/{name}")
    assert "did not write" in run("identify", "scans", "--plot", "plots").stderr
    assert plots("plots") == [f"b/c/{name}"]
