import json
import string

import pytest
from fontTools.ttLib import TTFont

from deepfont.fonts.faces import Face
from deepfont.get.downloads import download_family, downloaded_face

RANGES = {"latin": "U+0000-00FF", "cyrillic": "U+0400-045F"}


@pytest.fixture
def package(web_font):
    return {
        "package/LICENSE": b"the license",
        "package/unicode.json": json.dumps(RANGES).encode(),
        "package/files/pt-serif-latin-400-normal.woff2": web_font("Roboto-Thin"),
        "package/files/pt-serif-cyrillic-400-normal.woff2": web_font("Roboto-Thin", "Жук "),
        "package/files/pt-serif-latin-600-italic.woff2": web_font("SourceSansPro-It"),
        "package/files/pt-serif-17-400-normal.woff2": web_font("Roboto-Thin", "a†"),
        "package/index.css": b"",
    }


def saved(folder):
    return sorted(path.name for path in folder.rglob("[!.]*") if not path.is_dir())


def test_a_family_is_saved_for_the_desktop_and_the_web(run, registry, package, tmp_path):
    registry.publish("pt-serif", package)
    result, folder = run("get", "pt", "SERIF", "bold"), tmp_path / "got/pt-serif"
    assert (result.exit_code, result.stdout) == (0, f"{folder}\n")
    assert saved(folder) == [
        *("LICENSE", "PTSerif-Regular.ttf", "PTSerif-SemiBoldItalic.ttf"),
        *("pt-serif-cyrillic-400-normal.woff2", "pt-serif-latin-400-normal.woff2"),
        *("pt-serif-latin-600-italic.woff2", "pt-serif.css", "unicode.json"),
    ]
    regular = TTFont(folder / "PTSerif-Regular.ttf")
    assert regular.flavor is None
    assert set(map(ord, string.ascii_letters + "Жук†")) <= set(regular.getBestCmap())
    first_rule = (folder / "pt-serif.css").read_text().partition("}")[0]
    assert 'url("pt-serif-cyrillic-400-normal.woff2")' in first_rule
    assert "unicode-range: U+0400-045F;" in first_rule


def test_each_face_gets_its_own_names(registry, package):
    registry.publish("pt-serif", package)
    regular, italic = map(TTFont, download_family("PT Serif").fonts.values())
    assert [regular["name"].getDebugName(number) for number in (1, 2, 4, 6)] == [
        *("PT Serif", "Regular", "PT Serif Regular", "PTSerif-Regular")
    ]
    assert [italic["name"].getDebugName(number) for number in (1, 2, 16, 17)] == [
        *("PT Serif SemiBold", "Italic", "PT Serif", "SemiBold Italic")
    ]
    assert (regular["OS/2"].usWeightClass, italic["OS/2"].usWeightClass) == (400, 600)


def test_the_nearest_downloaded_face_is_found_with_its_subsets(registry, package):
    registry.publish("pt-serif", package)
    assert download_family("PT Serif", web_only=True).fonts == {}
    assert downloaded_face(Face("PT Serif", "Italic", 400, True)).face.style == "SemiBold Italic"
    fonts = downloaded_face(Face("PT Serif", "Bold", 700, False)).web_fonts
    assert [(font.subset, font.unicode_range) for font in fonts] == list(RANGES.items())
    assert downloaded_face(Face("Lora")) is None


@pytest.mark.parametrize(
    ("name", "package", "file", "note"),
    [
        ("Liberation Sans", "arimo", "Arimo-Regular.ttf", "its twin Arimo"),
        ("DejaVu Sans Mono", "dejavu-mono", "DejaVuSansMono-Regular.ttf", "1 face"),
        ("Inter Condensed Bold", "inter", "Inter-Regular.ttf", "not Condensed Bold"),
        ("Brand New Sans", "brand-new-sans", "BrandNewSans-Regular.ttf", "1 face"),
    ],
)
def test_a_name_leads_to_its_package(run, registry, web_font, tmp_path, name, package, file, note):
    font = f"package/files/{package}-latin-400-normal.woff2"
    registry.publish(package, {"package/LICENSE": b"terms", font: web_font()})
    assert note in run("get", name).stderr
    assert file in saved(tmp_path)
    assert downloaded_face(Face(name.removesuffix(" Condensed Bold")))


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("nimbus roman bold", "get it from https://"),
        ("Robbotto", "'Roboto'"),
        ("Calibri Bold", 'deepfont get "Carlito"'),
        ("Lora", "registry does not have @fontsource/lora"),
        ("明朝", "Fontsource does not have"),
    ],
)
def test_a_family_that_is_not_there_gets_a_way_on(run, registry, name, hint):
    result = run("get", name)
    assert result.exit_code == 1
    assert hint in result.stderr


def test_nothing_in_an_archive_leaves_its_folder(run, registry, package, tmp_path):
    (tmp_path / "private").write_text("private")
    sly = {
        "package/files/../../../pt-serif-latin-100-normal.woff2": b"out",
        f"{tmp_path}/absolute": b"out",
        "package/files/pt-serif-latin-200-normal.woff2": str(tmp_path / "private"),
    }
    registry.publish("pt-serif", package | sly)
    assert run("get", "PT Serif", "-o", tmp_path / "a/b").exit_code == 0
    assert (len(saved(tmp_path / "a/b/pt-serif")), len(saved(tmp_path))) == (8, 9)


def test_a_damaged_font_is_named_and_nothing_is_saved(run, registry, package, tmp_path):
    name = "package/files/pt-serif-latin-600-italic.woff2"
    registry.publish("pt-serif", package | {name: package[name][:500]})
    assert "damaged font, pt-serif-latin-600-italic.woff2" in run("get", "PT Serif").stderr
    assert saved(tmp_path) == []


def test_a_folder_that_cannot_be_written_is_named(run, registry, package, tmp_path):
    registry.publish("pt-serif", package)
    (tmp_path / "got").write_text("a file")
    assert f"cannot write in {tmp_path / 'got/pt-serif'}" in run("get", "PT Serif").stderr


def test_a_new_release_replaces_only_deepfonts_files(run, registry, package, tmp_path):
    for terms in (b"first terms", b"later terms"):
        registry.publish("pt-serif", package | {"package/LICENSE": terms})
        assert run("get", "PT Serif", "-o", tmp_path).exit_code == 0
    (tmp_path / "pt-serif/pt-serif.css").write_text("my edits")
    registry.publish("pt-serif", package)
    assert "will not overwrite" in run("get", "PT Serif", "-o", tmp_path).stderr
    assert (tmp_path / "pt-serif/pt-serif.css").read_text() == "my edits"
    assert (tmp_path / "pt-serif/LICENSE").read_text() == "later terms"


def test_installing_never_replaces_a_file(run, registry, package, tmp_path, monkeypatch):
    folder = tmp_path / "installed"
    for module in ("fonts.system", "get.installing"):
        monkeypatch.setattr(f"deepfont.{module}.user_folder", lambda: folder)
    monkeypatch.setattr("deepfont.get.installing.system_folders", list)
    monkeypatch.setattr("deepfont.get.installing._register", lambda face, path: None)
    registry.publish("pt-serif", package)
    folder.mkdir()
    (folder / "PTSerif-Regular.ttf").write_text("mine")
    result = run("get", "PT Serif", "--install")
    assert "Did not install PT Serif Regular" in result.stderr
    assert f"Installed 1 face in {folder}" in result.stderr
    assert saved(folder) == ["PTSerif-Regular.ttf", "PTSerif-SemiBoldItalic.ttf"]
    assert (folder / "PTSerif-Regular.ttf").read_text() == "mine"
