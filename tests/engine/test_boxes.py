"""A caller's word boxes are read in their lines."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont

from deepfont.engine.layout.chains import chain_boxes
from deepfont.io.frames import Frame, bounds

LINES = [
    "The old ferry crossed as a storm was near - on Monday",
    "with more than three hundred *guests* and a brass band",
    "so we saw no one I knew until the sun had gone down",
]
WORDS = " ".join(LINES).split()


@pytest.fixture(scope="module")
def words(typeset):
    def run(word):
        return "Caladea-Bold" if "*" in word else "Caladea-Regular", word.strip("*")

    return typeset(*[(30, *map(run, line.split())) for line in LINES])


def by_box(result):
    runs = [(run.row, font.matches[0], run) for font in result.fonts for run in font.lines]
    assert len({row for row, *_ in runs}) == len(runs)
    return {row: (match, run) for row, match, run in runs}


def test_every_word_gets_the_face_and_size_of_its_line(identifier, words):
    page, boxes = words
    order = random.Random(0).sample(range(len(boxes)), len(boxes))
    found = by_box(identifier.identify(page, boxes=[boxes[n] for n in order]))
    assert len(found) == len(WORDS)
    for row, (match, run) in found.items():
        word = WORDS[order[row]]
        assert (match.family, match.style) == ("Caladea", "Bold" if "*" in word else "Regular")
        assert run.size_px == pytest.approx(30, rel=0.08)
        assert run.box[::2] == pytest.approx(boxes[order[row]][::2], abs=4)
        assert run.place == 0
        assert len(word) < 4 or run.text == word.strip("*")


@pytest.mark.parametrize("angle", [4, 90, 180, -90])
def test_the_words_of_a_turned_page_are_read_in_their_lines(identifier, words, angle):
    page, boxes = words
    turned = page.rotate(angle, Image.Resampling.BICUBIC, True, fillcolor="white")
    frame = Frame.centered((turned.width / 2, turned.height / 2), *page.size, angle)
    boxes = [
        bounds([frame.point(x, y) for x in box[::2] for y in box[1::2]], turned.size[::-1])
        for box in boxes
    ]
    assert [len(chain.numbers) for chain in chain_boxes(boxes)] == [len(t.split()) for t in LINES]
    found = by_box(identifier.identify(turned, boxes=boxes))
    assert [run.size_px for _, run in found.values()] == pytest.approx([30] * len(WORDS), rel=0.1)
    assert found[WORDS.index("hundred")][1].text == "hundred"


def test_a_word_that_the_caller_divides_is_divided(identifier, words):
    page, boxes = words
    left, top, right, bottom = boxes[WORDS.index("hundred")]
    halves = [(left, top, left + 50, bottom), (left + 50, top, right, bottom)]
    found = by_box(identifier.identify(page, boxes=halves))
    assert [found[row][1].text for row in (0, 1)] == ["hun", "dred"]


def test_a_box_given_twice_or_within_another_gets_its_own_run(identifier, words):
    page, boxes = words
    line = (*boxes[0][:2], boxes[3][2], boxes[2][3])
    found = by_box(identifier.identify(page, boxes=[boxes[2], line, boxes[2]]))
    assert [found[n][1].text for n in range(3)] == ["ferry", "The old ferry crossed", "ferry"]


def test_a_word_on_a_button_is_not_lost_in_its_line(identifier, fonts):
    page, font = Image.new("RGB", (520, 90), "white"), ImageFont.truetype(fonts["Roboto-Bold"], 28)
    draw, boxes = ImageDraw.Draw(page), []
    draw.rectangle((262, 20, 440, 70), "#003049")
    for left, text, ink in (
        (20, "Tickets", "black"),
        (125, "available", "black"),
        (275, "Reserve", "white"),
    ):
        draw.text((left, 55), text, ink, font, "ls")
        boxes.append(draw.textbbox((left, 55), text, font, "ls"))
    found = by_box(identifier.identify(page, boxes=boxes))
    assert [found[n][1].color for n in range(3)] == ["#000000", "#000000", "#ffffff"]
    assert {match.family for match, _ in found.values()} == {"Roboto"}


def test_a_lone_digit_is_read_with_the_text_beside_it(identifier, typeset):
    runs = [("Caladea-Regular", text) for text in ("2", "    ", "Statutory duties", "    ", "7")]
    page, boxes = typeset((30, *runs))
    found = by_box(identifier.identify(page, boxes=boxes[::2]))
    assert [found[row][0].family for row in range(3)] == ["Caladea"] * 3


def test_columns_and_other_sizes_are_not_chained():
    boxes = [(0, 0, 60, 14), (66, 4, 90, 14), (130, 0, 190, 14), (196, -20, 300, 14), None]
    assert [chain.numbers for chain in chain_boxes(boxes)] == [[0, 1], [2], [3]]


@given(st.lists(st.tuples(*[st.integers(0, 150)] * 2, *[st.integers(1, 70)] * 2)))
def test_every_box_is_in_one_chain(places):
    chains = chain_boxes([(x, y, x + width, y + height) for x, y, width, height in places])
    assert sorted(n for chain in chains for n in chain.numbers) == list(range(len(places)))
