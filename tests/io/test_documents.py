import io

import numpy as np
import pillow_heif
import pypdf
import pytest
from matplotlib import rc_context
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from PIL import Image, TiffImagePlugin

from deepfont import ImageError
from deepfont.io.documents import find_documents, open_document

NAMES = "Caladea-Regular", "Roboto-Bold", "DejaVuSansMono"
FAMILIES = ["Caladea", "Roboto", "DejaVu Sans Mono"]


def saved(images, kind, **options):
    images[0].save(
        file := io.BytesIO(), kind, save_all=len(images) > 1, append_images=images[1:], **options
    )
    return file.getvalue()


def families(results):
    return [result.error or result.fonts[0].matches[0].family for result in results]


@pytest.fixture(scope="module")
def typeset_pdf(fonts):
    with rc_context({"pdf.fonttype": 42}), PdfPages(file := io.BytesIO()) as pdf:
        for name in NAMES:
            figure = Figure((6, 2))
            figure.text(0.1, 0.5, "Quiet harbor lights", font=fonts[name], size=14)
            pdf.savefig(figure)
    return file.getvalue()


def test_heic_is_read(identifier, draw):
    pillow_heif.from_pillow(draw()).save(file := io.BytesIO())
    assert families([identifier.identify(file.getvalue())]) == ["Caladea"]


@pytest.mark.parametrize("kind", ["TIFF", "PDF"])
def test_each_scanned_page_has_its_result_and_its_points(identifier, draw, kind):
    data = saved([draw(name, size=50) for name in NAMES], kind, dpi=(300, 300))
    results = list(identifier.identify_many([data]))
    assert families(results) == FAMILIES
    assert [(r.page, r.dpi, r.embedded_fonts) for r in results] == [(n, 300, ()) for n in (1, 2, 3)]
    assert (results[0].width, results[0].height) == draw(size=50).size
    assert results[0].fonts[0].lines[0].size_pt == pytest.approx(12, rel=0.1)
    assert families(identifier.identify_many([data], pages={3, 9})) == FAMILIES[2:]
    assert "none of the pages" in families(identifier.identify_many([data], pages={9}))[0]
    assert identifier.identify(data, page=2) == results[1]
    with pytest.raises(ImageError, match="no page 4"):
        identifier.identify(data, page=4)


def test_a_pdf_names_the_fonts_that_each_page_holds(identifier, typeset_pdf):
    results = list(identifier.identify_many([typeset_pdf]))
    assert families(results) == FAMILIES
    assert [result.embedded_fonts for result in results] == [(name,) for name in NAMES]
    assert results[0].fonts[0].lines[0].size_pt == pytest.approx(14, rel=0.1)


def test_pdfs_that_cannot_be_read_say_why(identifier, typeset_pdf):
    locked, huge = pypdf.PdfWriter(io.BytesIO(typeset_pdf)), pypdf.PdfWriter()
    locked.encrypt("secret")
    huge.add_blank_page(14400, 14400)
    sources = [writer.write(io.BytesIO())[1].getvalue() for writer in (locked, huge)]
    sources += [typeset_pdf[: len(typeset_pdf) // 2], typeset_pdf[:-300]]
    causes = ["encrypted", "too large", "cut short", "cut short"]
    for error, cause in zip(families(identifier.identify_many(sources)), causes, strict=True):
        assert cause in error


@pytest.mark.parametrize("compression", ["raw", "tiff_lzw"])
def test_a_cut_tiff_keeps_its_whole_pages_and_reports_the_rest(identifier, draw, compression):
    data = saved([draw()] * 3, "TIFF", compression=compression)
    first, *_, last = families(identifier.identify_many([data[: len(data) // 2]]))
    assert first == "Caladea"
    assert "cut short" in last


@pytest.mark.parametrize("tag", [{254: 1}, {255: 2}])
def test_a_tiffs_thumbnails_are_not_pages(draw, tag):
    pages, file = [draw(name) for name in NAMES[:2]], io.BytesIO()
    with TiffImagePlugin.AppendingTiffWriter(file) as tiff:
        for page in pages:
            for frame, tags in (page.reduce(4), tag), (page, {254: 2}):
                frame.save(tiff, "TIFF", tiffinfo=tags)
                tiff.newFrame()
    with open_document(file.getvalue()) as document:
        assert document.pages == 2
        assert all(np.array_equal(document.page(n + 1).pixels, pages[n]) for n in (1, 0))
    with open_document(saved(pages[:1], "TIFF", tiffinfo=tag)) as document:
        assert np.array_equal(document.page(1).pixels, pages[0])


def test_a_fax_gets_square_pixels(identifier, draw):
    image = draw(size=60)
    fax = image.resize((image.width, image.height // 2)).convert("1", dither=Image.Dither.NONE)
    result = identifier.identify(saved([fax], "TIFF", dpi=(200, 100), compression="group4"))
    assert (families([result]), result.height) == (["Caladea"], image.height)


def test_a_resolution_that_means_nothing_gives_no_points(identifier, draw):
    camera = Image.Exif()
    camera.get_ifd(0x8769)[0x829A] = 0.01
    for options in ({}, {"dpi": (72, 72)}, {"dpi": (300, 300), "exif": camera}):
        result = identifier.identify(saved([draw()], "JPEG", **options))
        assert (result.dpi, result.fonts[0].lines[0].size_pt) == (None, None)


def test_an_animation_is_one_page(draw):
    with open_document(saved([draw(name) for name in NAMES], "GIF")) as document:
        assert document.pages == 1
        assert np.abs(document.page(1).pixels.astype(int) - draw()).max() < 9


def test_folders_are_searched_by_content_too(draw, tmp_path):
    (tmp_path / "inner").mkdir()
    for name in ("inner/a.JPG", "no-extension", ".hidden.png"):
        draw().save(tmp_path / name, "PNG")
    (tmp_path / "notes.txt").write_text("words")
    assert find_documents(tmp_path) == [tmp_path / "inner/a.JPG", tmp_path / "no-extension"]
