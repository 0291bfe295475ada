"""PDFs that are written by hand, to have what a typesetter's rarely do."""

import csv
import io
import json
from itertools import chain

import numpy as np
import pypdf
import pytest
from PIL import Image
from pyarrow import parquet

import deepfont
from deepfont.io.documents import open_document
from deepfont.io.pages import ink_box
from deepfont.io.pdf.document import opened_page
from deepfont.io.pdf.spans import read_spans

WORDS = "BT /F 18 Tf 20 40 Td (Quiet harbor lights) Tj ET"
SQUARES = "BT /T3 18 Tf 250 10 Td (aa) Tj ET"
FORM = "/Subtype/Form/BBox[0 0 300 100]/Resources 4 0 R"
BOX = "/Rect[0 0 300 100]/F 4"
FIELD = f"/Subtype/Widget/FT/Tx/T(name)/V(Quiet harbor lights)/DA(/F 18 Tf 0 g){BOX}"


def stream(content, keys=""):
    return f"<<{keys}/Length {len(content)}>>stream\n{content}\nendstream"


def make_pdf(content=WORDS, font="ArialMT", page="", annotation=None, form=WORDS, keys=""):
    """One page, which inherits its size. /F is not embedded, and /T3 is a Type 3 font.

    The layer /Off is hidden, and /On is not. `keys` are added to the form /Inner.
    """
    catalog = "/AcroForm<</Fields[9 0 R]/DR 4 0 R>>" if "Widget" in (annotation or "") else ""
    catalog += "/OCProperties<</OCGs[13 0 R 14 0 R]/D<</OFF[13 0 R]>>>>"
    page += "/Annots[9 0 R]" if annotation else ""
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{catalog}>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1/MediaBox[0 0 300 100]>>",
        f"<</Type/Page/Parent 2 0 R/Contents 5 0 R/Resources 4 0 R{page}>>",
        "<</Font<</F 6 0 R/T3 10 0 R>>/XObject<</Inner 7 0 R/Outer 8 0 R>>"
        "/Properties<</Off 13 0 R/On 14 0 R>>>>",
        stream(content),
        f"<</Type/Font/Subtype/TrueType/BaseFont/{font}/Encoding/WinAnsiEncoding>>",
        stream(form, FORM + keys),
        stream("/Inner Do", FORM),
        f"<</Type/Annot{annotation or ''}>>",
        "<</Type/Font/Subtype/Type3/FontBBox[0 0 1 1]/FontMatrix[1 0 0 1 0 0]/FirstChar 97"
        "/LastChar 97/Widths[1]/Encoding<</Differences[97/a]>>/CharProcs<</a 11 0 R>>>>",
        stream("1 0 0 0 1 1 d1 0 0 .8 .8 re f"),
        "2",
        *["<</Type/OCG/Name(Layer)>>"] * 2,
    ]
    body = "".join(f"{n} 0 obj\n{text}\nendobj\n" for n, text in enumerate(objects, 1))
    return f"%PDF-1.7\n{body}trailer<</Size 15/Root 1 0 R>>\n%%EOF\n".encode()


def drawn(data):
    with open_document(data) as document:
        return document.page(1)


@pytest.mark.parametrize(
    "parts",
    [
        {"content": WORDS + " " + SQUARES},
        {"content": f"q 7 Tr {WORDS} 0 0 300 100 re f Q {SQUARES}"},
        {"content": SQUARES, "annotation": f"/Subtype/Link{BOX}/AP<</N 7 0 R>>"},
        {"content": "/Outer Do " + SQUARES},
        {"content": SQUARES, "annotation": f"/Subtype/FreeText{BOX}/AP<</N 7 0 R>>"},
        {
            "content": "",
            "annotation": f"/Subtype/Stamp{BOX}/AP<</N 8 0 R>>",
            "form": f"{WORDS} {SQUARES}",
        },
        {"content": SQUARES, "annotation": f"{FIELD}/AP<</N 7 0 R>>"},
        {"content": SQUARES, "annotation": FIELD},
        {"content": f"/OC/On BDC {WORDS} EMC /OC/Off BDC {WORDS} EMC {SQUARES}"},
    ],
    ids=[
        *("page", "mask", "link", "nested forms", "comment", "mixed stamp", "field", "bare field"),
        "layer",
    ],
)
@pytest.mark.parametrize("page", ["", "/Rotate 90/CropBox[5 5 295 95]"])
def test_only_text_in_a_missing_font_is_left_out(parts, page):
    found, squares = drawn(make_pdf(**parts, page=page)), drawn(make_pdf(SQUARES, page=page))
    assert (squares.missing_text, squares.pixels.min()) == ((), 0)
    assert np.array_equal(found.pixels, squares.pixels)
    [(name, box, _)] = found.missing_text
    ink = Image.fromarray((found.whole != found.pixels).any(2)).getbbox()
    assert name == "ArialMT"
    assert box == pytest.approx(ink, abs=10)
    [words] = [span.words for span in found.spans if not span.setting.embedded]
    assert ink_box(chain(*words), found.pixels.shape) == pytest.approx(ink, abs=10)


