import shutil

import pytest
from fontTools.ttLib import TTCollection, TTFont

from deepfont import FontError
from deepfont.fonts.faces import Face
from deepfont.fonts.families import known_families
from deepfont.fonts.folders import scan_folder

TABLE = "file,family,weight,italic\nCaladea-Bold.ttf,Café Sans,600,1\n"


def faces(folder, cache=None):
    return [file.face for file in scan_folder(folder, cache).files]


def test_names_come_from_the_files(font_folder):
    assert faces(font_folder("Caladea-BoldItalic", "Roboto-Medium")) == [
        Face("Caladea", "Bold Italic", 700, True),
        Face("Roboto", "Medium", 500, False),
    ]


@pytest.mark.parametrize("flavor", ["woff", "woff2"])
def test_web_fonts_are_unpacked_once(fonts, font_folder, tmp_path, flavor):
    font, folder = TTFont(fonts["Caladea-Bold"]), font_folder()
    font.flavor = flavor
    font.save(folder / f"web.{flavor}")
    assert faces(folder) == faces(folder, tmp_path) == [Face("Caladea", "Bold", 700, False)]
    (kept,) = tmp_path.iterdir()
    shutil.copy(fonts["Roboto-Medium"], kept)
    assert faces(folder, tmp_path)[0].family == "Roboto"


def test_a_collection_gives_each_of_its_faces(fonts, tmp_path):
    collection = TTCollection()
    collection.fonts = [TTFont(fonts["Caladea-Bold"]), TTFont(fonts["Caladea-Italic"])]
    collection.save(tmp_path / "both.ttc")
    files = scan_folder(tmp_path).files
    assert [(file.face.style, file.index) for file in files] == [("Bold", 0), ("Italic", 1)]


def test_unusable_files_are_skipped_with_the_reason(fonts, font_folder):
    folder = font_folder("Caladea-Bold", "STIXNonUni")
    (folder / "empty.ttf").touch()
    (folder / "torn.woff2").write_bytes(b"wOF2 and no more")
    (folder / "._Caladea-Bold.ttf").write_bytes(b"a resource fork")
    shutil.copy(fonts["Caladea-Bold"], folder / "twice.TTF")
    found = scan_folder(folder)
    assert len(found.files) == 1
    assert [message.split(": ")[1][:13] for message in found.skipped] == [
        "no Latin alph",
        "not a font fi",
        "the web font ",
        "the same face",
    ]


def test_a_folder_without_fonts_is_an_error(tmp_path):
    with pytest.raises(FontError, match="no usable font"):
        scan_folder(tmp_path)


@pytest.mark.parametrize(
    "table",
    [
        TABLE,
        TABLE.replace(",", ";").replace("600", "600.0").replace(" ", "\N{NO-BREAK SPACE}"),
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        "\nFile, Family, Weight, Italic, Note\n,,,\n./Caladea-Bold.ttf, Café Sans, 600, TRUE\n\n",
    ],
)
def test_a_table_overrides_the_names(font_folder, table):
    folder = font_folder("Caladea-Bold")
    (folder / "faces.csv").write_bytes(table.encode())
    assert faces(folder) == [Face("Café Sans", "SemiBold Italic", 600, True)]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (TABLE.encode("cp1252"), "UTF-8"),
        (b"Our fonts\n" + TABLE.encode(), "first row"),
        (TABLE.replace("600", "bold").encode(), "row 2.*'bold'"),
        (TABLE.replace("Bold", "Gone").encode(), "row 2.*no font file"),
    ],
)
def test_a_bad_table_names_the_cause(font_folder, table, cause):
    folder = font_folder("Caladea-Bold")
    (folder / "faces.csv").write_bytes(table)
    with pytest.raises(FontError, match=cause):
        scan_folder(folder)


def test_every_known_family_has_its_facts_and_twins_are_mutual():
    families = known_families()
    assert len(families) == 2516
    for name, family in families.items():
        assert family.license
        assert family.url.startswith("http") if family.is_open else family.url is None
        assert all(families[other].is_open for other in family.free_alternatives)
        assert bool(family.free_alternatives) != family.is_open
        assert all(name in families[twin].twins for twin in family.twins)
    replaced = {face for family in families.values() for face in family.stands_in_for}
    assert {"Arial", "Helvetica", "Times", "Palatino", "Courier", "Calibri"} <= replaced
