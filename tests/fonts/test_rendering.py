import io
from random import Random

import numpy as np
import pytest
from fontTools.feaLib.builder import addOpenTypeFeaturesFromString
from fontTools.ttLib import TTFont
from hypothesis import given
from hypothesis import strategies as st

from deepfont import FontError
from deepfont.fonts.rendering.raster import (
    Placement,
    rasterize,
    rasterize_fitted,
    rasterize_hinted,
    render_line,
)
from deepfont.fonts.rendering.scripts import OtherScripts
from deepfont.fonts.rendering.shaping import Typeface
from deepfont.fonts.rendering.text import ACCENTS, LETTERS_AND_DIGITS, phrase, word_list
from deepfont.training.samples.framing import Medium, frame
from deepfont.training.samples.media import draw_crop, draw_texture

FACES = st.sampled_from(["Roboto-ThinItalic", "Caladea-BoldItalic", "AmaticSC-Regular"])
TEXTS = st.text(LETTERS_AND_DIGITS + ACCENTS + ",(", min_size=1, max_size=12)
SEEDS = st.integers(0, 10**6)


def border(pixels):
    return np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])


def test_pairs_are_kerned(typeface):
    face = typeface("DejaVuSerif")
    assert face.shape("AV").glyphs[1][1] < face.shape("AH").glyphs[1][1] - 0.02


def test_ligatures_form_unless_the_text_is_tracked(typeface):
    face = typeface("DejaVuSerif")
    joined = face.shape("fi")
    assert (len(joined.glyphs), len(face.shape("fi", tracking=0.1).glyphs)) == (1, 2)
    assert joined.ink[0] < joined.centers[0] < joined.centers[1] < joined.ink[2]


def test_letters_take_their_contextual_forms(typeface):
    assert len({glyph for glyph, _, _ in typeface("DejaVuSans").shape("ببب").glyphs}) == 3


def test_a_missing_glyph_is_never_drawn(typeface):
    face = typeface("Caladea-Regular")
    assert face.drawable("a 字b") == "a b"
    with pytest.raises(FontError, match="no glyph for '字'"):
        face.shape("a 字b")
    with pytest.raises(FontError, match="draws nothing"):
        face.shape("  ")


def test_a_ligature_that_is_a_box_falls_back_to_its_letters(fonts):
    font = TTFont(fonts["Caladea-Regular"])
    addOpenTypeFeaturesFromString(font, "feature liga { sub f i by .notdef; } liga;")
    font.save(file := io.BytesIO())
    glyphs = [glyph for glyph, _, _ in Typeface(file.getvalue()).shape("fi").glyphs]
    assert glyphs == [font.getGlyphID("f"), font.getGlyphID("i")]


@given(FACES, TEXTS, st.floats(8, 200))
def test_a_line_is_never_clipped(typeface, name, text, em):
    pixels = render_line(typeface(name).shape(text), em).pixels
    assert pixels.any()
    assert not border(pixels).any()


@given(FACES, TEXTS, st.sampled_from(Medium), SEEDS)
def test_a_whole_crop_holds_all_of_the_ink(typeface, name, text, medium, seed):
    layout = typeface(name).shape(text)
    placement, (height, width) = frame(layout, medium, Random(seed), aspect=None)
    roomy = placement._replace(dx=placement.dx + 50, dy=placement.dy + 50)
    everything = rasterize(layout, roomy, (height + 100, width + 100)).sum(dtype=float)
    assert rasterize(layout, placement, (height, width)).sum() == pytest.approx(everything, 0.01)


def test_hinted_text_is_in_the_same_place_and_crisper(typeface):
    line = render_line(typeface("DejaVuSans").shape("The little hill"), 13, margin=3)
    hinted = rasterize_hinted(line.layout, line.placement, line.pixels.shape)
    assert np.corrcoef(hinted.ravel(), line.pixels.ravel())[0, 1] > 0.6
    assert hinted[hinted > 0].mean() > line.pixels[line.pixels > 0].mean()


@given(FACES, SEEDS)
def test_the_seed_decides_the_crop(typeface, name, seed):
    def pixels(seed):
        rng = Random(seed)
        crop = draw_crop(typeface(name), typeface(name).drawable(phrase(rng, 10)), rng)
        return crop.pixels.tobytes(), draw_texture(rng, (20, 80)).tobytes()

    assert pixels(seed) == pixels(seed) != pixels(seed + 1)


def test_held_out_words_are_not_trained_on():
    assert len(word_list(held_out=True)) > 1000
    assert not set(word_list()) & set(word_list(held_out=True))


def test_other_scripts_come_only_from_fonts_that_have_them(typeface):
    assert OtherScripts([typeface("Caladea-Regular")]).names == []
    scripts = OtherScripts([typeface("Caladea-Regular"), typeface("DejaVuSans")])
    assert {"arabic", "cyrillic", "greek", "icons"} <= set(scripts.names)
    _, text = scripts.line("cyrillic", Random(0), 12)
    assert {ord(letter) >> 8 for letter in text.replace(" ", "")} == {4}


@pytest.mark.parametrize("em", range(10, 20))
def test_fitted_letters_end_on_whole_pixels(typeface, em):
    layout, placement = typeface("Roboto-Black").shape("z"), Placement(em, 0, 0, em, 2, 20)
    plain = rasterize(layout, placement, (26, 20))
    rows = rasterize_fitted(layout, placement, (26, 20), snap=False).max(1)
    assert ((rows < 40) | (rows > 200)).all()  # the flat top of a "z" is no longer a gray row
    assert abs((rows > 200).sum() - plain.max(1).sum() / 255) < 0.7
