"""OCR files as other tools write them, and as they get damaged."""

import io
import re
import tracemalloc
from xml.etree import ElementTree

import pypdf
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from deepfont import DataError, annotate
from deepfont.annotate import words
from deepfont.annotate.annotator import read_ocr
from deepfont.annotate.folders import Pair, annotate_pairs
from deepfont.annotate.styles import Style
from deepfont.batch.job import Job

HOCR = """<!DOCTYPE html><html><head><meta name="ocr-capabilities" content="ocr_page"/></head><body>
<div class="ocr_page" title="image &quot;a;bbox 1.png&quot;; bbox 0 0 400 80">
<span class="ocr_line"><span class="ocrx_word"
 title="x_font &quot;A;B&quot;; bbox 20 20 115 62; x_fsize 99"
 style="color:red; top:1px"><b>Quiet&nbsp;</b></span></span></div></body></html>"""
ALTO = """<?xml version="1.0" encoding="ISO-8859-1"?>
<a:alto xmlns:a="http://www.loc.gov/standards/alto/ns-v4#" SCHEMAVERSION="4.1">
<a:Description><a:MeasurementUnit>mm10</a:MeasurementUnit></a:Description>
<a:Styles><a:TextStyle ID="t" FONTSIZE="9" FONTSTYLE="smallcaps"/><a:ParagraphStyle ID="p"/>
</a:Styles><a:Layout><a:Page WIDTH="508" HEIGHT="101.6"><a:TextLine>
<a:String HPOS="25" VPOS="25" WIDTH="121" HEIGHT="54" STYLEREFS='t p' CONTENT="Quiét >"></a:String>
</a:TextLine></a:Page></a:Layout></a:alto>"""
TSV = """level\tpage_num\tleft\ttop\twidth\theight\ttext
1\t1\t0\t0\t400\t80\t
5\t1\t20\t20\t95\t42\t"Quiet
"""
STYLE = Style("Zoë's <A&B>", "Zoë's <A&B>", True, True, 9.5, "#0a0b0c", True, True, 0.9, "likely")


@pytest.fixture(scope="module")
def picture(draw):
    return draw().crop((0, 0, 400, 80))


def styled(text, style=STYLE):
    file = read_ocr(text if isinstance(text, bytes) else text.encode("latin-1"))
    return file.format.with_styles(file.data, {file.pages[0].words[0].place: style})


def test_an_engines_own_fonts_in_hocr_are_replaced():
    text = styled(HOCR).decode()
    assert "><strong><em><u><s>Quiet&nbsp;</s></u></em></strong></span>" in text
    word = ElementTree.fromstring(text.replace("&nbsp;", "")).find(".//span/span")
    facts = 'bbox 20 20 115 62; x_font "Zo%C3%AB\'s <A&B>"; x_fsize 10; x_verdict likely'
    assert (word.get("title"), word.get("style")) == (facts, "top:1px; color: #0a0b0c")


def test_hocr_without_words_gets_fonts_on_its_lines(identifier, picture):
    lines = re.sub(r'(?s)<span class="ocr_line">.*</span>', "LINE", HOCR).replace(
        "LINE", '<span class="ocr_line" title="bbox 20 20 360 64">Quiet harbor lights</span>'
    )
    assert b"Caladea Regular" in annotate(lines.encode(), picture, identifier=identifier)


@pytest.mark.parametrize("version", ["4.1", "4.2"])
def test_alto_keeps_to_its_version_and_its_own_styles(version):
    root = ElementTree.fromstring(styled(ALTO.replace("4.1", version)))
    word, (new, *old) = root.find(".//{*}String"), root.find("{*}Styles")
    assert (word.get("CONTENT"), word.get("STYLEREFS")) == ("Quiét >", f"{new.get('ID')} p")
    assert (new.get("FONTFAMILY"), new.get("FONTCOLOR"), len(old)) == (STYLE.family, "0A0B0C", 2)
    struck = "strikethrough " * (version == "4.2")
    assert new.get("FONTSTYLE") == f"bold italics underline {struck}smallcaps"
    tags = {tag.get("ID"): tag.get("LABEL") for tag in root.iterfind("{*}Tags/{*}OtherTag")}
    assert tags.get(word.get("TAGREFS")) == (None if struck else "strikethrough")
    assert root[-1].tag.endswith("Layout")


def encoded(picture, kind, **options):
    picture.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def table(size, box):
    """Return the TSV of a page that has the word "Quiet" in a box."""
    left, top, right, bottom = box
    word = f"{left}\t{top}\t{right - left}\t{bottom - top}"
    return TSV.replace("400\t80", "{}\t{}".format(*size)).replace("20\t20\t95\t42", word).encode()


def style_of(annotated):
    """Return the family and the points of a TSV's last word."""
    row = dict(zip(*(annotated.decode().splitlines()[n].split("\t") for n in (0, -1)), strict=True))
    return row["family"], float(row["size_pt"])


