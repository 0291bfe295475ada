import io
import string

import pytest
import uharfbuzz as hb
from fontTools.ttLib import TTFont

from deepfont.fonts.faces import Face
from deepfont.get.desktop import desktop_font

FACE = Face("Joined", "Bold", 700, False)
LINES = "AVATAR, To.", "Гусь ГДЕ", "ΓΔΛΥ γάτα"


def shaped(data, text):
    """Return each glyph's advance and box."""
    font, buffer = hb.Font(hb.Face(data)), hb.Buffer()
    buffer.add_str(text)
    buffer.guess_segment_properties()
    hb.shape(font, buffer)
    glyphs = zip(buffer.glyph_infos, buffer.glyph_positions, strict=True)
    return [(place.x_advance, font.get_glyph_extents(glyph.codepoint)) for glyph, place in glyphs]


def test_each_script_keeps_its_letters_and_kerning(fonts, web_font):
    subsets = {line: web_font("Roboto-Regular", line) for line in LINES}
    name, joined = desktop_font(FACE, subsets, {})
    assert name == "Joined-Bold.ttf"
    for line in LINES:
        assert shaped(joined, line) == shaped(fonts["Roboto-Regular"].read_bytes(), line)
    assert desktop_font(FACE, subsets, {})[1] == joined


def test_features_are_in_order(web_font):
    subsets = {line: web_font("SourceSansPro-Regular", line + " fi 1/2 á") for line in LINES}
    font = TTFont(io.BytesIO(desktop_font(FACE, subsets, {})[1]))
    for table in font["GPOS"].table, font["GSUB"].table:
        tags = [record.FeatureTag for record in table.FeatureList.FeatureRecord]
        assert tags == sorted(tags)
    assert len(set(tags)) > 1


@pytest.mark.parametrize(("name", "suffix"), [("Caladea-Regular", "ttf"), ("CFF", "otf")])
def test_slices_add_only_the_characters_that_are_missing(
    fonts, web_font, monkeypatch, name, suffix
):
    monkeypatch.setitem(fonts, "CFF", fonts["SourceSansPro-Light"].with_suffix(".otf"))
    slices = {"0": web_font(name, "abc"), "1": web_font(name, "xyz†")}
    file, joined = desktop_font(FACE, {"latin": web_font(name, string.ascii_lowercase)}, slices)
    assert file == f"Joined-Bold.{suffix}"
    assert set(TTFont(io.BytesIO(joined)).getBestCmap()) == set(
        map(ord, string.ascii_lowercase + "†")
    )
    assert shaped(joined, "†") == shaped(fonts[name].read_bytes(), "†")
