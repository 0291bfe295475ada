"""Each layout lists its lines in the order in which people read them."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont

from deepfont.engine.layout.order import reading_order
from deepfont.io.frames import Frame
from deepfont.report.hocr import as_hocr


def line(left, top, width, height=16):
    return [(left, top, width, height)]


def prose(left, top, width, count, pitch=22):
    shares = [1, 0.93, 0.97, 0.88, 0.99, 0.5]
    return [(left, top + n * pitch, width * shares[n % 6], 16) for n in range(count)]


def menu(left, top, count, pitch):
    return [(left, top + n * pitch, 50 + 13 * (n % 4), 16) for n in range(count)]


def table(top, cells, count, pitch=30):
    return [
        (left, top + n * pitch, width * (1 - 0.15 * ((n + left) % 3)), 16)
        for n in range(count)
        for left, width in cells
    ]


def card(left, top):
    title = line(left, top, 110, 24) + line(left, top + 45, 180, 40)
    return title + menu(left + 20, top + 110, 2, 20) + line(left + 12, top + 175, 130, 18)


BAR = table(0, [(0, 60), (100, 50), (600, 50), (690, 60)], 1)
TWO = prose(0, 100, 380, 12) + prose(410, 100, 380, 12)
THREE = prose(0, 100, 240, 12) + prose(270, 100, 240, 12) + prose(540, 100, 240, 7)
LAYOUTS = {
    "short columns": [
        *[(20, 22, 226, 19), (20, 45, 215, 15), (20, 68, 111, 19)],
        *[(310, 22, 223, 15), (310, 45, 158, 15), (310, 68, 83, 19)],
    ],
    "headline over two": line(0, 30, 700, 44) + TWO,
    "headline over two of three": line(0, 30, 480, 44) + THREE,
    "centered headline": line(290, 0, 200, 36) + line(310, 42, 160, 36) + THREE,
    "columns out of step": prose(0, 0, 380, 12) + prose(410, 9, 380, 12),
    "double spacing": prose(0, 0, 380, 8, 40) + prose(410, 0, 380, 8, 40),
    "running head and foot": [
        *[(0, 50, 200, 14), (770, 50, 20, 14)],
        *TWO,
        *[(0, 400, 150, 14), (740, 400, 50, 14)],
    ],
    "a heading for each column": [
        *line(0, 50, 150, 22) + prose(0, 100, 380, 6),
        *line(410, 50, 150, 22) + prose(410, 100, 380, 6),
    ],
    "two stories": [
        *TWO + line(0, 380, 700, 30),
        *prose(0, 420, 380, 5) + prose(410, 420, 380, 5),
    ],
    "bar over columns": BAR + prose(0, 50, 380, 9) + prose(410, 50, 380, 9),
    "bar over narrow text": BAR + line(0, 50, 300, 40) + prose(0, 100, 450, 6),
    "left sidebar": BAR + menu(0, 60, 8, 31) + prose(160, 60, 600, 14),
    "sidebar in step": menu(0, 0, 5, 22) + prose(160, 0, 600, 14),
    "right sidebar": prose(0, 0, 560, 14) + menu(620, 4, 9, 29),
    "table": table(0, [(0, 200), (260, 60), (380, 70), (500, 40)], 9),
    "tight table": table(0, [(0, 200), (260, 180), (500, 40)], 9, 20),
    "contents": table(0, [(0, 420), (700, 18)], 12, 22),
    "form": line(0, 0, 200, 30) + table(50, [(0, 90), (130, 190), (420, 80), (540, 150)], 5, 36),
    "wrapped cells": [
        place
        for top in (0, 60, 120)
        for place in line(0, top, 70) + prose(120, top, 300, 2, 19) + line(480, top, 50)
    ],
    "table in a column": [
        *prose(0, 0, 380, 4) + table(100, [(0, 90), (150, 60), (290, 60)], 4, 24),
        *prose(0, 210, 380, 6) + prose(410, 0, 380, 16),
    ],
    "cards": prose(0, 0, 450, 4) + card(20, 130) + card(440, 130),
    "chat": [(400 * (n % 2), 40 * n, 250, 16) for n in range(8)],
    "drop cap": line(0, 0, 50, 60) + prose(56, 0, 344, 3) + prose(0, 66, 400, 3),
}


def order_of(layout, angle=0, error=0):
    numbers = random.Random(1).sample(range(len(layout)), len(layout))
    page = Frame(0, 0, 1, 1, angle)
    outlines = [[page.point(*p) for p in Frame(*layout[n]).corners()] for n in numbers]
    return [numbers[n] for n in reading_order(outlines, angle + error)]


@pytest.mark.parametrize("name", LAYOUTS)
@pytest.mark.parametrize(("angle", "error"), [(0, 0), (7, 0.8), (-90, 0), (180, -0.5)])
def test_a_layout_is_read_as_people_read_it(name, angle, error):
    assert order_of(LAYOUTS[name], angle, error) == list(range(len(LAYOUTS[name])))


def test_thousands_of_lines_are_ordered():
    newspaper = [place for n in range(5) for place in prose(270 * n, 0, 240, 400)]
    for layout in newspaper, table(0, [(0, 200), (260, 60)], 1000):
        assert order_of(layout) == list(range(2000))


@given(st.lists(st.tuples(*[st.integers(0, 500)] * 2, st.integers(0, 200), st.integers(0, 40))))
def test_every_line_comes_once(layout):
    assert sorted(order_of(layout)) == list(range(len(layout)))


def test_rows_and_hocr_follow_the_columns(identifier, fonts):
    texts = [
        "The ferry leaves the harbor\nat seven and returns before\ndark on every other day",
        "Tickets are sold at the kiosk\nbeside the old stone tower\nnear the end of the pier",
    ]
    page = Image.new("RGB", (700, 130), "white")
    for left, text in zip((20, 370), texts, strict=True):
        font = ImageFont.truetype(fonts["Caladea-Regular"], 24)
        ImageDraw.Draw(page).text((left, 20), text, "black", font)
    result = identifier.identify(page)
    firsts = ["ferry", "seven", "every", "sold", "stone", "near"]
    runs = [run for font in result.fonts for run in font.lines]
    assert [next(run.row for run in runs if word in run.text) for word in firsts] == [*range(6)]
    hocr = "".join(as_hocr([result.to_dict() | {"path": "page.png"}]))
    assert sorted(firsts, key=lambda word: hocr.index(f">{word}<")) == firsts
