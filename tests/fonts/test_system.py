import shutil

import pytest

from deepfont.fonts.faces import Face
from deepfont.fonts.system import user_folder
from deepfont.get.installing import install_fonts


@pytest.fixture
def home(monkeypatch, tmp_path):
    monkeypatch.setattr("pathlib.Path.home", lambda: tmp_path)
    for name in ("XDG_DATA_HOME", "LOCALAPPDATA"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path


@pytest.mark.parametrize(
    ("system", "folder"),
    [
        ("linux", ".local/share/fonts"),
        ("darwin", "Library/Fonts"),
        ("win32", "AppData/Local/Microsoft/Windows/Fonts"),
    ],
)
def test_each_system_has_its_font_folder(home, monkeypatch, system, folder):
    monkeypatch.setattr("sys.platform", system)
    assert user_folder() == home / folder


def test_a_face_that_the_user_has_is_known_by_its_names(home, fonts, monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    (folder := home / ".fonts/old").mkdir(parents=True)
    theirs = {
        "a.ttf": "Caladea-Regular",
        "b.ttf": "Roboto-Light",
        "Caladea-Bold.ttf": "Roboto-Bold",
    }
    for name, font in theirs.items():
        shutil.copy(fonts[font], folder / name)
    (folder / "damaged.ttf").write_text("theirs")
    (folder / "empty.otf").touch()
    regular, light = Face("Caladea", "Regular", 400, False), Face("Roboto", "Light", 300, False)
    new = {
        regular: fonts["Caladea-Regular"],
        light: fonts["Roboto-Light"],
        Face("Caladea", "Bold", 700, False): fonts["Caladea-Bold"],
    }
    monkeypatch.setattr("deepfont.get.installing.system_folders", lambda: [home / ".fonts"])
    assert install_fonts(new) == {regular: folder / "a.ttf", light: folder / "b.ttf"}
    assert [path.name for path in user_folder().iterdir()] == ["Caladea-Bold.ttf"]
