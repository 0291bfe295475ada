"""How each report shows commercial fonts, a PDF's names, lines through text and polygons."""

import csv
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageColor, ImageDraw
from pyarrow import parquet

from deepfont.io import documents
from deepfont.report import labels
from deepfont.report.hocr import as_hocr
from deepfont.report.outputs import write_output
from deepfont.report.plot import COLORS, draw_plot, font_marks
from deepfont.report.records import as_csv
from deepfont.report.terminal import print_similar, print_tables
from deepfont.results import Alternative, Font, Line, Match, Result, Similar, Word

FREE = "Montserrat", "Work Sans"
ACME = Match("Acme Grotesk", "Regular", 400, False, 0.95, (), (), "proprietary", None, FREE)
BOX = 100, 100, 500, 300
LINE = Line(BOX, 0, 12, "#000000", "latin", text="Sale", words=(Word(BOX, "Sale"),))
ARABIC = replace(LINE, script="arabic", text="", words=())


def page(*lines, match=ACME, verdict="confident", embedded_name=None):
    font = Font(verdict, (match,), lines or (LINE,), embedded_name)
    return Result("a.pdf", width=700, height=400, fonts=(font,))


def row(result):
    return next(csv.DictReader(as_csv([result.to_dict()])))


def words(result):
    root = ElementTree.fromstring("".join(as_hocr([result.to_dict()])).encode())
    return root.findall(".//*[@class='ocrx_word']")


def tags(word):
    return [inner.tag.partition("}")[2] for inner in word.iterfind(".//*")]


def test_a_commercial_match_shows_its_free_alternatives(capsys):
    print_tables([page()])
    print_similar([Similar("Acme Grotesk", None, None, None, 1, (), (), "proprietary", None, FREE)])
    line = "Free alternatives to Acme Grotesk: Montserrat, Work Sans"
    assert capsys.readouterr().out.splitlines().count(line) == 2
    assert (row(page())["license"], row(page())["free_alternatives"]) == (
        "proprietary",
        "|".join(FREE),
    )
    assert 'x_freealternatives "Montserrat" "Work Sans"' in words(page())[0].get("title")
    assert font_marks(page())[0].caption.endswith("Montserrat, Work Sans")


@pytest.mark.parametrize(("line", "probability"), [(LINE, 0.95), (ARABIC, 0)])
def test_a_pdfs_own_name_leads_whatever_the_letters_suggest(line, probability, capsys):
    found = page(line, match=replace(ACME, probability=probability), embedded_name="Zed-BoldItalic")
    print_tables([found])
    table, caption, (word,) = capsys.readouterr().out, font_marks(found)[0].caption, words(found)
    assert table.startswith("a.pdf: Zed-BoldItalic,")
    assert caption.startswith("Zed-BoldItalic")
    assert row(found)["embedded_name"] == "Zed-BoldItalic"
    assert 'x_font "Zed-BoldItalic"' in word.get("title")
    assert tags(word) == ["strong", "em"]
    for report in (table, caption, word.get("title"), row(found)["family"]):
        assert ("Acme Grotesk" in report) == bool(probability)


@pytest.mark.parametrize(
    ("name", "verdict", "shown", "marks"),
    [
        ("CIDFont+F1", "closest", "Acme Grotesk Bold", ["strong"]),
        ("CMBX10", "confident", "CMBX10", ["strong"]),
        ("Zed-Regular", "closest", "Zed-Regular", []),
    ],
)
def test_hocr_takes_from_the_letters_what_a_name_does_not_say(name, verdict, shown, marks):
    bold = replace(ACME, style="Bold", weight=700)
    (word,) = words(page(match=bold, verdict=verdict, embedded_name=name))
    assert (re.search('x_font "(.*?)"', word.get("title"))[1], tags(word)) == (shown, marks)


def test_lines_under_and_through_text_are_reported_in_the_order_of_reading(capsys):
    found = page(replace(LINE, row=1, strikethrough=True), replace(LINE, underline=True))
    assert list(map(tags, words(found))) == [["u"], ["s"]]
    assert (row(found)["underline"], row(found)["strikethrough"]) == ("True", "False")
    print_tables([found])
    assert re.search('Underlined: +"Sale" at .*\nStruck through: "Sale"', capsys.readouterr().out)


def test_small_capitals_and_vertical_text_are_reported(capsys):
    found = page(replace(LINE, small_caps=True, vertical=True))
    assert (row(found)["small_caps"], row(found)["vertical"]) == ("True", "True")
    assert words(found)[0].get("style") == "font-variant: small-caps"
    assert "writing-mode: vertical-rl" in "".join(as_hocr([found.to_dict()]))
    print_tables([found])
    assert re.search('Small capitals: "Sale" at .*\nVertical: +"Sale"', capsys.readouterr().out)


