"""Whole pages: finding, straightening, splitting and grouping lines."""

from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from deepfont import ImageError

ARTICLE = {("Roboto", "Black"), *(("Caladea", style) for style in ("Regular", "Bold", "Italic"))}
BICUBIC = Image.Resampling.BICUBIC


def faces(result):
    return {(font.matches[0].family, font.matches[0].style): font for font in result.fonts}


def runs(result):
    lines = [line for font in result.fonts for line in font.lines]
    return sorted(lines, key=lambda line: (line.row, line.place))


def test_a_page_gives_each_face_once_with_its_runs(identifier, article):
    page, boxes = article
    result = identifier.identify(page)
    assert len(result.fonts) == 4
    counts = {name: len(font.lines) for name, font in faces(result).items()}
    # The headline's Black, of an older Roboto, is between the catalog's Black and ExtraBold.
    assert counts.pop(("Roboto", "Black"), 0) + counts.pop(("Roboto", "ExtraBold"), 0) == 1
    assert counts == {
        ("Caladea", "Regular"): 5,
        ("Caladea", "Bold"): 1,
        ("Caladea", "Italic"): 1,
    }
    for line, box in zip(runs(result), boxes, strict=True):
        assert line.box == pytest.approx(box, abs=7)
    assert [line.row for line in runs(result)] == [0, 1, 2, 2, 2, 3, 3, 4]
    assert [line.size_px for line in runs(result)] == pytest.approx([44] + [22] * 7, rel=0.1)
    (bold,) = faces(result)["Caladea", "Bold"].lines
    assert bold.text == "three hundred guests"
    assert [word.text for word in bold.words] == bold.text.split()


@pytest.mark.parametrize("angle", [-25, 6, 90, 180, -90])
def test_a_turned_page_gives_the_same_fonts_in_the_same_order(identifier, article, angle):
    result = identifier.identify(article[0].rotate(angle, BICUBIC, True, fillcolor="white"))
    # The headline's Black, of an older Roboto, is between the catalog's Black and ExtraBold.
    assert {(name, s.replace("ExtraBold", "Black")) for name, s in faces(result)} == ARTICLE
    assert runs(result)[0].text.startswith("Harbor")
    assert all(abs((line.angle - angle + 180) % 360 - 180) < 2 for line in runs(result))


@pytest.mark.parametrize("angle", [-26, -18, -12, 40, 90, -90])
def test_one_line_may_be_at_any_angle(identifier, draw, angle):
    (font,) = identifier.identify(draw().rotate(angle, BICUBIC, True, fillcolor="white")).fonts
    assert font.matches[0].family == "Caladea"
    assert font.lines[0].angle == pytest.approx(angle, abs=2)


def test_perspective_is_undone(identifier, draw):
    pixels = np.asarray(draw(text="Quiet harbor lights at dawn", size=60))
    height, width = pixels.shape[:2]
    corners = np.float32([(0, 0), (width, 0), (width, height), (0, height)])
    seen = corners + np.float32([(0, 0), (-100, 30), (-100, -20), (0, 0)])
    warp = cv2.getPerspectiveTransform(corners, seen)
    photo = cv2.warpPerspective(pixels, warp, (width, height), borderValue=(255,) * 3)
    assert set(faces(identifier.identify(photo))) == {("Caladea", "Regular")}


def test_outlined_letters_are_read_by_their_fill(identifier, fonts):
    image, font = (
        Image.new("RGB", (640, 120), "#70a070"),
        ImageFont.truetype(fonts["Caladea-Bold"], 64),
    )
    ImageDraw.Draw(image).text(
        (20, 20), "Quiet harbor lights", "white", font, stroke_width=3, stroke_fill="black"
    )
    assert identifier.identify(image).fonts[0].matches[0].family == "Caladea"


def test_a_page_may_differ_from_its_ground_only_in_hue(identifier, typeset):
    line = 26, ("Caladea-Regular", "The old ferry crossed the sound again")
    page, _ = typeset(line, line, line, ink="#ff3030", ground="#00b400")
    (font,) = identifier.identify(page).fonts
    assert (font.matches[0].family, len(font.lines)) == ("Caladea", 3)
    assert {line.color for line in font.lines} == {"#ff3030"}