@pytest.mark.parametrize(
    "parts",
    [
        {"content": "3 Tr " + WORDS},
        {"content": "BT /F 18 Tf 20 40 Td ( ) Tj ET"},
        {"content": "1 0 0 1 900 0 cm " + WORDS},
        {"content": WORDS + " 300 0 0 100 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI"},
        {"content": "", "annotation": "/Subtype/Stamp/Rect[0 0 300 100]/F 32/AP<</N 7 0 R>>"},
    ],
    ids=["invisible", "a space", "off the page", "under a scan", "only for print"],
)
def test_text_that_nobody_sees_has_no_missing_font(identifier, parts):
    result = identifier.identify(make_pdf(**parts))
    assert (result.missing_fonts, result.fonts) == ((), ())


@pytest.mark.parametrize(
    "parts",
    [
        {"content": f"/OC/Off BDC {WORDS} {SQUARES} EMC"},
        {"content": "/OC/On BDC /OC/Off BDC /Outer Do EMC EMC"},
        {"content": "/Outer Do", "keys": "/OC 13 0 R"},
    ],
    ids=["marked text", "a marked form", "a form's own layer"],
)
def test_a_hidden_layer_gives_no_text(parts):
    content = f"{parts['content']} BT /T3 18 Tf 20 40 Td (aaa) Tj ET"
    page = drawn(data := make_pdf(**parts | {"content": content}))
    with opened_page(io.BytesIO(data), 1) as opened:
        assert len(read_spans(opened, 1)) == 1
    assert (page.missing_text, page.with_substitutes) == ((), None)
    assert [(span.setting.embedded, len(span.words[0])) for span in page.spans] == [(True, 3)]


@pytest.mark.parametrize("page", ["", "/CropBox[0 0 200 80]"])
@pytest.mark.parametrize("content", ["300 0 0 100 0 0 cm {}", "100 0 0 100 0 0 cm /Outer Do"])
def test_a_scan_keeps_its_resolution_in_a_form_and_when_cropped(content, page):
    scan = f"BI /W 450 /H 150 /BPC 8 /CS /G ID {'x' * 450 * 150} EI"
    data = make_pdf(content.format(scan), page=page, form=f"3 0 0 1 0 0 cm {scan}")
    assert drawn(data).dpi == 108


@pytest.mark.parametrize(
    ("setting", "style"),
    [
        ("2 Tr 0.5 w", "Bold"),
        ("2 Tr 0.5 w 1 0 0 RG", "Regular"),
        ("1 0 0.25 1 0 0 cm", "Italic"),
        ("1 0 0.25 1 0 0 cm 2 Tr", "Bold Italic"),
    ],
)
def test_a_stroke_makes_text_bold_and_a_skew_makes_it_italic(identifier, setting, style):
    [font] = identifier.identify(make_pdf(f"{setting} {WORDS}")).fonts
    assert (font.missing_name, font.matches[0].style) == ("ArialMT", style)


def test_a_region_has_only_its_own_missing_fonts(identifier):
    assert identifier.identify(make_pdf(), box=(0, 0, 200, 200)).missing_fonts == ("ArialMT",)
    assert identifier.identify(make_pdf(), box=(700, 0, 800, 200)).missing_fonts == ()
    assert identifier.identify(make_pdf(), boxes=[(0, 0, 200, 200)]).missing_fonts == ("ArialMT",)


def test_every_report_names_a_missing_font(run, tmp_path):
    (path := tmp_path / "a.pdf").write_bytes(make_pdf())
    record = json.loads(run("identify", path, "--jsonl").stdout)
    assert (
        [font["missing_name"] for font in record["fonts"]] == record["missing_fonts"] == ["ArialMT"]
    )
    [row] = csv.DictReader(io.StringIO(run("identify", path, "--csv").stdout))
    assert (row["missing_fonts"], row["family"]) == ("ArialMT", "Arial")
    assert row["missing_name"] == "ArialMT"
    assert "x_missingfonts &quot;ArialMT&quot;" in run("identify", path, "--hocr").stdout
    run("identify", path, "-o", tmp_path / "a.parquet")
    assert parquet.read_table(tmp_path / "a.parquet")["missing_fonts"].to_pylist() == [["ArialMT"]]
    report = run("identify", path, "--plot", tmp_path / "plot.png").stdout
    assert "not embedded, so not matched: ArialMT" in report
    assert "lookalikes" not in report
    whole = drawn(make_pdf()).whole
    plotted = np.asarray(Image.open(tmp_path / "plot.png"))[-200:]
    assert (plotted[whole[-200:].max(2) == 0] == 0).mean() > 0.9


