"""Logos and posters: huge and stacked words, symbols, colors, and pictures without text."""

from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont, ImageOps

from deepfont.training.samples.scenery import Scenery

HEAVY = "Caladea-Bold"


def runs(result):
    return sorted(
        (run for font in result.fonts for run in font.lines), key=lambda run: (run.row, run.place)
    )


@pytest.fixture(scope="module")
def poster(fonts):
    """Draw texts, each an x, a baseline, the words, a size, a color and perhaps a font."""

    def poster(size, *texts, ground="white"):
        page = ground if isinstance(ground, Image.Image) else Image.new("RGB", size, ground)
        for x, y, text, em, color, *name in texts:
            font = ImageFont.truetype(fonts[[*name, HEAVY][0]], em)
            ImageDraw.Draw(page).text((x, y), text, color, font, "ls")
        return page

    return poster


def test_a_word_that_fills_the_picture_is_found_with_the_small_print(identifier, poster):
    small = "Roboto-Regular"
    page = poster(
        (1000, 480),
        (20, 40, "Sorry, this room is", 30, "black", small),
        (20, 370, "HELD", 400, "#d00000"),
        (20, 440, "All seats are taken today", 30, "black", small),
    )
    result = identifier.identify(page)
    assert [run.text for run in runs(result)] == [
        "Sorry, this room is",
        "HELD",
        "All seats are taken today",
    ]
    assert result.fonts[0].matches[0].family == "Caladea"


def test_tightly_stacked_words_are_lines_of_their_own(identifier, poster):
    words = ["GRAND", "HARBOR", "MARKET"]
    page = poster(
        (620, 360),
        *[(30, 120 + 92 * n, word, 120, "white") for n, word in enumerate(words)],
        ground="#c2185b",
    )
    assert [run.text for run in runs(identifier.identify(page))] == words


def test_a_symbol_beside_a_word_is_no_letter(identifier, poster):
    symbol = 20, 125, "\uf13d", 100, "#023047", "FontAwesome5-Free-Solid"
    (run,) = runs(
        identifier.identify(poster((560, 170), symbol, (160, 120, "Harbor", 100, "#023047")))
    )
    assert (run.text, run.color, run.box[0] > 145) == ("Harbor", "#023047", True)


def test_a_tagline_under_a_wordmark_is_kept_beside_a_symbol(identifier, poster):
    name, tagline = (150, 90, "harborlight", 64, "#023047"), (150, 128, "GARDEN TOOLS", 16, "black")
    page = poster((560, 170), name, tagline)
    ImageDraw.Draw(page).ellipse((30, 38, 125, 133), outline="#e85d04", width=16)
    assert [run.text for run in runs(identifier.identify(page))] == ["harborlight", "GARDEN TOOLS"]


def test_a_color_may_change_within_a_word(identifier, poster, fonts):
    middle = 30 + ImageFont.truetype(fonts[HEAVY], 90).getlength("North")
    page = poster(
        (560, 150),
        (30, 105, "North", 90, "#e02020"),
        (middle, 105, "wind", 90, "white"),
        ground="black",
    )
    (font,) = identifier.identify(page).fonts
    assert [(run.text, run.color) for run in font.lines] == [
        ("North", "#e02020"),
        ("wind", "#ffffff"),
    ]


def test_a_white_headline_is_found_on_a_busy_ground(identifier, poster):
    ground = Image.fromarray(Scenery().photo((300, 700), Random(1))).point(
        lambda level: 0.75 * level
    )
    (font,) = identifier.identify(
        poster(None, (60, 170, "Grand Opening", 84, "white"), ground=ground)
    ).fonts
    assert (font.matches[0].family, font.lines[0].text) == ("Caladea", "Grand Opening")


def test_mirrored_text_is_named_and_is_never_confident(identifier, draw):
    (font,) = identifier.identify(ImageOps.mirror(draw(HEAVY, size=60))).fonts
    assert (font.matches[0].family, font.verdict != "confident") == ("Caladea", True)


@pytest.mark.parametrize("kind", ["bar", "plot", "scatter"])
def test_a_chart_has_no_fonts(identifier, kind):
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    canvas = FigureCanvasAgg(figure := Figure((6, 3.5), dpi=100))
    axes = figure.add_subplot(xticks=[], yticks=[])
    getattr(axes, kind)(range(24), np.random.default_rng(0).random(24) + 0.2)
    canvas.draw()
    assert identifier.identify(np.asarray(canvas.buffer_rgba())).fonts == ()


def test_lone_digits_in_a_grid_are_read(identifier, poster):
    cells = {
        (0, 0): "7",
        (0, 2): "3",
        (1, 1): "9",
        (1, 3): "4",
        (2, 0): "5",
        (2, 1): "2",
        (3, 3): "8",
    }
    page = poster(
        (300, 300),
        *[(52 + 60 * x, 72 + 60 * y, digit, 34, "black") for (y, x), digit in cells.items()],
    )
    for edge in range(30, 271, 60):
        ImageDraw.Draw(page).line([(edge, 30), (edge, 270)], "black")
        ImageDraw.Draw(page).line([(30, edge), (270, edge)], "black")
    (font,) = identifier.identify(page).fonts
    assert sorted(word.text for run in font.lines for word in run.words) == sorted(cells.values())


def test_a_column_of_cjk_is_vertical(identifier, poster):
    text = "古い船が静かな港を渡ります"
    page = poster(
        (160, 600), *[(60, 60 + 40 * n, c, 40, "black", "ipaexg") for n, c in enumerate(text)]
    )
    (font,) = identifier.identify(page).fonts
    (run,) = font.lines
    assert (font.matches[0].family, run.vertical, run.script) == ("IPAGothic", True, "cjk")
    assert run.size_px == pytest.approx(40, rel=0.1)


TEXTS = [
    "Quiet harbor",
    "A",
    "42%",
    "паром METPO",
    "古い船 Wi-Fi 5",
    "ﺔﻴﺑﺮﻌﻟﺍ",
    "....",
    "Το πλοίο ok",
]
PIECES = st.tuples(
    st.sampled_from(TEXTS),
    st.integers(6, 110),
    st.integers(-60, 280),
    st.integers(-40, 200),
    st.sampled_from([0, 0, 0, 7, -35, 90, 180]),
    st.sampled_from(["black", "#d00000", "#eeeeee"]),
)


@settings(max_examples=40)
@given(st.lists(PIECES, min_size=1, max_size=5))
def test_any_composed_page_gives_a_sound_result(identifier, draw, pieces):
    page = Image.new("RGB", (360, 260), "white")
    for text, size, x, y, angle, color in pieces:
        ink = draw(
            "ipaexg" if "船" in text else "DejaVuSans", text, size, mode="L", ink=255, ground=0
        )
        page.paste(color, (x, y), ink.rotate(angle, Image.Resampling.BICUBIC, True))
    found = runs(result := identifier.identify(page))
    assert len({(run.row, run.place) for run in found}) == len(found)
    assert all(
        font.lines and sum(m.probability for m in font.matches) <= 1.001 for font in result.fonts
    )
    for run in found:
        left, top, right, bottom = run.box
        assert (0 <= left < right <= 360, 0 <= top < bottom <= 260, run.size_px > 0) == (True,) * 3
