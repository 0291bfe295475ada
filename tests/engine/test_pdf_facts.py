"""What a PDF says about its fonts, on the results."""

import io
from dataclasses import replace

import pypdf
import pytest
from pypdf.generic import NameObject

from deepfont.engine.pdf_facts.applying import with_pdf_facts
from deepfont.io.documents import open_document
from deepfont.io.frames import bounds

BODY = 20, 100, "Caladea-Regular", "The old ferry crossed the sound"
MORE = 20, 60, "Roboto-Bold", "Grumpy wizards make a toxic brew"


def renamed(data, old, new, *, embedded=True):
    pdf = pypdf.PdfWriter(io.BytesIO(data))
    for font in (font.get_object() for font in pdf.pages[0]["/Resources"]["/Font"].values()):
        if old in font["/BaseFont"]:
            inner = font["/DescendantFonts"][0].get_object()
            font[NameObject("/BaseFont")] = inner[NameObject("/BaseFont")] = NameObject(f"/{new}")
            if not embedded:
                del inner["/FontDescriptor"]["/FontFile2"]
    return pdf.write(io.BytesIO())[1].getvalue()


def facts(data, fonts):
    with open_document(data) as document:
        return with_pdf_facts(fonts, document.page(1), [], rows_are_boxes=False)


@pytest.mark.parametrize(("name", "shown"), [("ABCDEF+Acme-Bd", "Acme-Bd"), ("CIDFont+F1", None)])
def test_each_font_has_the_pdfs_name_whatever_it_looks_like(identifier, make_figure, name, shown):
    fonts = identifier.identify(renamed(make_figure(BODY, MORE), "Roboto", name)).fonts
    names = {font.matches[0].family: font.embedded_name for font in fonts}
    assert names == {"Caladea": "Caladea-Regular", "Roboto": shown}


@pytest.mark.parametrize("clear", [False, True])
def test_text_under_a_picture_names_a_font_only_if_it_shows(identifier, make_figure, draw, clear):
    picture = draw("Roboto-Regular", size=60).resize((600, 200)).convert("RGBA")
    picture.putalpha(0 if clear else 255)
    data = make_figure(
        (20, 55, "Caladea-Regular", "Quiet harbor lights", {"size": 46}), picture=picture
    )
    names = {font.embedded_name for font in identifier.identify(data).fonts}
    assert names == {"Caladea-Regular" if clear else None}


@pytest.mark.parametrize("angle", [0, 90])
def test_a_run_is_parted_where_the_pdfs_font_changes(identifier, make_figure, angle):
    turn = {"rotation": angle, "rotation_mode": "anchor"}
    first = 30, 10, "Caladea-Regular", "Quiet harbor", turn
    second = (*((30, 92) if angle else (112, 10)), "Caladea-Regular", "lights", turn)
    other = make_figure(first, (*second[:2], "Caladea-Bold", "lights", turn))
    with open_document(make_figure(first, second)) as drawn, open_document(other) as named:
        page = drawn.page(1)._replace(spans=named.page(1).spans)  # Only the names differ.
    parts = facts(
        other, identifier.engine.fonts_in_region(page, (0, 0, *page.pixels.shape[1::-1]), 1)
    )
    runs = [(part.embedded_name, run.place, len(run.words)) for part in parts for run in part.lines]
    assert runs == [("Caladea-Regular", 0, 2), ("Caladea-Bold", 1, 1)]
    for [run] in (part.lines for part in parts):
        assert bounds(run.polygon, (9999, 9999)) == pytest.approx(run.box, abs=3)


def test_embedded_text_that_is_filled_and_stroked_is_bold(identifier, make_figure):
    pdf = pypdf.PdfWriter(io.BytesIO(make_figure(BODY, (20, 60, "Caladea-Regular", MORE[3]))))
    content = pdf.pages[0].get_contents()
    before, _, after = content.get_data().rpartition(b"BT")
    content.set_data(before + b"0 G 0 g 0.2 w BT 2 Tr" + after)
    pdf.pages[0].replace_contents(content)
    fonts = identifier.identify(pdf.write(io.BytesIO())[1].getvalue()).fonts
    found = {(f.lines[0].row, f.embedded_name, f.matches[0].weight) for f in fonts}
    assert found == {(0, "Caladea-Regular", 400), (1, "Caladea-Regular", 700)}


def test_fonts_with_one_name_and_one_best_face_are_joined(identifier, make_figure):
    data = make_figure(BODY, (20, 60, "Caladea-Regular", MORE[3]))
    [font] = identifier.identify(data).fonts
    halves = [replace(font, lines=(run,), embedded_name=None) for run in font.lines]
    assert facts(data, halves) == [font]


def test_runs_in_a_missing_font_take_their_places_among_the_others(identifier, make_figure):
    texts = (20, 125, "Roboto-Bold", "Above"), BODY, (210, 100, "Roboto-Bold", "again")
    data = renamed(make_figure(*texts), "Roboto", "Arial-BoldMT", embedded=False)
    fonts = identifier.identify(data).fonts
    runs = sorted((run.row, run.place, f.missing_name or "") for f in fonts for run in f.lines)
    assert runs == [(0, 0, "Arial-BoldMT"), (1, 0, ""), (1, 1, "Arial-BoldMT")]
