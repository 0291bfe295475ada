"""Fonts are named in Cyrillic, Greek and CJK too."""

import pytest
from fontTools import subset

from deepfont import FontIdentifier, index

TEXTS = {"cyrillic": "Старый паром пересекает залив", "greek": "Το πλοίο διασχίζει τον κόλπο"}
JAPANESE = "古い船が静かな港を渡ります"


@pytest.mark.parametrize("script", TEXTS)
@pytest.mark.parametrize("name", ["DejaVuSerif", "DejaVuSansMono-Bold"])
def test_cyrillic_and_greek_are_named_and_read(identifier, draw, name, script):
    (font,) = identifier.identify(draw(name, TEXTS[script])).fonts
    (run,), match = font.lines, font.matches[0]
    assert (match.family.replace(" ", ""), match.weight == 700) == (name.split("-")[0], "-" in name)
    assert (run.script, run.size_px) == (script, pytest.approx(40, rel=0.1))
    assert {"паром", "τον"} & set(run.text.split())


def test_no_family_is_named_for_a_script_that_it_cannot_draw(identifier, draw):
    matches = identifier.identify(draw("Roboto-Regular", TEXTS["greek"]), top=60).fonts[0].matches
    matcher = identifier.matcher
    able = {matcher.faces[face].family for face in matcher.catalog.blocks["greek"].faces}
    assert "Poppins" not in able
    assert {match.family for match in matches} <= able


def test_latin_and_cjk_in_one_line_each_get_their_font(identifier, typeset):
    page, _ = typeset((36, ("ipaexg", JAPANESE), ("Caladea-Bold", "Quiet harbor lights")))
    found = {f.lines[0].script: f.matches[0].family for f in identifier.identify(page).fonts}
    assert found == {"cjk": "IPAGothic", "latin": "Caladea"}


def test_one_face_is_one_font_in_both_its_scripts(identifier, typeset):
    lines = [(40, ("DejaVuSerif", text)) for text in ("The old ferry crosses", TEXTS["cyrillic"])]
    (font,) = identifier.identify(typeset(*lines)[0]).fonts
    assert [run.script for run in font.lines] == ["latin", "cyrillic"]


def test_latin_text_does_not_open_the_second_encoder(draw):
    fresh = FontIdentifier()
    assert fresh.identify(draw()).fonts
    assert "session" not in vars(fresh.matcher.model.second_encoder)


def test_a_font_without_latin_letters_is_indexed(fonts, draw, tmp_path):
    path, catalog = tmp_path / "only.ttf", tmp_path / "own.catalog"
    subset.main([str(fonts["STIXGeneralBol"]), "--unicodes=20,400-45F", f"--output-file={path}"])
    (face,) = index(path, catalog).faces
    own = FontIdentifier(catalog=catalog)
    (font,) = own.identify(draw("STIXGeneralBol", TEXTS["cyrillic"])).fonts
    assert (font.matches[0].family, font.verdict != "closest") == (face.family, True)
    assert own.identify(draw("Roboto-Regular", TEXTS["cyrillic"])).fonts[0].verdict == "closest"


@pytest.mark.parametrize(
    ("name", "taught", "asked"),
    [
        ("STIXGeneralBol", "Съешь же ещё этих мягких французских булок", TEXTS["cyrillic"]),
        ("ipaexg", "今日は天気が良いので公園を歩きます", JAPANESE),
    ],
)
def test_a_script_is_learned_from_a_picture(draw, tmp_path, name, taught, asked):
    (folder := tmp_path / "pictures" / "Brand").mkdir(parents=True)
    draw(name, taught).save(folder / "line.png")
    index(pictures=folder.parent, output=(catalog := tmp_path / "own.catalog"))
    (font,) = FontIdentifier(catalog=catalog).identify(draw(name, asked)).fonts
    assert (font.matches[0].family, font.verdict != "closest") == ("Brand", True)


def test_a_cjk_family_is_similar_to_cjk_families(identifier):
    nearest = identifier.similar("MS Mincho")
    cjk = {identifier.matcher.faces[n].family for n in identifier.matcher.having("cjk")}
    assert len(nearest) == 5
    assert {design.family for design in nearest} <= cjk
