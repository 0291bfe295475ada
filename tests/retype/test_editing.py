"""Changing words, and the PNG and the SVG that result."""

import base64
import io
import os
import re
import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from fontTools.ttLib import TTFont
from PIL import Image, ImageCms, ImageDraw

from deepfont import DataError, FontError
from deepfont.retype import font_files
from deepfont.retype.lettering import Effect

SVG = "{http://www.w3.org/2000/svg}"


@pytest.mark.parametrize("align", [0, 0.5, 1])
def test_a_changed_line_keeps_its_alignment_and_no_other_pixel_changes(new_poster, align):
    before, after = new_poster(), new_poster()
    for poster, date in ((before, "May 4"), (after, "October 21")):
        poster.write("Open air concert", (100 + 400 * align, 70), 40, align=align)
        poster.write(f"on {date}", (100 + 400 * align, 150), 40, align=align)
    png = before.fit().replaced([("May 4", "October 21")]).png()
    assert after.difference(png).mean() < 1
    assert not before.difference(png)[:110].any()


def test_a_label_stays_in_the_middle_of_its_button(new_poster):
    before, after = new_poster(), new_poster()
    for poster, label in ((before, "Buy"), (after, "Sold out")):
        ImageDraw.Draw(poster.image).rectangle((30, 50, 290, 140), "#f0c020")
        poster.write(label, (160, 110), 40, align=0.5)
    assert after.difference(before.fit().replaced([("Buy", "Sold out")]).png()).mean() < 0.6


def test_words_keep_their_runs_styles_and_the_rest_of_the_line_makes_room(poster):
    poster.write("Only", (40, 110), 40, row=0)
    poster.write("two", (132, 110), 40, face="Roboto-Bold", weight=700, row=0)
    poster.write("days left", (210, 110), 40, row=0)
    old = poster.fit()
    new = old.replaced([("two days", "seven weeks")])
    assert [(run.text, run.changed) for run in new.runs] == [
        *(("Only", False), ("seven", True), ("weeks left", True))
    ]
    gaps = [own.runs[2].live.origin - own.runs[1].live.end for own in (old, new)]
    assert gaps[1] == pytest.approx(gaps[0], abs=0.5)
    gone = old.replaced([("two", "")])
    assert gone.runs[2].live.origin == pytest.approx(132 + 110j, abs=4)
    assert gone.svg().count(b"<text") == 2


def test_words_are_found_whole_as_typed_and_all_at_once(poster):
    poster.write("Café 1 to 16–18, 1", size=40)
    retyping = poster.fit()
    for pairs, text in [
        ([("1", "2")], "Café 2 to 16–18, 2"),
        ([("16", "18"), ("18", "20")], "Café 1 to 18–20, 1"),
        ([("cafe", "Bar"), ("16-18", "5")], "Bar 1 to 5, 1"),
        ([("Cafe\u0301  1", " The\u0301\n3 ")], "Thé 3 to 16–18, 1"),
    ]:
        assert retyping.replaced(pairs).runs[0].text == text
    for pairs, error, message in [
        ([("Cafè 7", "x")], DataError, "'Cafè 7' is not in the picture; did you mean 'Café'"),
        ([(" ", "x")], DataError, "are empty"),
        ([("1 to", "x"), ("to", "y")], DataError, "'to' is also part of other words"),
        ([("to", "東")], FontError, "Roboto Regular has no '東'"),
        ([("to", "x" * 1000)], DataError, "may have 1,000 characters"),
    ]:
        with pytest.raises(error, match=message):
            retyping.replaced(pairs)


def test_a_run_that_stays_as_pixels_cannot_be_changed(poster):
    poster.write("Harbor", family="Lora")
    with pytest.raises(DataError, match="cannot change 'Harbor': Lora is not on this computer"):
        poster.fit().replaced([("Harbor", "Garden")])


def test_a_line_that_would_leave_the_picture_is_made_smaller(poster):
    poster.write("Sale")
    (run,) = poster.fit().with_texts({0: "The great summer sale of the century"}).runs
    assert 600 < run.live.corners[1].real < 640
    assert "of its size, to stay in the picture" in run.note