@pytest.mark.parametrize(
    ("unit", "points"),
    [("mm10", 14.4), ("", 14.4), ("inch1200", 3), ("pixel", 9.6)],
)
def test_altos_own_units_give_the_size_in_points(identifier, picture, unit, points):
    text = ALTO.replace("mm10", unit) if unit else re.sub("<a:Measure.*Unit>", "", ALTO)
    image = encoded(picture, "PNG", dpi=(300, 300))
    root = ElementTree.fromstring(annotate(text.encode("latin-1"), image, identifier=identifier))
    assert float(root.find(".//{*}TextStyle").get("FONTSIZE")) == pytest.approx(points, rel=0.07)


@pytest.mark.parametrize(
    ("old", "bold", "new"),
    [("italics", False, None), ("italics superscript", True, "bold superscript")],
)
def test_a_words_own_style_in_alto_agrees_with_its_new_one(old, bold, new):
    text = ALTO.replace("STYLEREFS='t p'", f'STYLE="{old}"')
    style = STYLE._replace(bold=bold, italic=False, underline=False, strikethrough=False)
    root = ElementTree.fromstring(styled(text, style))
    assert root.find(".//{*}String").get("STYLE") == new
    assert root.find(".//{*}TextStyle").get("FONTSTYLE") == new


def test_words_may_follow_their_page_as_doctr_writes_them():
    head, page = re.fullmatch("(?s)(.*<body>)(.*)</body></html>", HOCR).groups()
    beside = page.replace('80">', '80"/>').replace("</div>", "")
    pages = read_ocr(f"{head}{beside}{beside}</body></html>".encode()).pages
    assert [[word.text for word in page.words] for page in pages] == [["Quiet"], ["Quiet"]]


@pytest.mark.parametrize("orientation", range(2, 9))
def test_the_ocr_may_be_of_a_photo_as_it_is_stored(identifier, picture, orientation):
    (exif := Image.Exif())[0x0112] = {6: 8, 8: 6}.get(orientation, orientation)
    picture = ImageOps.expand(picture, (0, 0, 0, 80), "white")  # A flipped box now holds no text.
    box, shown = Image.new("L", picture.size), table(picture.size, (20, 20, 115, 62))
    box.paste(255, (20, 20, 115, 62))
    stored, box = (
        ImageOps.exif_transpose(Image.open(io.BytesIO(encoded(image, "PNG", exif=exif))))
        for image in (picture, box)
    )
    exif[0x0112] = orientation
    photo, ocr = encoded(stored, "PNG", exif=exif), table(stored.size, box.getbbox())
    upright = annotate(shown, picture, identifier=identifier)
    assert style_of(annotate(ocr, photo, identifier=identifier)) == style_of(upright)
    assert annotate(shown, photo, identifier=identifier) == upright


def test_the_ocr_may_be_of_a_fax_as_it_is_stored(identifier, picture):
    fax = encoded(picture.resize((400, 40)), "TIFF", dpi=(200, 100))
    annotated = annotate(table((400, 40), (20, 10, 115, 31)), fax, identifier=identifier)
    assert style_of(annotated) == ("Caladea", pytest.approx(14.4, abs=1))


@pytest.mark.parametrize("turn", [0, 90])
def test_the_ocr_may_be_of_a_pdfs_whole_sheet(identifier, picture, turn):
    sheet = ImageOps.expand(picture, (100, 30, 10, 90), "white").rotate(turn, expand=True)
    pdf = pypdf.PdfWriter(io.BytesIO(encoded(sheet, "PDF", dpi=(144, 144))))
    pdf.pages[0].rotate(turn).cropbox = pypdf.generic.RectangleObject(
        (15, 5, 55, 205) if turn else (50, 45, 250, 85)
    )
    ocr, data = table((510, 200), (120, 50, 215, 92)), pdf.write(io.BytesIO())[1].getvalue()
    assert style_of(annotate(ocr, data, identifier=identifier)) == (
        "Caladea",
        pytest.approx(20, abs=1),
    )


def test_the_resolution_that_tesseract_guesses_is_not_trusted(identifier, picture):
    hocr = HOCR.replace("400 80", "400 80; scan_res 70 70").encode()
    for image in picture, encoded(picture, "PDF", dpi=(70, 70)):
        size = re.search(rb"x_fsize (\d+)", annotate(hocr, image, identifier=identifier))[1]
        assert int(size) == pytest.approx(30, abs=2)


