"""The server's choice of files and CSS for a face."""

import io
import shutil

import pytest
from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables._f_v_a_r import Axis

import deepfont
from deepfont.fonts.faces import Face
from deepfont.fonts.opening import open_font
from deepfont.web.css import css_from_font, css_without_font
from deepfont.web.library import Library


def facts(client, face):
    return client.get("/v1/face", params={"face": face}).json()


def saved(font):
    font.save(file := io.BytesIO())
    return file.getvalue()


def test_an_indexed_font_is_previewed_in_all_its_scripts_until_it_moves(
    start, connect, fonts, tmp_path
):
    font = TTFont(fonts["Roboto-Bold"])
    for table in font["cmap"].tables:
        if table.isUnicode():
            table.cmap[ord("永")] = table.cmap[ord("A")]
    font.save(path := tmp_path / "mine.ttf")
    deepfont.index(path, tmp_path / "own")
    client = connect(start(Library(catalog=tmp_path / "own")))
    for query, letters in (("", "głЖλ"), ("&subset=cjk", "永")):
        data = client.get(f"/v1/preview?face=Roboto Bold{query}").content
        assert set(map(ord, letters)) <= set(TTFont(io.BytesIO(data)).getBestCmap())
    path.write_text("something private")
    assert client.get("/v1/preview?face=Roboto Bold").status_code == 204
    moved = facts(client, "Roboto Bold")
    assert ("mine.ttf has moved" in moved["note"], moved["download"]) == (True, None)


def test_an_installed_font_is_previewed_without_a_download(client, fonts, tmp_path):
    (tmp_path / "system").mkdir()
    shutil.copy(fonts["Caladea-Bold"], tmp_path / "system")
    assert [facts(client, f"Caladea {style}")["exact"] for style in ("Bold", "Regular")] == [1, 0]


def test_a_face_learned_from_pictures_has_no_preview(start, connect, draw, tmp_path):
    (tmp_path / "pictures/Acme").mkdir(parents=True)
    draw("cmtt10", "Grumpy wizards make a toxic brew").save(tmp_path / "pictures/Acme/a.png")
    (face,) = deepfont.index(output=tmp_path / "own", pictures=tmp_path / "pictures").faces
    answer = facts(connect(start(Library(catalog=tmp_path / "own"))), face.name)
    assert ("learned from pictures" in answer["note"], answer["download"]) == (True, None)


def test_only_a_download_that_can_work_is_offered(client):
    offers = {"Roboto": "Roboto", "Liberation Sans": "Arimo", "Latin Modern Roman": None}
    for family, offer in (offers | {"Calibri": "Carlito"}).items():
        assert facts(client, f"{family} Bold")["download"] == offer
    assert facts(client, "Caladea Thin")["download"] == "Caladea"  # Only a PDF could name this.


def test_a_preview_in_another_width_or_slope_says_so(client, library, publish):
    cut = next(face for face in library.identifier.faces if face.style == "Condensed")
    package = library.identifier.families[cut.family].package
    publish(package.partition("/")[2], {"latin-400": ()})
    publish("lato", {"latin-400": ()})
    for face, lack in ((cut, "Condensed cut"), (Face("Lato", "Italic"), "italic")):
        client.post("/v1/downloads", json={"family": face.family})
        answer = facts(client, face.name)
        assert answer["note"] == f"Shown in {face.family} Regular. The download has no {lack}."
        assert not answer["exact"]
    assert facts(client, "Lato Regular")["exact"]


@pytest.mark.parametrize(
    ("name", "content"),
    [("lato-latin-400-normal.woff2", b"wOF2"), ("unicode.json", b'{"la'), ("unicode.json", b"[]")],
)
def test_a_damaged_download_does_not_block_its_family(client, publish, tmp_path, name, content):
    publish("lato", {"latin-400": ()})
    client.post("/v1/downloads", json={"family": "Lato"})
    (tmp_path / "got/lato" / name).write_bytes(content)
    answer = facts(client, "Lato Regular")
    assert answer["exact"] or answer["download"] == "Lato"
    client.post("/v1/downloads", json={"family": "Lato"})
    assert client.get("/v1/preview?face=Lato Regular").content.startswith(b"wOF2\0")


