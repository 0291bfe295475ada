"""Folders with links and unreadable parts, object stores, and the size of a pool."""

import errno
import json
import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from pyarrow import fs

import deepfont
from deepfont import cores
from deepfont.batch import stores
from deepfont.io.files import visible_files


@pytest.fixture
def forbid(monkeypatch):
    """Make a folder or file unreadable, as permissions cannot do for root."""

    def forbid(forbidden):
        def guarded(function):
            def call(path):
                if not isinstance(path, int) and Path(path) == forbidden:
                    raise PermissionError(errno.EACCES, "Permission denied")
                return function(path)

            return call

        monkeypatch.setattr(os, "scandir", guarded(os.scandir))
        monkeypatch.setattr(Path, "read_bytes", guarded(Path.read_bytes))

    return forbid


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name)


def test_links_are_followed_once(tmp_path, caplog):
    make(tmp_path, "root/real/a.png", "outside/b.png", "beside.png")
    root = tmp_path / "root"
    links = {"alias": "real", "one": "../outside", "two": "../outside", "real/up": "../.."}
    for name, target in (links | {"loop": "loop"}).items():
        (root / name).symlink_to(target)
    assert visible_files(root) == [root / "one/b.png", root / "real/a.png"]
    assert ["loop" in message for message in caplog.messages] == [True]


@pytest.mark.parametrize("words", [("--jobs", "2"), ("--plot", "plots")])
def test_what_cannot_be_read_gets_an_error_record(run, draw, forbid, tmp_path, monkeypatch, words):
    monkeypatch.chdir(tmp_path)
    make(tmp_path, "scans/locked/a.png")
    draw().save("scans/line.png")
    Path("scans/loop.png").symlink_to("loop.png")
    forbid(Path("scans/locked"))
    assert run("identify", "scans", "-o", "fonts.json", *words).exit_code == 1
    assert {r["path"]: r["error"] for r in json.loads(Path("fonts.json").read_text())} == {
        "scans/line.png": None,
        "scans/locked": "cannot read the folder: permission denied",
        "scans/loop.png": "cannot follow the link: too many levels of symbolic links",
    }


@pytest.mark.parametrize("lost", ["folder", "file", "drive"])
def test_index_keeps_the_faces_that_it_cannot_reach(font_folder, forbid, tmp_path, lost):
    root, drive = font_folder("Roboto-Regular", "cmtt10"), font_folder("Caladea-Bold")
    (root / "inner").mkdir()
    (root / "inner/linked").symlink_to(drive)
    assert len(deepfont.index(root, tmp_path / "own.catalog").faces) == 3

    (root / "cmtt10.ttf").unlink()
    if lost == "drive":
        drive.rename(tmp_path / "unplugged")
    else:
        forbid(root / "inner" if lost == "folder" else next(root.glob("inner/linked/*")))
    report = deepfont.index(root, tmp_path / "own.catalog")
    assert sorted(face.family for face in report.faces) == ["Caladea", "Roboto"]
    assert [face.family for face in report.removed] == ["cmtt10"]
    assert [message.startswith(str(root / "inner")) for message in report.skipped] == [True]


@pytest.mark.parametrize(
    "uri",
    [
        "abfs://box@account.dfs.core.windows.net/scans",
        "abfs://account.blob.core.windows.net/box/scans",
    ],
)
def test_a_store_is_read_by_its_own_paths_without_hidden_ones(tmp_path, monkeypatch, uri):
    make(tmp_path, "box/scans/a b.png", "box/scans/.trash/old.png", "box/scans/notes.txt")
    local = fs.SubTreeFileSystem(str(tmp_path), fs.LocalFileSystem())
    mock = SimpleNamespace(from_uri=lambda _: (local, "box/scans"))
    monkeypatch.setattr(fs, "FileSystem", mock)
    (task,) = stores.list_store(uri)
    assert task.name == f"{uri}/a%20b.png"
    assert stores.Stores().read(task.name, task.store_path) == b"box/scans/a b.png"


@pytest.mark.parametrize(("platform", "size"), [("win32", 61), ("linux", 64)])
def test_a_pool_is_no_larger_than_the_system_allows(monkeypatch, platform, size):
    monkeypatch.setattr(cores, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(cores, "ProcessPoolExecutor", lambda workers, *_: workers)
    assert cores.process_pool(64, print) == size