@pytest.mark.parametrize("name", ["x.docx", "x.tsv", "x.pdf"])
def test_the_outputs_name_must_suit_its_format(picture, tmp_path, name):
    with pytest.raises(DataError, match=r"is hOCR.* end its name in \.hocr"):
        annotate(HOCR.encode(), picture, tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("text", [HOCR, TSV], ids=["hOCR", "TSV"])
def test_a_files_text_is_not_taken_for_its_path(picture, text):
    with pytest.raises(DataError, match=r"^.{,99}text\.encode\(\)$"):
        annotate(text * 100, picture)


def test_too_many_words_are_refused(monkeypatch):
    with pytest.raises(DataError, match="limit is 1,000,000 words"):
        read_ocr(TSV.encode() + b"5\t\n" * 1_000_000)
    monkeypatch.setattr(words, "MOST_WORDS_A_PAGE", 1)
    with pytest.raises(DataError, match="words on a page"):
        read_ocr((TSV + TSV.splitlines()[-1]).encode())


def test_a_long_file_is_held_one_page_at_a_time():
    word = "<span class='ocrx_word' id='word_1_1' title='bbox 73 67 183 81; x_wconf 91'>Hi</span>\n"
    page = f"<div class='ocr_page'>{word * 100}</div>"
    data = f"<html>{page * 50}</html>".encode()
    tracemalloc.start()
    pages = read_ocr(data).pages
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (len(pages), peak < 7 * len(data)) == (50, True)


def test_tsv_may_be_saved_on_windows():
    saved = b"\xef\xbb\xbf" + TSV.replace("\t\n", "\n").replace("\n", "\r\n").encode() + b"\r\n"
    assert styled(saved) == b"\xef\xbb\xbf" + styled(TSV).replace(b"\n", b"\r\n") + b"\r\n"


def test_tsv_may_be_saved_by_a_spreadsheet():
    saved = TSV.replace("level", '"Level"').replace("\n5\t1\t20", "\n5.0\t1.0\t20.0")
    [page] = read_ocr(saved.encode()).pages
    assert (page.size, [word[:2] for word in page.words]) == (
        (400, 80),
        [((20, 20, 115, 62), '"Quiet')],
    )


@given(
    st.text("a é字<>&;'\"%=\t\n\0\uffff"),
    st.sampled_from([HOCR, HOCR.replace('"', "'"), ALTO, TSV]),
)
def test_any_name_stays_text_and_annotating_again_changes_nothing(name, text):
    style = STYLE._replace(font=name, family=name)
    once = styled(text, style)
    assert read_ocr(once).pages[0].words[0][:2] == read_ocr(styled(text)).pages[0].words[0][:2]
    assert styled(once, style) == once


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \n", "empty"),
        (HOCR[:-30].encode(), "damaged or cut short"),
        (HOCR.replace("115 62", "115").encode(), "line 3: bbox must be 4 numbers"),
        (HOCR.replace("400 80", "400 300").encode(), "400 x 300, and the picture is 400 x 80"),
        (HOCR.replace("20 20 115", "500 20 600").encode(), "outside"),
        (HOCR.replace("html>", 'html [<!ENTITY a "b">]>', 1).encode(), "declares the entity"),
        (HOCR.encode("utf-16"), "save it as UTF-8"),
        (ALTO.replace('"121"', '"nan"').encode(), "line 6: HPOS"),
        (ALTO.replace("ISO-8859-1", "nothing").encode(), "damaged"),
        (TSV[:-12].encode(), "line 3 has 5 columns"),
        ((TSV + "1\t2\t0\t0\t400\t80\t\n").encode(), "has 2 pages"),
        (ALTO.replace("mm10", "cm").encode(), "MeasurementUnit must be"),
        (re.sub("ocr_line|ocrx_word", "", HOCR).encode(), "has text, but no ocrx_word"),
        (b"<a>" * 300, "too large"),
        (b"<mets/>", "not hOCR"),
        (b"Quiet harbor lights", "not hOCR"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(identifier, picture, data, cause):
    with pytest.raises(DataError, match=cause):
        annotate(data, picture, identifier=identifier)


@pytest.mark.parametrize("jobs", [1, 2])
def test_folders_are_paired_by_name_and_a_bad_file_costs_only_itself(run, picture, tmp_path, jobs):
    (tmp_path / "a").mkdir()
    for name in "a/one.png", "a/one.pdf", "cut.png":
        picture.save(tmp_path / name)
    picture.rotate(180).save(tmp_path / "book.tif", save_all=True, append_images=[picture.copy()])
    files = {"a/one.hocr": HOCR, "book-02.tsv": TSV, "cut.hocr": HOCR[:90], "lone.tsv": TSV}
    for name, text in (files | {"mets.xml": "<mets/>"}).items():
        (tmp_path / name).write_text(text)
    out = tmp_path / "out"
    for _ in range(3 - jobs):  # The second run must not take the first one's files for its input.
        result = run("annotate", tmp_path, tmp_path, "-o", out, "-j", jobs)
        assert result.exit_code == 1
        assert re.search("cut.hocr: .*cut short.*\n.*lone.tsv: no pic.*\n.* 2 of 4 ", result.stderr)
    written = {p.relative_to(out).as_posix(): p.read_text() for p in out.rglob("*.*")}
    assert written.keys() == {"a/one.hocr", "book-02.tsv"}
    assert all("Caladea" in text for text in written.values())


def test_an_output_that_cannot_be_written_is_named(picture, tmp_path):
    (ocr := tmp_path / "a.tsv").write_text(TSV)
    picture.save(image := tmp_path / "a.png")
    [error] = annotate_pairs(Job(), [Pair(ocr, [image], output := ocr / "b.tsv", None)], 1)
    assert error.startswith(f"{output}: ")