def test_a_png_keeps_its_transparency_profile_and_resolution(new_poster):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    # With the red and the blue primaries swapped, stored values are far from sRGB's.
    profile = profile.replace(b"rXYZ", b"temp").replace(b"bXYZ", b"rXYZ").replace(b"temp", b"bXYZ")
    before, after = (new_poster(ground=(0, 0, 0, 0)) for _ in range(2))
    for poster, text in ((before, "Harbor Inn"), (after, "Harbor Hotel")):
        ImageDraw.Draw(poster.image).ellipse((500, 20, 560, 80), (0, 90, 40, 128))
        poster.write(text, color="#602020")
    line = replace(before.found[0].lines[0], color="#202060")
    before.found[0] = replace(before.found[0], lines=(line,))
    retyping = before.fit(icc_profile=profile, dpi=(300, 300)).replaced([("Inn", "Hotel")])
    image = Image.open(io.BytesIO(retyping.png()))
    assert (image.info["icc_profile"], round(image.info["dpi"][0])) == (profile, 300)
    got, wanted = np.asarray(image, int), np.asarray(after.image, int)
    assert np.abs(got - wanted)[..., 3].mean() < 1
    assert np.abs(got[got[..., 3] == 255] - (96, 32, 32, 255)).max() < 6
    assert not before.difference(retyping.png())[:, 400:].any()


def embedded_fonts(svg):
    found = re.findall(rb"font/sfnt;base64,([^)]+)", svg)
    return [TTFont(io.BytesIO(base64.b64decode(data))) for data in found]


def test_the_svg_has_the_users_words_as_text_and_their_font(poster):
    poster.write("Harbor days", spacing=0.05)
    svg = poster.fit().replaced([("days", words := '<b>&amp; "é" ]]>')]).svg()
    (text,) = ElementTree.fromstring(svg).iter(f"{SVG}text")
    assert (text.text, len(text)) == (f"Harbor {words}", 0)
    assert (text.get("font-family"), text.get("font-weight")) == ("'Roboto'", "400")
    assert float(text.get("letter-spacing")) == pytest.approx(0.05 * 48, abs=0.4)
    (font,) = embedded_fonts(svg)
    assert set(map(ord, text.text)) <= set(font.getBestCmap())


@pytest.mark.parametrize(("bits", "kept"), [(2, None), (0x200, None), (4, "some"), (0x100, "all")])
def test_a_fonts_license_bits_are_heeded(poster, fonts, tmp_path, monkeypatch, bits, kept):
    font = TTFont(fonts["Caladea-Regular"], recalcBBoxes=False)
    font["OS/2"].fsType = bits
    font.save(tmp_path / "font.ttf")
    monkeypatch.setattr(font_files, "system_folders", lambda: [tmp_path])
    poster.write("Harbor", face="Caladea-Regular", family="Caladea")
    svg = poster.fit().svg()
    assert b">Harbor</text>" in svg
    is_whole = [set(f.getBestCmap()) == set(font.getBestCmap()) for f in embedded_fonts(svg)]
    assert is_whole == {None: [], "some": [False], "all": [True]}[kept]


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium on the PATH")
def test_a_browser_draws_the_svg_as_we_draw_the_png(new_poster, tmp_path):
    poster = new_poster((420, 620))
    poster.write("Fine office", (40, 60))
    retyping = poster.fit()
    (run,) = retyping.runs
    styles = [
        {"letter_spacing": 0.1, "word_spacing": 0.3, "ligatures": False},
        {"ligatures": True, "angle": 4, "slant": 0.2, "stretch": 0.8},
        {"kerns": (0, 0.1, 0, -0.04, 0, 0.2, 0, 0, 0.1, 0, 0), "ligatures": False},
        {"embolden": 0.03, "rules": ((0.1, 0.16),)},
        {"gradient": ("#ff0000", "#00aa00", "#0000ff")},
        {"gradient": ("#ff0000", "#0000ff"), "gradient_down": True},
        {"effect": Effect("#e02020", width=0.06)},
        {"effect": Effect("#000000", 0.6, offset=0.1 + 0.08j, blur=0.04)},
    ]
    letterings = [replace(run.live, origin=40 + 60j + 70j * n, **s) for n, s in enumerate(styles)]
    retyping = replace(retyping, runs=tuple(replace(run, lettering=own) for own in letterings))
    (tmp_path / "a.svg").write_bytes(retyping.svg())
    options = ["--headless", "--disable-background-networking", "--disable-component-update"]
    options += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    options += [f"--user-data-dir={tmp_path}", "--window-size=600,900", "--screenshot=a.png"]
    subprocess.run(["chromium", *options, "a.svg"], cwd=tmp_path, check=True, capture_output=True)
    poster.image = Image.open(tmp_path / "a.png").convert("RGBA").crop((0, 0, 420, 620))
    wrong = poster.difference(retyping.png(every_run=True)) > 100
    assert [band.sum() for band in np.split(wrong[10:570], 8)] == pytest.approx([0] * 8, abs=60)
