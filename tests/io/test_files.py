"""Writing files safely."""

import errno
import os
import stat
import subprocess
import sys
import threading

import pytest

from deepfont import DataError
from deepfont.io.files import locked, replacing, write_bytes

posix = pytest.mark.skipif(os.name != "posix", reason="it needs modes, links or flock")


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@posix
@pytest.mark.parametrize("old_mode", [0o600, 0o640, 0o755])
def test_a_file_keeps_its_mode_and_its_draft_is_private(tmp_path, old_mode):
    (path := tmp_path / "mine").write_text("old")
    path.chmod(old_mode)
    with replacing(path) as draft:
        draft.write_text("new")
        assert mode(draft) == 0o600
    assert (path.read_text(), mode(path)) == ("new", old_mode)


def test_a_new_file_has_the_usual_mode_and_may_have_a_long_name(tmp_path):
    (tmp_path / "usual").touch()
    write_bytes(path := tmp_path / ("x" * 255 if os.name == "posix" else "x"), b"new")
    assert mode(path) == mode(tmp_path / "usual")


@posix
def test_a_link_is_written_through(tmp_path):
    (link := tmp_path / "link.png").symlink_to("far/real")
    for content in (b"first", b"second"):
        with replacing(link) as draft:
            assert draft.suffix == ".png"
            draft.write_bytes(content)
        assert link.is_symlink()
        assert [path.read_bytes() for path in (tmp_path / "far").iterdir()] == [content]


@posix
def test_a_full_disk_names_the_users_file_and_keeps_it(tmp_path):
    import resource

    (path := tmp_path / "mine").write_text("old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10, limits[1]))
    try:
        with pytest.raises(OSError, match="too large") as caught:
            write_bytes(path, bytes(100))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert caught.value.filename == str(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_read_only_disk_names_the_users_file(tmp_path, monkeypatch):
    def refuse(file, *_, **__):
        raise OSError(errno.EROFS, "Read-only file system", os.fspath(file))

    with monkeypatch.context() as patch:
        patch.setattr("io.open", refuse)
        with pytest.raises(OSError, match="Read-only") as caught:
            write_bytes(tmp_path / "mine", b"new")
    assert caught.value.filename == str(tmp_path / "mine")


def test_a_read_only_file_is_kept(tmp_path, monkeypatch):
    (path := tmp_path / "mine").write_text("old")
    monkeypatch.setattr("os.access", lambda *_: False)  # Root may write whatever the mode is.
    with pytest.raises(PermissionError, match="mine"):
        write_bytes(path, b"new")
    assert path.read_text() == "old"


def test_an_error_about_another_file_keeps_its_name(tmp_path):
    with pytest.raises(FileNotFoundError, match="input"), replacing(tmp_path / "output"):
        (tmp_path / "input").read_text()


@pytest.fixture(params=["locks", pytest.param("no locks", marks=posix)])
def any_disk(request, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    if request.param == "no locks":
        monkeypatch.setattr("fcntl.flock", refuse)


def test_a_second_writer_is_refused_or_waits(tmp_path, any_disk):
    path, waiting, order = tmp_path / "mine", threading.Event(), []

    def second():
        with locked(path, lambda message: waiting.set()):
            order.append("second")

    with locked(path):
        with pytest.raises(DataError, match="mine: another deepfont run"), locked(path):
            pass
        (thread := threading.Thread(target=second)).start()
        assert waiting.wait(30)
        order.append("first")
    thread.join()
    assert order == ["first", "second"]
    assert not list(tmp_path.iterdir())


def test_a_run_that_died_holds_no_lock(tmp_path, any_disk):
    code = "import filelock, os; a = filelock.SoftFileLock('.mine.busy').acquire(); os._exit(0)"
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    (tmp_path / ".mine.lock").touch()
    with locked(tmp_path / "mine"):
        write_bytes(tmp_path / "mine", b"new")
    assert (tmp_path / "mine").read_bytes() == b"new"