def test_small_and_huge_text_are_both_found_on_a_large_page(identifier, draw):
    page = Image.new("RGB", (3000, 2400), "white")
    page.paste(draw("Roboto-Black", "Harbor", 500), (100, 100))
    page.paste(draw("DejaVuSansMono", "the small print, in the corner", 15), (2300, 2200))
    fonts = identifier.identify(page).fonts
    assert [font.matches[0].family for font in fonts] == ["Roboto", "DejaVu Sans Mono"]
    assert [len(font.lines) for font in fonts] == [1, 1]


def test_far_apart_labels_keep_their_own_colors(identifier, draw):
    bar = Image.new("RGB", (1200, 60), "white")
    bar.paste(draw("Caladea-Regular", "Opening hours", 30, ink="#aa2200"))
    bar.paste(draw("Roboto-Bold", "Book a table", 30, ink="white", ground="navy"), (900, 0))
    fonts = identifier.identify(bar).fonts
    colors = {font.matches[0].family: font.lines[0].color for font in fonts}
    assert colors == {"Caladea": "#aa2200", "Roboto": "#ffffff"}


def test_icons_and_rules_are_not_text(identifier, typeset):
    page, _ = typeset(
        (26, ("Caladea-Regular", "The old ferry crossed the sound again")),
        (40, ("FontAwesome5-Free-Solid", "\uf015 \uf007 \uf013 \uf0f3 \uf07a")),
    )
    ImageDraw.Draw(page).rectangle((5, 5, 890, page.height - 5), outline="black", width=2)
    assert set(faces(identifier.identify(page))) == {("Caladea", "Regular")}


def test_a_script_that_cannot_be_named_is_kept_apart(identifier, typeset):
    text = "ﺔﻴﺑﺮﻌﻟﺍ ﺔﻐﻠﻟﺍ ﻲﻓ ﺐﺘﻜﻟﺍ"
    page, _ = typeset(
        (36, ("DejaVuSans", "The old ferry crossed the sound")), (36, ("DejaVuSans", text))
    )
    fonts = identifier.identify(page).fonts
    lookalikes = {font.lines[0].row: font.verdict == "closest" for font in fonts}
    assert (len(fonts), lookalikes) == (2, {0: False, 1: True})


def test_a_region_is_searched_alone_in_the_pages_coordinates(identifier, article):
    page, boxes = article
    (font,) = identifier.identify(page, box=(20, 25, 2000, 92)).fonts
    assert font.matches[0].family == "Roboto"
    assert font.lines[0].box == pytest.approx(boxes[0], abs=7)
    with pytest.raises(ImageError, match="holds none"):
        identifier.identify(page, box=(2000, 0, 2100, 50))
    with pytest.raises(ValueError, match="left, top, right and bottom"):
        identifier.identify(page, box=(50, 50, 10, 10))


def test_the_callers_boxes_are_read_in_place_of_the_detectors(identifier, article):
    page, boxes = article
    result = identifier.identify(page, boxes=np.array([boxes[3], (700, 5, 800, 25), boxes[1]]))
    rows = {name: [line.row for line in font.lines] for name, font in faces(result).items()}
    assert rows == {("Caladea", "Bold"): [0], ("Caladea", "Regular"): [2]}
    assert identifier.identify(page, boxes=[]).fonts == ()


@pytest.mark.parametrize("shear", [-0.2, 0.2])
def test_a_leaning_line_keeps_its_family_and_is_italic_if_it_leans_right(identifier, draw, shear):
    image = draw(text="Quiet harbor lights at dawn", size=50)
    warp = 1, shear, -shear * image.height / 2, 0, 1, 0
    leaning = image.transform(image.size, Image.Transform.AFFINE, warp, BICUBIC, fillcolor="white")
    style = "Italic" if shear > 0 else "Regular"
    assert set(faces(identifier.identify(leaning))) == {("Caladea", style)}


def test_a_lone_mark_is_not_a_font_of_its_own(identifier):
    fonts = identifier.identify(Path(__file__).parents[2] / "examples/page.png").fonts
    assert sorted(font.matches[0].family for font in fonts) == [
        "JetBrains Mono",
        *["Lora"] * 3,
        "Montserrat",
    ]
