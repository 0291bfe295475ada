"""Outlined, hollow, shadowed and curved text is named by its underlying face."""

import math

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

TEXT, GROUND, FILL = "Harbor Lights", "#5b8db3", "#ffd60a"


@pytest.fixture(scope="module")
def font(fonts):
    return ImageFont.truetype(fonts["Caladea-Bold"], 80)


def lettered(font, kind):
    page = Image.new("RGB", (640, 180), GROUND)
    draw = ImageDraw.Draw(page)
    for depth in {"shadow": [5], "extruded": range(1, 9)}.get(kind, []):
        draw.text((50 + depth, 110 + depth), TEXT, "#111111", font, "ls")
    if kind == "hollow":
        mask = Image.new("L", (4 * 640, 4 * 180))
        ImageDraw.Draw(mask).text((200, 440), TEXT, 255, font.font_variant(size=320), "ls")
        edge = cv2.morphologyEx(np.asarray(mask), cv2.MORPH_GRADIENT, np.ones((9, 9), np.uint8))
        page.paste(FILL, Image.fromarray(edge).reduce(4))
    else:
        stroke = 4 * (kind == "outline")
        draw.text((50, 110), TEXT, FILL, font, "ls", stroke_width=stroke, stroke_fill="#9d0208")
    return page


@pytest.mark.parametrize("kind", ["outline", "shadow", "extruded", "hollow"])
def test_decorated_letters_give_their_face_and_their_fill(identifier, font, kind):
    (found,) = identifier.identify(lettered(font, kind)).fonts
    assert (found.matches[0].family, found.matches[0].weight) == ("Caladea", 700)
    (run,) = found.lines
    assert list(bytes.fromhex(run.color[1:])) == pytest.approx([255, 214, 10], abs=40)
    assert (run.underline, run.strikethrough) == (False, False)


@pytest.mark.parametrize("side", [1, -1])
def test_text_on_a_circle_is_followed(identifier, font, side):
    font, radius, text = font.font_variant(size=48), 200, "GOLDEN HARBOR BAKERY"
    page = Image.new("L", (600, 600), 255)
    for number, letter in enumerate(text):
        middle = font.getlength(text[:number]) + font.getlength(letter) / 2
        turn = math.degrees((font.getlength(text) / 2 - middle) / radius)
        layer = Image.new("L", page.size)
        ImageDraw.Draw(layer).text((300, 300 - side * radius), letter, 255, font, "mm")
        page.paste(0, layer.rotate(side * turn, Image.Resampling.BICUBIC))
    (found,) = identifier.identify(page).fonts
    (run,) = found.lines
    assert (found.matches[0].family, run.text) == ("Caladea", text)
    assert len(run.polygon) > 12
    assert [math.dist(point, (300, 300)) for point in run.polygon] == [
        pytest.approx(radius, abs=35)
    ] * len(run.polygon)