@pytest.mark.parametrize(
    ("verdict", "label"), [("confident", "Free alternatives to Acme Grotesk:"), ("closest", "use:")]
)
def test_the_faces_to_use_instead_are_reported(verdict, label, capsys):
    (font,) = (found := page(verdict=verdict)).fonts
    faces = tuple(Alternative(family, "Bold", 700, False) for family in ("Lato", "Inter"))
    found = replace(found, fonts=(replace(font, alternatives=faces),))
    assert row(found)["alternatives"] == "Lato Bold|Inter Bold"
    assert 'x_freealternatives "Lato Bold" "Inter Bold"' in words(found)[0].get("title")
    print_tables([found])
    assert re.search(f"{label} +Lato Bold, Inter Bold", capsys.readouterr().out)


@pytest.mark.parametrize(
    ("verdict", "probabilities", "shown"),
    [("confident", (0.99, 0.002, 0.0004), 2), ("closest", (0.0004, 0.0002, 0.000001), 2)],
)
def test_a_table_has_no_match_of_zero_percent(verdict, probabilities, shown, capsys):
    matches = tuple(replace(ACME, family="Zed", probability=p) for p in probabilities)
    print_tables([Result("a", fonts=(Font(verdict, matches, (LINE,)),))])
    table = capsys.readouterr().out
    assert (table.count("%"), " 0.0%" in table) == (shown, False)


def test_hocr_properties_have_names_that_its_grammar_allows():
    found = replace(page(embedded_name="Zed-Bold"), missing_fonts=("Arial",))
    names = set(re.findall(r"; (x_\S+) ", "".join(as_hocr([found.to_dict()]))))
    assert {"x_missingfonts", "x_matchedfont", "x_freealternatives"} <= names
    assert all(re.fullmatch("x_[a-z0-9]+", name) for name in names)


def test_the_released_csv_columns_come_first():
    assert ",".join(row(page())).startswith(
        "path,page,error,font,verdict,family,style,weight,italic,probability,row,left,top,right,"
        "bottom,angle,size_px,size_pt,color,script,text,embedded_fonts,missing_fonts,"
    )


def test_parquet_holds_every_field(tmp_path):
    line = replace(LINE, underline=True, small_caps=True, polygon=((1, 2), (9, 2), (5, 7)))
    found = page(line, ARABIC, embedded_name="宋体")
    font = replace(found.fonts[0], alternatives=(Alternative("Lato", "Bold", 700, False),))
    found = replace(found, fonts=(font,))
    write_output([found.to_dict()], "parquet", tmp_path / "a.parquet")
    assert Result.from_dict(parquet.read_table(tmp_path / "a.parquet").to_pylist()[0]) == found


@pytest.mark.parametrize(
    ("polygon", "drawn", "blank"),
    [
        ((), (300, 300), (300, 200)),
        (((100, 100), (300, 100), (300, 100), (100, 300)), (200, 200), (500, 300)),
        (
            ((100, 200), (300, 100), (500, 200), (500, 300), (300, 200), (100, 300)),
            (400, 250),
            (300, 300),
        ),
    ],
)
def test_a_plot_follows_a_polygon_of_any_number_of_points(polygon, drawn, blank):
    marks = font_marks(page(replace(LINE, polygon=polygon)))
    plot = np.asarray(draw_plot(np.zeros((400, 700, 3), np.uint8), marks))[-400:]
    marked = (plot == ImageColor.getrgb(COLORS[0])).all(2)
    near = [marked[y - 5 : y + 5, x - 5 : x + 5].any() for x, y in (drawn, blank)]
    assert near == [True, False]


def test_a_label_draws_what_some_font_has_and_spells_out_the_rest(fonts, monkeypatch, tmp_path):
    (torn := tmp_path / "torn.ttf").write_text("no font")
    monkeypatch.setattr(labels, "_system_fonts", lambda: [torn, fonts["Roboto-Regular"]])
    monkeypatch.setattr(labels, "_system_font", labels._system_font.__wrapped__)
    label = labels.Label("A Шрифт 宋\n", 20)
    pieces = [(text, font.getname()[0] == "Roboto") for text, font in label.pieces]
    assert pieces == [("A ", False), ("Шрифт", True), (r" \u5b8b\n", False)]
    label.draw(ImageDraw.Draw(image := Image.new("L", (400, 40))), 0, 30, "white")
    assert image.getbbox()[2] == pytest.approx(label.width, abs=4)


def test_a_page_is_decoded_once_for_its_plot(run, draw, tmp_path, monkeypatch):
    draw().save(tmp_path / "a.png")
    decoded, decode = [], documents._image_page
    monkeypatch.setattr(documents, "_image_page", lambda i: decoded.append(i) or decode(i))
    run("identify", tmp_path / "a.png", "--plot", tmp_path / "plot.png")
    assert (len(decoded), (tmp_path / "plot.png").exists()) == (1, True)


def test_a_plot_that_cannot_be_saved_is_not_blamed_on_the_input(run, draw, tmp_path):
    draw().save(tmp_path / "a.png")
    result = run("identify", tmp_path / "a.png", "--plot", tmp_path / "a.png/plots/b.png")
    assert (result.exit_code, "plots" in result.stderr) == (1, True)
