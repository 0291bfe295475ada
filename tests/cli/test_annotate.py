"""`annotate` on the files of the real Tesseract."""

import csv
import io
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

ALTO = "{http://www.loc.gov/standards/alto/ns-v3#}"
pytestmark = pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")


@pytest.fixture(scope="module", autouse=True)
def _one_thread():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OMP_THREAD_LIMIT", "1")
        yield


@pytest.fixture(scope="module")
def scan(article, typeset, tmp_path_factory):
    """A folder with two pages at 144 dpi, as a TIFF and as a larger PDF, and Tesseract's files."""
    folder, size = tmp_path_factory.mktemp("scan"), article[0].size
    text = "Seven quiet boats were waiting near the northern pier this evening"
    second = Image.new("RGB", size, "white")
    second.paste(typeset((24, ("Roboto-Regular", text)), ink="#a01818")[0])
    pages = [article[0], second]
    pages[0].save(folder / "scan.tif", save_all=True, append_images=pages[1:], dpi=(144, 144))
    large = [page.resize((2 * size[0], 2 * size[1]), Image.Resampling.LANCZOS) for page in pages]
    large[0].save(folder / "large.pdf", save_all=True, append_images=large[1:], dpi=(288, 288))
    pages[0].save(folder / "swapped.tif", save_all=True, append_images=pages[:1])
    command = ["tesseract", "scan.tif", "scan", "hocr", "alto", "tsv"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return folder


def test_hocr_gets_fonts_and_keeps_all_else(run, scan):
    text = run("annotate", scan / "scan.hocr", scan / "scan.tif").stdout
    spans = [e for e in ElementTree.fromstring(text).iter() if e.get("class") == "ocrx_word"]
    words = {"".join(span.itertext()): span for span in spans}
    assert all(re.search(r'; x_font "[ -~]+"; x_fsize \d+;', span.get("title")) for span in spans)
    assert re.search('x_font "Caladea Regular"; x_fsize 1[012];', words["a"].get("title"))
    tags = {word: [tag.tag.partition("}")[2] for tag in words[word]] for word in words}
    assert (tags["hundred"], tags["Waltz"], tags["ferry"]) == (["strong"], ["em"], [])
    red, green, _ = bytes.fromhex(words["boats"].get("style").removeprefix("color: #"))
    assert red > green + 100
    added = r"""; x_font [^']*| style="[^"]*"|</?(strong|em|u|s)>|<!--.*?-->| ocrp_font"""
    assert re.sub(added, "", text) == (scan / "scan.hocr").read_text()
    assert " ocrp_font" in text


def test_alto_gets_styles_and_keeps_all_else(run, scan):
    text = run("annotate", scan / "scan.xml", scan / "scan.tif").stdout
    root = ElementTree.fromstring(text)
    assert [part.tag for part in root] == [ALTO + n for n in ("Description", "Styles", "Layout")]
    styles = {style.get("ID"): style.attrib for style in root.iter(f"{ALTO}TextStyle")}
    words = {s.get("CONTENT"): styles[s.get("STYLEREFS")] for s in root.iter(f"{ALTO}String")}
    assert [words[w].get("FONTSTYLE") for w in ("guests", "Waltz", "a")] == [
        "bold",
        "italics",
        None,
    ]
    assert (words["a"]["FONTFAMILY"], words["boats"]["FONTFAMILY"]) == ("Caladea", "Roboto")
    assert float(words["a"]["FONTSIZE"]) == pytest.approx(11, abs=1)
    assert all(re.fullmatch("[0-9A-F]{6}", style["FONTCOLOR"]) for style in styles.values())
    added = r'(?s)<Styles>.*</Styles>\s*| STYLEREFS="\w+"|<!--.*?-->'
    assert re.sub(added, "", text) == (scan / "scan.xml").read_text()


def test_tsv_gets_columns_from_a_pdf_of_another_resolution(run, scan):
    text = run("annotate", scan / "scan.tsv", scan / "large.pdf").stdout
    rows = list(csv.DictReader(io.StringIO(text), delimiter="\t", quoting=csv.QUOTE_NONE))
    words = {row["text"]: row for row in rows}
    assert [words[word]["bold"] for word in ("hundred", "ferry", "")] == ["1", "0", ""]
    assert (words["a"]["family"], words["boats"]["family"]) == ("Caladea", "Roboto")
    assert float(words["a"]["size_pt"]) == pytest.approx(11, abs=1)
    kept = ["\t".join(line.split("\t")[:12]) for line in text.splitlines()]
    assert kept == (scan / "scan.tsv").read_text().splitlines()


@pytest.mark.parametrize("name", ["scan.hocr", "scan.xml", "scan.tsv"])
def test_only_an_annotated_file_is_replaced_and_it_stays_the_same(run, scan, tmp_path, name):
    before, output = (scan / name).read_bytes(), tmp_path / name
    assert (
        "not overwrite" in run("annotate", scan / name, scan / "scan.tif", "-o", scan / name).stderr
    )
    assert (scan / name).read_bytes() == before
    run("annotate", scan / name, scan / "scan.tif", "-o", output)
    first = output.read_bytes()
    assert run("annotate", output, scan / "scan.tif", "-o", output).exit_code == 0
    assert output.read_bytes() == first


def test_a_file_of_other_pages_is_refused(run, scan, tmp_path):
    result = run("annotate", scan / "scan.hocr", scan / "swapped.tif", "-o", tmp_path / "out.hocr")
    assert result.exit_code == 1
    assert re.search("swapped.tif: page 2 does not fit .*scan.hocr: .*words", result.stderr)
    assert not list(tmp_path.iterdir())


def test_the_example_in_the_docs(follow_doc, capsys):
    results, blocks = follow_doc("annotate.md", count=1)
    assert {result.exit_code for result in results} == {0}
    assert re.search('x_font "Montserrat Bold".*<strong>Why<', Path("page.fonts.hocr").read_text())
    assert {p.name for p in Path("annotated").iterdir()} == {"page.hocr", "page.xml", "page.tsv"}
    assert "Lora,Italic" in Path("fonts.csv").read_text()
    exec(blocks["python"])
    assert "\ttext\tfont\tfamily\t" in capsys.readouterr().out