@pytest.fixture(scope="module")
def brand(font_folder, tmp_path_factory):
    deepfont.index(font_folder("Roboto-Regular"), path := tmp_path_factory.mktemp("brand") / "b")
    return path


@pytest.mark.parametrize(
    ("font", "status", "exit_code"),
    [
        ("Roboto,Bold", "on-brand", 0),
        ("RobotoSlab-Bold", "off-brand", 3),
        ("CIDFont+F1", "off-brand", 3),
        ("Wingdings-Regular", "unsure", 4),
    ],
)
def test_check_judges_a_missing_font_by_its_name(run, brand, tmp_path, font, status, exit_code):
    (path := tmp_path / "a.pdf").write_bytes(make_pdf(font=font))
    result = run("check", path, "--catalog", brand, "--plot", tmp_path / "plot.png")
    assert result.exit_code == exit_code
    assert (f"{font} (not embedded)" in result.stdout) == (status != "on-brand")
    record = json.loads(run("check", path, "--catalog", brand, "--jsonl").stdout)
    assert record["missing_font_statuses"] == {font: status}
    assert [entry["status"] for entry in record["fonts"]] == [status]


@pytest.mark.parametrize(
    ("page", "turn", "angle", "points"),
    [
        ("", "", 0, 18),
        ("/Rotate 90", "", -90, 18),
        ("/UserUnit 2", "0.5 0 0 0.5 0 0 cm", 0, 18),
        ("", "0.47 0.171 -0.171 0.47 60 0 cm", 20, 9),
    ],
)
def test_text_in_a_missing_font_has_the_runs_that_the_file_states(
    identifier, page, turn, angle, points
):
    data = make_pdf(f"{turn} 1 0 0 rg {WORDS}", "Caladea-BoldItalic", page)
    [font] = identifier.identify(data).fonts
    [match], [run] = font.matches, font.lines
    assert (font.verdict, font.embedded_name) == ("closest", None)
    assert (match.family, match.weight, match.italic, bool(match.url)) == (
        "Caladea",
        700,
        True,
        True,
    )
    assert (run.text, run.color, run.size_pt) == ("Quiet harbor lights", "#ff0000", points)
    assert (run.angle, len(run.words), len(run.polygon)) == (angle, 3, 4)
    ink = Image.fromarray(drawn(data).whole.min(2) < 128).getbbox()
    assert run.box == pytest.approx(ink, abs=10)


def test_runs_in_a_missing_font_have_the_rows_of_the_callers_boxes(identifier):
    [run] = identifier.identify(make_pdf()).fonts[0].lines
    boxes = [run.words[2].box, (0, 0, 9, 9), run.words[0].box]
    runs = identifier.identify(make_pdf(), boxes=boxes).fonts[0].lines
    assert [(run.row, run.text) for run in runs] == [(0, "lights"), (2, "Quiet")]


@pytest.mark.parametrize("unit", [2, 0.5, 12.5])
def test_a_user_unit_scales_the_page(unit):
    size = f"/UserUnit {unit}/MediaBox[0 0 {300 / unit} {100 / unit}]"
    data = make_pdf(f"{1 / unit} 0 0 {1 / unit} 0 0 cm {SQUARES}", page=size)
    locked = pypdf.PdfWriter(io.BytesIO(data.replace(b"%%EOF", b"startxref\n0\n%%EOF")))
    locked.encrypt("", "owner")
    plain = drawn(make_pdf(SQUARES))
    for page in drawn(data), drawn(locked.write(io.BytesIO())[1].getvalue()):
        assert (page.dpi, page.pixels.shape) == (plain.dpi, plain.pixels.shape)
        assert abs(page.pixels.astype(int) - plain.pixels).mean() < 0.2


def test_a_user_unit_may_be_an_object_of_its_own():
    data = make_pdf(page="/UserUnit 12 0 R")
    assert drawn(data).pixels.shape == drawn(make_pdf(page="/UserUnit 2")).pixels.shape
    assert len(drawn(data).pixels) == 2 * len(drawn(make_pdf()).pixels)


def test_a_user_unit_counts_toward_the_size_limit():
    with pytest.raises(deepfont.ImageError, match="too large"):
        drawn(make_pdf(page="/UserUnit 75000"))


@pytest.mark.parametrize("before", [b"\xef\xbb\xbf\n", b"GPL Ghostscript 10.0\n", b"\0" * 1024])
def test_bytes_may_come_before_the_header(before):
    assert np.array_equal(drawn(before + make_pdf()).whole, drawn(make_pdf()).whole)


def test_a_picture_that_mentions_the_header_is_a_picture(draw):
    draw().save(file := io.BytesIO(), "JPEG", comment="%PDF-1.7")
    assert drawn(file.getvalue()).pixels.shape[1] == draw().width
