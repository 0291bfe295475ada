"""OCR files as other tools write them, and as they get damaged."""

import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deepfont import DataError, annotate
from deepfont.annotate.annotator import _with_styles
from deepfont.annotate.ocr.opening import read_ocr
from deepfont.annotate.styles import Style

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
    return _with_styles(file, {file.pages[0].words[0].place: style})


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


def test_altos_units_give_the_size_in_points(identifier, picture):
    root = ElementTree.fromstring(annotate(ALTO.encode("latin-1"), picture, identifier=identifier))
    assert float(root.find(".//{*}TextStyle").get("FONTSIZE")) == pytest.approx(14.4, abs=1)


def test_tsv_may_be_saved_on_windows():
    saved = b"\xef\xbb\xbf" + TSV.replace("\t\n", "\n").replace("\n", "\r\n").encode() + b"\r\n"
    assert styled(saved) == b"\xef\xbb\xbf" + styled(TSV).replace(b"\n", b"\r\n") + b"\r\n"


def test_tsv_may_be_saved_by_a_spreadsheet():
    saved = TSV.replace("level", '"Level"').replace("\n5\t1\t20", "\n5.0\t1.0\t20.0")
    assert read_ocr(saved.encode()).pages == read_ocr(TSV.encode()).pages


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
