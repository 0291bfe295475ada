"""Learning the faces that a PDF embeds."""

import io
import zipfile

import pypdf
import pytest

import deepfont
from deepfont import FontError, FontIdentifier
from deepfont.engine.catalog.sources import read_sources

PANGRAM, OTHER = "The quick brown fox jumps over a lazy dog", "Grumpy wizards make a toxic brew"
LINE = 20, 100, "Caladea-Italic", PANGRAM


@pytest.fixture
def catalog(tmp_path):
    return tmp_path / "own.catalog"


@pytest.fixture
def learn(tmp_path, catalog):
    def learn(data):
        (path := tmp_path / "guide.pdf").write_bytes(data)
        return deepfont.index(path, catalog)

    return learn


def test_each_font_is_learned_whatever_lies_around_it(make_figure, learn, catalog, draw):
    across = 60, 20, "Roboto-Bold", PANGRAM, {"rotation": 20, "color": "white"}
    report = learn(make_figure(LINE, across))
    assert {face.name for face in report.faces} == {"Caladea Italic", "Roboto Bold"}
    assert set(report.lacking.values()) == {"tABCDEFGHIJKLMNOPQRSUVWXYZ0123456789"}
    identifier = FontIdentifier(catalog=catalog)
    for name in "Caladea-Italic", "Roboto-Bold":
        best = identifier.identify(draw(name, OTHER)).fonts[0].matches[0]
        assert f"{best.family}-{best.style}" == name
        assert best.probability > 0.5
    with zipfile.ZipFile(catalog) as archive:
        assert {name.rpartition(".")[2] for name in archive.namelist()} == {"npy", "json", "png"}


def test_pdfs_add_up_and_keep_other_scripts(make_figure, learn, catalog):
    learn(make_figure((20, 100, "DejaVuSans", PANGRAM)))
    [lacking] = learn(make_figure((20, 100, "DejaVuSans", "Съешь ещё"))).lacking.values()
    assert set("quickщшъ").isdisjoint(lacking)
    assert {"Q", "ж"} <= set(lacking)
    assert [source.kind for source in read_sources(catalog)] == ["pdf"]


@pytest.mark.parametrize("change", [b"1 0 0.3 1 0 0 cm ", b"0.8 0 0 1 0 0 cm ", b"2 Tr "])
def test_a_faked_style_teaches_nothing(make_figure, learn, change):
    pdf = pypdf.PdfWriter(io.BytesIO(make_figure(LINE)))
    content = pdf.pages[0].get_contents()
    content.set_data(change + content.get_data())
    pdf.pages[0].replace_contents(content)
    with pytest.raises(FontError, match="outlines, slants or stretches"):
        learn(pdf.write(io.BytesIO())[1].getvalue())


def test_a_pdf_that_teaches_nothing_says_why(make_figure, learn, catalog, draw):
    draw().save(scan := io.BytesIO(), "PDF")
    for data, reason in [
        (scan.getvalue(), "--pictures"),
        (make_figure(LINE)[:900], "cut short"),
        (make_figure((20, 100, "cmex10", "PQRSTUVW abcd")), "draws symbols"),
    ]:
        with pytest.raises(FontError, match=reason):
            learn(data)
    assert not catalog.exists()


def test_a_pdf_in_a_folder_of_fonts_is_passed_over(make_figure, font_folder, catalog):
    ((folder := font_folder("Roboto-Regular")) / "specimen.pdf").write_bytes(make_figure(LINE))
    report = deepfont.index(folder, catalog)
    assert ([face.family for face in report.faces], report.skipped) == (["Roboto"], [])
    (folder / "Roboto-Regular.ttf").unlink()
    with pytest.raises(FontError, match="name the file itself"):
        deepfont.index(folder, catalog.with_name("other"))


def test_each_face_is_listed_with_its_share_and_can_be_left_out(run, make_figure, catalog):
    caption = 20, 50, "Roboto-Regular", "Figure seven"  # It has 11 of the 44 letters.
    (guide := catalog.with_name("guide.pdf")).write_bytes(make_figure(LINE, caption))
    first, second, _, hint = run("index", guide, "-o", catalog).stderr.splitlines()
    assert first.startswith("Learned Caladea Italic (75.0% of the text)")
    assert second.startswith("Learned Roboto Regular (25.0% of the text)")
    assert "--keep" in hint
    said = run("index", guide, "-o", catalog, "--keep", "caladea").stderr
    assert "Left out Roboto Regular (25.0% of the text)" in said
    assert "1 face in 1 family (0 new, 1 removed" in said
    report = deepfont.index(guide, catalog, remove="Caladea Italic")
    assert [face.name for face in report.faces] == ["Roboto Regular"]