def test_an_uploaded_subset_is_completed_by_the_download(client, publish, web_font):
    client.post("/v1/fonts", files={"font": web_font("Roboto-Bold")})
    assert facts(client, "Roboto Bold")["download"] == "Roboto"
    publish("roboto", {"latin-700": ("Roboto-Bold",), "cyrillic-700": ("Roboto-Bold", "Жук")})
    client.post("/v1/downloads", json={"family": "Roboto"})
    answer = facts(client, "Roboto Bold")
    assert [subset["name"] for subset in answer["subsets"]] == ["alphabets", "latin", "cyrillic"]
    assert (answer["download"], answer["install"]) == (None, "Roboto")
    cyrillic = client.get("/v1/preview?face=Roboto Bold&subset=cyrillic").content
    assert ord("Ж") in TTFont(io.BytesIO(cyrillic)).getBestCmap()


@pytest.mark.parametrize(
    ("style", "width_class", "percent"),
    [("Wide", 8, 150), ("Narrow", 4, 87.5), ("Condensed", 1, 50)],
)
def test_css_takes_the_width_from_the_font_whatever_its_name(fonts, style, width_class, percent):
    font = TTFont(fonts["Caladea-Regular"])
    font["OS/2"].usWidthClass = width_class
    font["name"].removeNames(nameID=1)
    font["name"].setName(f"Acme {style}", 1, 3, 1, 0x409)
    css = css_from_font(Face("Acme", style, 400, False), open_font(saved(font)))
    assert f'font-family: "Acme {style}", "Acme";' in css
    assert f"font-stretch: {percent}%;" in css


def test_css_gives_a_variable_fonts_place(fonts):
    font = TTFont(fonts["Caladea-Regular"])
    font["fvar"] = newTable("fvar")
    for tag, *values in (("wdth", 25, 100, 151), ("opsz", 8, 14, 144), ("GRAD", -9, 0, 9)):
        font["fvar"].axes.append(axis := Axis())
        axis.axisTag, axis.minValue, axis.defaultValue, axis.maxValue = tag, *values
    opened = open_font(saved(font), axes=(("wdth", 25), ("opsz", 14)))
    css = css_from_font(Face("Acme", "Slim Text", 400, False), opened)
    assert css.endswith('font-stretch: 25%;\nfont-variation-settings: "wdth" 25, "opsz" 14;')


@pytest.mark.parametrize(
    ("style", "ending"),
    [
        ("Semi Condensed Bold", "font-stretch: 87.5%;"),
        ("ExtraExpanded", "font-stretch: 150%;"),
        ("Narrow Italic", "font-stretch: 75%;"),
        ("144pt Extra Bold", '"opsz" 144;'),
        ("Extra Light", '"Acme";\nfont-weight: 400;\nfont-style: normal;'),
    ],
)
def test_css_for_a_face_without_a_file(style, ending):
    assert css_without_font(Face("Acme (built-in)", style)).endswith(ending)


@pytest.mark.parametrize(
    ("family", "style", "ending"),
    [
        ("League Mono", "Condensed", "font-stretch: 50%;"),
        ("League Mono (built-in)", "Condensed", "font-stretch: 50%;"),
        ("Roboto Flex", "UltraCondensed", 'stretch: 25%;\nfont-variation-settings: "opsz" 14;'),
        ("Roboto Flex", "144pt", 'normal;\nfont-variation-settings: "opsz" 144;'),
        ("Merriweather", "Regular", "font-style: normal;"),
    ],
)
def test_css_for_a_built_in_cut_has_its_files_own_values(family, style, ending):
    assert css_without_font(Face(family, style)).endswith(ending)
