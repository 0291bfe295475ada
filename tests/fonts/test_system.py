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


def test_a_face_that_another_font_folder_has_is_not_hidden(home, monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    (theirs := home / ".fonts/old/brand regular.otf").parent.mkdir(parents=True)
    theirs.write_text("theirs")
    fonts = {Face("Brand", style): home / f"Brand-{style}.ttf" for style in ("Regular", "Bold")}
    for path in fonts.values():
        path.write_text("new")
    assert install_fonts(fonts) == {Face("Brand", "Regular"): theirs}
    assert [path.name for path in user_folder().iterdir()] == ["Brand-Bold.ttf"]
