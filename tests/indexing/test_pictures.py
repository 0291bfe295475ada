"""Learning faces from pictures."""

import json
import shutil
import string
import zipfile
from itertools import compress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import deepfont
from deepfont import FontError, FontIdentifier
from deepfont.engine.catalog.describing import described_again
from deepfont.engine.catalog.sources import read_sources
from deepfont.engine.catalog.store import Catalog
from deepfont.engine.model.folder import Model
from deepfont.fonts.alphabets import CYRILLIC, GREEK, lacking_letters, script_of
from deepfont.fonts.faces import Face
from deepfont.indexing.contents import list_catalog
from deepfont.indexing.pictures import list_pictures
from deepfont.indexing.samples import MOST_LINES, choose_lines, short_lines
from deepfont.indexing.transcriptions import Transcription
from deepfont.indexing.words import SeenWord
from deepfont.web.library import Library

PANGRAM, OTHER = "The quick brown fox jumps over a lazy dog", "Grumpy wizards make a toxic brew"
ACME = Face("Acme", "Regular", 400, False)


def corrected(read, text):
    words = [SeenWord(None, word, [], [], 0, None, None, "latin") for word in read.split()]
    return "".join("".join(compress(w.text, w.sure)) for w in Transcription(text).correct(words))


@pytest.fixture
def put(tmp_path):
    def put(name, image):
        (path := tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        image.save(path)
        return path

    return put


@pytest.fixture
def catalog(tmp_path):
    return tmp_path / "own.catalog"


@pytest.fixture
def learn(tmp_path, catalog):
    return lambda: deepfont.index(pictures=tmp_path / "in", output=catalog)


def test_faces_are_named_after_their_pictures_are_gone(run, put, draw, catalog, tmp_path):
    put("Acme/a.png", draw("cmtt10", PANGRAM))
    put("Zenith/Italic.png", draw("STIXGeneralItalic", PANGRAM, ink="white", ground="navy"))
    said = run("index", "--pictures", tmp_path / "in", "-o", catalog).stderr
    assert "Learned Zenith Italic: it still lacks " in said
    assert "2 faces in 2 families (2 new" in said
    shutil.rmtree(tmp_path / "in")
    best = FontIdentifier(catalog=catalog).identify(draw("STIXGeneralItalic", OTHER, 28))
    assert (best.fonts[0].matches[0].family, best.fonts[0].matches[0].italic) == ("Zenith", True)
    assert Library(catalog=catalog).font_files().own_typeface(ACME) is None
    stored = Catalog.load(catalog)
    again = described_again(stored, read_sources(catalog), Model.open())
    assert np.array_equal(again.glyphs, stored.glyphs)


def test_runs_add_up_and_a_picture_counts_once(put, draw, learn, catalog):
    first = put("Acme/a.png", draw(text="harbor lanterns"))
    assert set("harbolnt").isdisjoint(lacking := learn().lacking[ACME])
    assert {"q", "w", "H", "7"} <= set(lacking)
    first.unlink()
    put("acme/b.png", draw(text="quiet waves"))
    report = learn()
    assert (report.faces, report.added) == ([ACME], 0)
    assert set("harbolntqw").isdisjoint(report.lacking[ACME])
    before = read_sources(catalog)
    put("acme/copy.png", draw(text="quiet waves"))
    learn()
    assert read_sources(catalog) == before


def test_a_moved_picture_takes_its_lines_with_it(put, draw, learn):
    folder = put("Acme/a.png", draw()).parent
    learn()
    folder.rename(folder.with_name("Zenith"))
    report = learn()
    assert ([face.family for face in report.faces], report.removed) == (["Zenith"], [ACME])


@pytest.mark.parametrize(
    ("name", "style"),
    [
        ("scan 12.png", "Regular"),
        ("black cat.png", "Regular"),
        ("it.png", "Regular"),
        ("bold-2.png", "Bold"),
        ("AcmeSans-BoldItalic (1).png", "Bold Italic"),
        ("Condensed Light/2020/a.png", "Condensed Light"),
    ],
)
def test_a_picture_or_a_subfolder_names_the_style(put, draw, tmp_path, name, style):
    put(f"Acme Sans/{name}", draw())
    [(_, face)] = list_pictures(tmp_path / "in", [])
    assert face[:2] == ("Acme Sans", style)


def test_a_page_teaches_only_its_main_face(put, article, learn, catalog):
    page = Image.new("RGB", (900, 600), "white")
    page.paste(article[0])
    page.paste(article[0].crop((0, 95, 900, 130)), (0, 280))
    page.paste(article[0].crop((0, 195, 900, 235)), (0, 320))
    put("Acme/page.png", page)
    [message] = learn().skipped
    assert "looks like other faces" in message
    text = read_sources(catalog)[0].text
    assert "ferry" in text
    assert not any(word in text for word in ("Harbor", "hundred", "Waltz"))


def test_unusable_pictures_get_a_message_and_lose_nothing(put, draw, typeset, learn, catalog):
    good = put("Acme/a.png", draw())
    put("Acme/blank.png", Image.new("L", (300, 80), 255))
    put(
        "Acme/two.png",
        typeset((30, ("Roboto-Bold", PANGRAM)), (30, ("Caladea-Italic", PANGRAM)))[0],
    )
    put("loose.png", draw())
    good.with_name("torn.png").write_bytes(good.read_bytes()[:200])
    reasons = "no text", "damaged", "several faces", "folder for its family"
    for message, reason in zip(sorted(learn().skipped), reasons, strict=True):
        assert reason in message
    before = catalog.read_bytes()
    good.unlink()
    with pytest.raises(FontError, match=r"nothing could be learned.*several faces"):
        learn()
    assert catalog.read_bytes() == before


def test_a_transcription_corrects_what_was_read(put, draw, learn, catalog):
    truth = put("Acme/a.png", draw(text="Quiet harbor lights")).with_suffix(".gt.txt")
    learn()
    truth.write_bytes("\ufeffQuiet\r\nhazbor liжhts\r\n".encode())
    learn()
    assert read_sources(catalog)[0].text == "Quiethazborliжhts"
    for data, reason in (
        ("é".encode("utf-16"), "UTF-8"),
        (b"0123 456", "not the text"),
        (b"", "not"),
    ):
        truth.write_bytes(data)
        with pytest.raises(FontError, match=reason):
            learn()


@pytest.mark.parametrize(
    ("read", "taught"),
    [("sec0nd line", "secondline"), ("first rnoon", "firstoon"), ("cafe", "Café"), ("zzzz", "")],
)
def test_a_line_is_found_anywhere_in_its_transcription(read, taught):
    assert corrected(read, "ﬁrst moon\nCafé\nsecond line") == taught


@given(st.lists(st.text(string.ascii_lowercase, min_size=2), min_size=1, max_size=4), st.data())
def test_a_line_that_is_transcribed_in_several_cases_keeps_its_own(words, data):
    line = " ".join(words)
    first, *_ = lines = data.draw(st.permutations([line, line.upper(), line.title()]))
    assert corrected(first, "\n".join(data.draw(st.permutations(lines)))) == first.replace(" ", "")


def test_a_picture_with_the_same_words_in_both_cases_is_learned(put, typeset, learn):
    lines = "quick brown fox", "QUICK BROWN FOX"
    picture = put("Acme/a.png", typeset(*((36, ("Caladea-Regular", text)) for text in lines))[0])
    picture.with_suffix(".gt.txt").write_text("\n".join(lines))
    report = learn()
    assert report.skipped == []
    assert set("".join(lines)).isdisjoint(report.lacking[ACME])


@pytest.mark.parametrize("case", [str.lower, str.upper])
def test_a_misfiled_picture_is_named_and_left_out(put, draw, learn, catalog, case):
    put("Acme/a.png", draw(text=PANGRAM.lower()))
    put("Acme/b.png", draw(text=OTHER.lower(), size=24))
    put("Acme/capitals.png", draw(text="SPHINX OF BLACK QUARTZ"))
    stray = put("Acme/stray.png", draw("Roboto-BlackItalic", case(OTHER)))
    assert learn().skipped == [f"{stray}: its font is not the one that Acme Regular has"]
    assert "stray.png" not in list_catalog(catalog)[0].files
    image = draw("Roboto-BlackItalic", case(PANGRAM))
    assert FontIdentifier(catalog=catalog).identify(image).fonts[0].verdict == "closest"


def test_pictures_that_disagree_need_a_majority_or_an_earlier_run(put, draw, learn, catalog):
    right = put("Acme/a.png", draw(text=PANGRAM))
    wrong = put("Acme/b.png", draw("Roboto-Bold", PANGRAM))
    with pytest.raises(FontError, match=r"a\.png: as many pictures.*b\.png: as many"):
        learn()
    right.unlink()
    learn()
    put("Acme/a.png", draw(text=PANGRAM))
    second = put("Acme/c.png", draw(text=OTHER))
    learn()  # The majority takes back what was learned from the wrong picture.
    assert list_catalog(catalog)[0].files == ("a.png", "c.png")
    right.unlink()
    second.unlink()
    with pytest.raises(FontError, match=f"{wrong.name}: its font is not the one"):
        learn()


def test_capitals_in_another_face_are_not_learned_from_a_page(put, typeset, learn):
    body = [(26, ("Caladea-Regular", text.lower())) for text in (PANGRAM, OTHER)]
    put("Acme/a.png", typeset((30, ("Roboto-BlackItalic", "HARBOR LIGHTS")), *body)[0])
    report = learn()
    assert "looks like other faces" in report.skipped[0]
    assert set(string.ascii_uppercase) <= set(report.lacking[ACME])


def test_learned_faces_and_font_files_share_a_catalog(put, draw, learn, catalog, font_folder):
    deepfont.index(folder := font_folder("Roboto-Regular"), catalog)
    with zipfile.ZipFile(catalog) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["sources.json"] = json.dumps([row[:8] for row in json.loads(members["sources.json"])])
    with zipfile.ZipFile(catalog, "w") as archive:  # Version 2 had no kinds of source.
        for name, data in members.items():
            archive.writestr(name, data)
    put("Acme/a.png", draw())
    put("roboto/a.png", draw("Roboto-Regular"))
    assert learn().skipped == ["Roboto Regular: the catalog has it from its font file"]
    assert ACME in deepfont.index(folder, catalog).faces
    assert [source.kind for source in read_sources(catalog)] == ["font", "pictures"]


@given(st.lists(st.text(string.ascii_letters + " .", max_size=20), max_size=80))
def test_the_chosen_lines_have_every_letter(texts):
    chosen = [texts[number] for number in choose_lines(texts)]
    assert len(chosen) <= MOST_LINES
    assert set("".join(texts)) - set("".join(chosen)) <= {" ", "."}


@given(st.lists(st.lists(st.integers(), min_size=1, max_size=30), max_size=20))
def test_short_lines_keep_every_word_in_order(words):
    assert [word for line in short_lines(words, len) for word in line] == words


def test_lacking_letters_are_of_the_scripts_that_a_face_shows():
    assert lacking_letters(string.ascii_letters.replace("e", "é") + "π 12345678") == "09"
    assert lacking_letters(CYRILLIC.letters.replace("Ж", "") + " km") == "Ж"
    assert lacking_letters(GREEK.letters.replace("α", "ά")) == ""


@pytest.mark.parametrize("text", ["永和九年", "ひらがなとカタカナ 3 km", "한글"])
def test_a_face_that_shows_only_cjk_lacks_nothing(text):
    assert (script_of(text), lacking_letters(text)) == ("cjk", "")


def test_a_transcriptions_ending_may_be_in_capitals(tmp_path):
    (tmp_path / "A.GT.TXT").write_text("Quiet")
    assert Transcription.beside(tmp_path / "A.PNG")
