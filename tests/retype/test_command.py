"""`deepfont retype` and `deepfont.retype`, and where their fonts come from."""

import json
import shutil

import pytest
from PIL import Image

import deepfont
from deepfont.fonts.faces import Face
from deepfont.retype import font_files, retyping
from deepfont.retype.font_files import FontFiles


@pytest.fixture
def picture(poster, tmp_path, monkeypatch, identifier):
    monkeypatch.setattr(
        retyping,
        "FontIdentifier",
        lambda catalog, **rest: (
            deepfont.FontIdentifier(catalog=catalog, **rest) if catalog else identifier
        ),
    )
    poster.write("Quiet harbor lights", face="Caladea-Regular")
    poster.image.convert("RGB").save(path := tmp_path / "poster.png")
    return path


def test_the_command_reports_each_run_and_writes_an_svg(run, picture, tmp_path):
    for word in ("garden", "river"):  # The second run replaces the first one's file.
        result = run("retype", picture, "-o", tmp_path / "a.svg", "--replace", "harbor", word)
        assert result.stdout.startswith(f'"Quiet {word} lights": Caladea Regular')
        assert "with 1 of 1 run as live text" in result.stderr
        assert f">Quiet {word} lights</text>" in (tmp_path / "a.svg").read_text("utf-8")


def test_the_function_takes_bytes_and_a_mapping(picture, poster):
    result = deepfont.retype(picture.read_bytes())
    assert not poster.difference(result.png()).any()
    assert result.runs[0].live.css.startswith("font-size: 48")
    assert deepfont.retype(Image.open(picture), replace={"Quiet": "Loud"}).runs[0].changed


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["-o", "poster.png"], "would overwrite the picture"),
        (["-o", "mine.svg"], "deepfont did not write this file"),
        (["-o", "new.jpg"], "must end in .svg or .png"),
        (["-o", "new.png", "--replace", "harbour", "x"], "did you mean 'harbor'?"),
        (["-o", "new.png", "--page", "2"], "poster.png: there is no page 2"),
        (["-o", "new.png", "--ocr", "mine.svg"], "mine.svg: this XML is not hOCR"),
    ],
)
def test_bad_input_gets_a_message_and_changes_no_file(run, picture, monkeypatch, words, message):
    monkeypatch.chdir(folder := picture.parent)
    (folder / "mine.svg").write_text("<svg/>")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    result = run("retype", "poster.png", *words)
    assert result.exit_code == 1
    assert message in result.stderr
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_catalogs_fonts_are_used_until_they_change(run, picture, fonts, tmp_path, monkeypatch):
    monkeypatch.setattr(font_files, "system_folders", list)
    font = shutil.copy(fonts["Caladea-Regular"], tmp_path)
    run("index", font, "-o", catalog := tmp_path / "mine.catalog")
    result = run("retype", picture, "-o", tmp_path / "a.svg", "--catalog", catalog)
    assert '": Caladea Regular' in result.stdout
    shutil.copy(fonts["Roboto-Bold"], font)
    with pytest.raises(deepfont.FontError, match="has moved or changed since it was indexed"):
        FontFiles.of_catalog(catalog).weights_of(Face("Caladea"))[0].open("")


def test_only_download_uses_the_network(poster, registry, web_font, tmp_path):
    subsets = {"latin": web_font("Roboto-Thin"), "cyrillic": web_font("Roboto-Thin", "Жук ")}
    package = {f"package/files/lora-{name}-400-normal.woff2": f for name, f in subsets.items()}
    ranges = json.dumps({"latin": "U+0000-00FF", "cyrillic": "U+0400-045F"}).encode()
    registry.publish("lora", {"package/LICENSE": b"free", "package/unicode.json": ranges} | package)
    poster.write("Harbor", face="Roboto-Thin", family="Lora", size=64)
    assert not poster.fit().runs[0].live
    assert not registry.requests
    assert poster.fit(FontFiles(download=True)).runs[0].live.font.face.family == "Lora"
    registry.requests.clear()
    result = poster.fit(FontFiles(download=True)).replaced([("Harbor", "Harbor Жук")])
    assert "Harbor Жук".encode() in result.svg()
    assert not registry.requests
    (tmp_path / "got/lora/lora-latin-400-normal.woff2").write_bytes(b"wOF2 cut short")
    assert poster.fit().runs[0].problem == 'the download is damaged; run deepfont get "Lora"'
