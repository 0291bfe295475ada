"""Text that a coarse look at a picture would hide, and fills that are not letters."""

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from deepfont import DeepFontError

TEXT = "the old ferry crossed the sound again with three hundred guests and a brass band "


def lines_of(result):
    return [line for font in result.fonts for line in font.lines]


def column(fonts, count, size, words):
    """Set `count` lines of Caladea close together."""
    font = ImageFont.truetype(fonts["Caladea-Regular"], size)
    image = Image.new("L", (words * 3 * size + 2 * size, round(1.25 * size * (count + 2))), 255)
    for row in range(count):
        text = " ".join((TEXT * 2).split()[row % 15 :][:words])
        ImageDraw.Draw(image).text((size, 1.25 * size * (row + 1)), text, 0, font)
    return image


def test_a_photo_of_a_sheet_on_a_dark_table_has_all_its_lines(identifier, fonts):
    sheet = np.asarray(column(fonts, 20, 30, 8))
    height, width = sheet.shape
    corners = np.float32([(0, 0), (width, 0), (width, height), (0, height)])
    seen = corners + np.float32([(300, 260), (280, 290), (330, 300), (250, 280)])
    warp = cv2.getPerspectiveTransform(corners, seen)
    photo = cv2.warpPerspective(sheet, warp, (1400, 1400), borderValue=(40,))
    (font,) = identifier.identify(cv2.GaussianBlur(photo, (0, 0), 0.8)).fonts
    assert (font.matches[0].family, len(font.lines)) == ("Caladea", 20)


def test_both_columns_of_a_page_have_all_their_lines(identifier, fonts):
    text, page = column(fonts, 24, 18, 6), Image.new("L", (1100, 1400), 255)
    page.paste(text, (150, 300))
    page.paste(text, (180 + text.width, 300))
    assert len(lines_of(identifier.identify(page))) == 48


def test_a_tall_list_is_not_one_sideways_line(identifier, fonts):
    page = Image.new("L", (400, 2400), 255)
    page.paste(column(fonts, 110, 16, 2))
    lines = lines_of(identifier.identify(page))
    assert (len(lines), {round(line.angle / 45) for line in lines}) == (110, {0})


@pytest.mark.parametrize("margin", [6, 150])
@pytest.mark.parametrize(
    ("ink", "shape"),
    [
        ("#ffffff", {"fill": "#003399", "radius": 0}),
        ("#ffffff", {"fill": "#198754", "radius": 18}),
        ("#000000", {"outline": "black", "radius": 0}),
        ("#000000", {"outline": "black", "radius": 6, "width": 2, "fill": "#ffe080"}),
    ],
    ids=["bar", "button", "cell", "filled cell"],
)
def test_what_encloses_a_label_is_not_part_of_its_letters(identifier, fonts, ink, shape, margin):
    image = Image.new("RGB", (250 + 2 * margin, 36 + 2 * margin), "white")
    draw, face = ImageDraw.Draw(image), ImageFont.truetype(fonts["Caladea-Bold"], 24)
    draw.rounded_rectangle((margin, margin, margin + 250, margin + 36), **shape)
    draw.text((margin + 16, margin + 26), "Start your journey", ink, face, "ls")
    (font,) = identifier.identify(image).fonts
    assert (font.matches[0].family, font.lines[0].color) == ("Caladea", ink)
    assert font.lines[0].size_px == pytest.approx(24, rel=0.1)


def test_an_empty_or_outlying_box_costs_only_itself(identifier, article):
    page, boxes = article
    odd = [(40, 40, 40, 60), (5000, 0, 5100, 20), (90, 90, 10, 10), (3, 3, 4, 4)]
    assert [line.row for line in lines_of(identifier.identify(page, boxes=[*odd, boxes[1]]))] == [4]
    with pytest.raises(DeepFontError, match="left, top, right and bottom"):
        identifier.identify(page, boxes=[(1, 2, 3)])


def test_a_huge_button_is_not_a_line_of_its_own(identifier, fonts):
    image = Image.new("RGB", (1800, 1200), "white")
    draw, face = ImageDraw.Draw(image), ImageFont.truetype(fonts["Caladea-Bold"], 200)
    draw.rounded_rectangle((400, 400, 1400, 850), 60, "#003049")
    draw.text((900, 625), "Log in", "white", face, "mm")
    (font,) = identifier.identify(image).fonts
    assert (font.matches[0].family, font.lines[0].color) == ("Caladea", "#ffffff")
