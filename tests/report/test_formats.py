"""What each format does with odd names, several files and other scripts."""

import csv
import io
import json
import os
import re
from dataclasses import replace
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest

from deepfont.report.hocr import as_hocr
from deepfont.report.plot import font_marks
from deepfont.report.records import as_csv
from deepfont.report.terminal import print_tables
from deepfont.report.text import printable
from deepfont.results import Font, Line, Match, Result, Word

ORDINARY_NAMES = [
    "Screenshot 2026-05-01 at 9.41.07\u202fAM.png",
    "no\u00a0break, thin\u2009space and 全角\u3000空白.png",
    "\U0001f469\u200d\U0001f4bb \u2764\ufe0f \U0001fae9.png",
    "\u0646\u0627\u0645\u0647\u200c\u0647\u0627\u200f.png",
    "Zoe\u0308 soft\u00adhyphen \uf8ff.png",
    '100% a%20b; "c" <d> & e+f.png',
]
ODD_NAMES = ["a\nb\tc\x1b.png", "a\rb.png", "\u202egnp.\u2028a", "=1.png", "'=1.png", "'tis.png"]


def result(path="a.png", family="Lora", script="latin", probability=0.25, **fields):
    box, text = (1, 2, 30, 14), "Hi" if script == "latin" else ""
    match = Match(family, "Bold", 700, False, probability, (), (), None, None)
    line = Line(box, 0, 12, "#000000", script, text=text, words=(Word(box, text),) * bool(text))
    return Result(path, width=40, height=20, fonts=(Font("closest", (match,), (line,)),), **fields)


def csv_rows(*results):
    data = "".join(as_csv(result.to_dict() for result in results)).encode()
    return list(csv.DictReader(io.StringIO(data.decode(), newline="")))


def hocr(kind, *results):
    """Return the properties of each element of one kind."""
    root = ElementTree.fromstring("".join(as_hocr(r.to_dict() for r in results)).encode())
    titles = [element.get("title") for element in root.iterfind(f".//*[@class='{kind}']")]
    assert all(title.isascii() and title.isprintable() for title in titles)
    return [dict(part.strip().split(" ", 1) for part in title.split(";")) for title in titles]


@pytest.mark.parametrize("name", ORDINARY_NAMES + ODD_NAMES)
def test_a_name_can_be_read_back_as_the_docs_say(name):
    (row,) = csv_rows(result(name))
    assert not row["path"].startswith("=")
    assert re.sub(r"^'(?=['\s]*[=+@-])", "", row["path"]) == name
    assert unquote(hocr("ocr_page", result(name))[0]["image"][1:-1]) == name
    assert unquote(hocr("ocrx_word", result(family=name))[0]["x_font"][1:-1]) == f"{name} Bold"


@pytest.mark.parametrize("name", ORDINARY_NAMES)
def test_an_ordinary_name_is_shown_as_it_is(name, capsys):
    print_tables([result(name)])
    assert capsys.readouterr().out.startswith(f"{name}: Lora Bold")
    (row,) = csv_rows(result(name, family=name))
    assert row["path"] == row["family"] == name


def test_what_could_steer_a_terminal_is_spelled_out():
    assert printable("\x1b[2J\x9b\n\u202e\u2028\udce9") == r"\x1b[2J\x9b\n\u202e\u2028\udce9"
    assert csv_rows(result(family="\x1b[2J"))[0]["family"] == r"\x1b[2J"


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such names")
def test_a_name_that_is_not_utf8_is_still_written():
    latin1 = result("caf\udce9.png")
    assert csv_rows(latin1)[0]["path"] == r"caf\udce9.png"
    assert hocr("ocr_page", latin1)[0]["image"] == '"caf%E9.png"'


def test_hocr_page_numbers_are_unique_and_those_of_one_file_are_its_own():
    book = [result("book.pdf", page=page, pages=9) for page in (3, 7)]
    assert [page["ppageno"] for page in hocr("ocr_page", *book)] == ["2", "6"]
    pages = hocr("ocr_page", result(), result("b.png"), *book, *book, result())
    assert [int(page["ppageno"]) for page in pages] == [0, 1, 2, 6, 7, 8, 9]
    assert [page.get("x_page") for page in pages] == [None, None, "3", "7", "3", "7", None]


@pytest.mark.parametrize(
    ("script", "probability", "named"),
    [
        ("arabic", 0, False),
        ("cjk", 0, False),
        ("cjk", 0.9, True),
        ("latin", 0, True),
        (None, 0, True),
    ],
)
def test_a_font_is_named_only_if_some_face_has_its_script(script, probability, named, capsys):
    found = result(script=script, probability=probability)
    (row,), (word,) = csv_rows(found), hocr("ocrx_word", found)
    for column in ("family", "style", "weight", "italic", "probability"):
        assert bool(row[column]) == named
    assert (row["script"], row["left"], word["bbox"]) == (script or "", "1", "1 2 30 14")
    assert ("x_font" in word) == named
    assert ("Lora" in font_marks(found)[0].caption) == named
    print_tables([found])
    assert ("Lora" in capsys.readouterr().out) == named


def test_from_dict_leaves_out_unknown_fields_at_any_depth():
    found = replace(result(), embedded_fonts=("Lora",))
    later = {"note": "new", "polygon": [[0, 0], [1, 1]], "extra": {"a": 1}, "words": [{"b": 2}]}
    record = json.loads(json.dumps(found.to_dict()), object_hook=lambda known: later | known)
    assert "note" in record["fonts"][0]["lines"][0]["words"][0]
    assert Result.from_dict(record) == found
