"""What is read word by word: emphasis, size, color and drawn lines."""

import pytest
from PIL import Image, ImageDraw, ImageFont

BODY = "Caladea-Regular"


@pytest.fixture(scope="module")
def written(fonts):
    """Draw words, each a text and its changes, over a plain line. Return the picture."""

    def written(*words, size=24):
        page = Image.new("RGB", (900, 170), "white")
        draw, x = ImageDraw.Draw(page), 30
        for text, changes in words:
            style = {"font": BODY, "size": size, "color": "black", "rule": None} | changes
            font = ImageFont.truetype(fonts[style["font"]], style["size"])
            draw.text((x, 70), text, style["color"], font, "ls")
            if style["rule"]:
                y = 70 + round(style["rule"] * size)
                draw.line((x, y, x + font.getlength(text), y), style["color"], max(1, size // 16))
            x += font.getlength(text + " ")
        plain = ImageFont.truetype(fonts[BODY], size)
        draw.text((30, 130), "until the sun had gone behind the quiet hills", "black", plain, "ls")
        return page

    return written


def first_row(result):
    runs = [(run, font.matches[0]) for font in result.fonts for run in font.lines if not run.row]
    return sorted(runs, key=lambda pair: pair[0].place)


@pytest.mark.parametrize("size", [16, 32])
@pytest.mark.parametrize("style", ["Bold", "Italic"])
def test_one_word_in_another_style_is_a_run(identifier, written, size, style):
    words = ("The ferry was", {}), ("taken", {"font": f"Caladea-{style}"}), ("across the bay", {})
    runs = first_row(identifier.identify(written(*words, size=size)))
    assert [match.style for _, match in runs] == ["Regular", style, "Regular"]
    assert runs[1][0].text == "taken"


def test_words_in_another_color_are_a_run(identifier, written):
    words = ("Please read", {}), ("these terms", {"color": "#d00000"}), ("before signing", {})
    result = identifier.identify(written(*words))
    colors = [list(bytes.fromhex(run.color[1:])) for run, _ in first_row(result)]
    assert colors == [pytest.approx(c, abs=30) for c in ([0, 0, 0], [208, 0, 0], [0, 0, 0])]
    assert len(result.fonts) == 1


@pytest.mark.parametrize(("depth", "marks"), [(0.12, (True, False)), (-0.27, (False, True))])
def test_a_line_under_or_through_words_leaves_their_font(identifier, written, depth, marks):
    words = ("Now only", {}), ("twenty pounds", {"rule": depth}), ("for members", {})
    result = identifier.identify(written(*words))
    found = [(run.underline, run.strikethrough) for run, _ in first_row(result)]
    assert found == [(False, False), marks, (False, False)]
    assert [font.matches[0].family for font in result.fonts] == ["Caladea"]


def test_a_tables_rule_is_no_underline(identifier, written):
    page = written(("Total amount due", {}))
    ImageDraw.Draw(page).line((0, 75, 900, 75), "black")
    assert not any(run.underline for run, _ in first_row(identifier.identify(page)))


def test_each_size_in_a_line_is_a_run(identifier, written):
    result = identifier.identify(written(("Large", {"size": 48}), ("and the small rest", {})))
    assert [run.size_px for run, _ in first_row(result)] == pytest.approx([48, 24], rel=0.1)


@pytest.mark.parametrize("text", ["summer ocean waves", "SUMMER OCEAN WAVES", "Summer holiday"])
def test_size_does_not_depend_on_ascenders(identifier, draw, text):
    (font,) = identifier.identify(draw("Roboto-Regular", text, 32)).fonts
    assert font.lines[0].size_px == pytest.approx(32, rel=0.1)


def test_bullets_are_no_letters_and_no_font(identifier, fonts):
    page, font = Image.new("RGB", (500, 220), "white"), ImageFont.truetype(fonts[BODY], 22)
    draw, items = ImageDraw.Draw(page), ["Fresh bread daily", "Local cheese", "Seasonal fruit"]
    for number, item in enumerate(items):
        y = 60 + 45 * number
        (draw.ellipse, draw.rectangle)[number % 2]((34, y - 11, 41, y - 4), "black")
        draw.text((54, y), item, "black", font, "ls")
    (found,) = identifier.identify(page).fonts
    assert [run.text for run in found.lines] == items


def test_small_capitals_have_the_em_of_their_type(identifier, fonts):
    page, x = Image.new("L", (700, 110), 255), 30
    for letter in "Winter Garden Journal":
        font = ImageFont.truetype(fonts[BODY], 35 if letter.islower() else 50)
        ImageDraw.Draw(page).text((x, 70), letter.upper(), 0, font, "ls")
        x += font.getlength(letter.upper())
    (font,) = identifier.identify(page).fonts
    (run,) = font.lines
    assert (font.matches[0].family, run.small_caps) == ("Caladea", True)
    assert run.size_px == pytest.approx(50, rel=0.1)


def test_selected_words_keep_their_font(identifier, written, fonts):
    page = written(("The library opens", {}), ("its reading room", {}), ("on Thursday", {}))
    font, draw = ImageFont.truetype(fonts[BODY], 24), ImageDraw.Draw(page)
    left = 30 + font.getlength("The library opens ")
    draw.rectangle((left - 1, 48, left + font.getlength("its reading room"), 77), "#0b6bd6")
    draw.text((left, 70), "its reading room", "white", font, "ls")
    result = identifier.identify(page)
    colors = [list(bytes.fromhex(run.color[1:])) for run, _ in first_row(result)]
    assert colors == [pytest.approx([level] * 3, abs=30) for level in (0, 255, 0)]
    assert [font.matches[0].family for font in result.fonts] == ["Caladea"]


def test_a_page_has_one_value_for_each_size_and_color(identifier, article):
    runs = [run for font in identifier.identify(article[0]).fonts for run in font.lines]
    assert (len({run.size_px for run in runs}), {run.color for run in runs}) == (2, {"#000000"})


def test_a_boxed_word_gets_the_whole_pictures_answer(identifier, article):
    whole = next(font for font in identifier.identify(article[0]).fonts if len(font.lines) > 2)
    word = whole.lines[0].words[2]
    (font,) = identifier.identify(article[0], box=word.box).fonts
    assert (font.verdict, font.matches) == (whole.verdict, whole.matches)
    assert [(run.text, run.size_px) for run in font.lines] == [("ferry", whole.lines[0].size_px)]
