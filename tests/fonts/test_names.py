import io

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.otlLib.builder import buildStatTable
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables.TupleVariation import TupleVariation

import deepfont
from deepfont import FontIdentifier
from deepfont.fonts.faces import Face
from deepfont.fonts.names import join_families, read_face
from deepfont.fonts.opening import open_font


@pytest.fixture(scope="module")
def face_of(fonts):
    def face_of(family, style, weight):
        font = TTFont(fonts["Caladea-Regular"])
        font["name"].names = []
        for number, text in ((1, family), (2, style)):
            font["name"].setName(text, number, 3, 1, 0x409)
        font["OS/2"].usWeightClass = weight
        font.save(file := io.BytesIO())
        return read_face(open_font(file.getvalue()), "unnamed")

    return face_of


@pytest.mark.parametrize(
    ("stated", "expected"),
    [
        (("Acme", "Thin", 250), ("Acme", "Thin", 100, False)),
        (("Acme", "Extra Light", 250), ("Acme", "Extra Light", 200, False)),
        (("Acme", "ExtraLight Italic", 275), ("Acme", "ExtraLight Italic", 200, True)),
        (("Acme Thin", "Regular", 250), ("Acme", "Thin", 100, False)),
        (("Acme ExtraLight", "Italic", 275), ("Acme", "ExtraLight Italic", 200, True)),
        (("Acme SemiBold", "Regular", 600), ("Acme", "SemiBold", 600, False)),
        (("Acme Light", "Bold", 600), ("Acme", "SemiBold", 600, False)),
        (("Acme", "Bold Oblique", 400), ("Acme", "Bold Oblique", 700, True)),
        (("Acme", "Regular", 4), ("Acme", "Regular", 400, False)),
        (("Cooper Black", "Regular", 400), ("Cooper Black", "Regular", 400, False)),
        (("Archivo Black", "Regular", 900), ("Archivo Black", "Regular", 900, False)),
    ],
)
def test_names_mean_what_the_designer_meant(face_of, stated, expected):
    assert join_families([face_of(*stated)]) == [Face(*expected)]


def test_siblings_show_a_split_family_whose_weights_are_all_400(face_of):
    faces = join_families([face_of(name, "Regular", 400) for name in ("Acme", "Acme Light")])
    assert faces == [Face("Acme", "Regular", 400, False), Face("Acme", "Light", 300, False)]


def test_a_variable_font_gives_its_instances_and_its_widths(fonts, draw, tmp_path):
    builder = FontBuilder(font=(font := TTFont(fonts["cmss10"])))
    axes = [("wght", 400, 400, 700, "Weight"), ("wdth", 75, 100, 100, "Width")]
    styles = {"Regular": 400, "Bold": 700}
    places = [{"stylename": s, "location": {"wght": w, "wdth": 100}} for s, w in styles.items()]
    builder.setupFvar(axes, places)
    narrowing = {}
    for name in font.getGlyphOrder():
        points, _ = font["glyf"]._getCoordinatesAndControls(name, font["hmtx"].metrics)
        deltas = [(round(-0.25 * x), 0) for x, _ in points]
        narrowing[name] = [TupleVariation({"wdth": (-1, -1, 0)}, deltas)]
    builder.setupGvar(narrowing)
    font.save(tmp_path / "variable.ttf")

    report = deepfont.index(tmp_path / "variable.ttf", tmp_path / "own")
    assert [face[1:3] for face in report.faces] == [
        *(("Regular", 400), ("Bold", 700), ("Condensed", 400), ("Condensed Bold", 700))
    ]
    wide, identifier = draw("cmss10", size=60), FontIdentifier(catalog=tmp_path / "own")
    narrow = wide.resize((wide.width * 3 // 4, wide.height))
    found = [identifier.identify(image).fonts[0].matches[0].style for image in (wide, narrow)]
    assert ["Condensed" in style for style in found] == [False, True]


def test_a_variable_fonts_default_weight_is_not_part_of_its_cuts_family(face_of):
    styles = {"Light": 300, "Regular": 400, "Bold": 700}
    faces = join_families([face_of("Acme ExtraLight", *style) for style in styles.items()])
    assert faces == [Face("Acme", *style, False) for style in styles.items()]


@pytest.fixture(scope="module")
def face_with(fonts):
    """Read a face with these records, each a text, name ID, platform, encoding and language."""

    def face_with(records, weight=400, axes=(), width=5):
        font = TTFont(fonts["Caladea-Regular"])
        font["name"].names = []
        for record in records:
            font["name"].setName(*record)
        font["OS/2"].usWeightClass, font["OS/2"].usWidthClass = weight, width
        if axes:
            buildStatTable(font, [{"tag": tag, "name": tag} for tag in axes])
        font.save(file := io.BytesIO())
        return read_face(open_font(file.getvalue()), "unnamed")

    return face_with


def english(texts):
    return [(text, number, 3, 1, 0x409) for number, text in texts.items()]


@pytest.mark.parametrize(
    ("family", "style", "weight", "expected"),
    [
        ("Montserrat Thin", "Bold", 700, "Montserrat Bold"),
        ("Nunito Sans 12pt ExtraLight 12pt", "Regular", 400, "Nunito Sans Regular"),
        ("Playfair 5pt SemiExpanded Light", "Italic", 400, "Playfair Italic"),
        ("Acme Thin SemiBold", "Regular", 600, "Acme SemiBold"),
        ("Roboto Condensed", "Bold", 700, "Roboto Condensed Bold"),
        ("Shadows Into Light", "Regular", 400, "Shadows Into Light Regular"),
    ],
)
def test_a_web_font_is_not_named_after_its_default(face_with, family, style, weight, expected):
    assert face_with(english({1: family, 2: style}), weight, ("wght", "wdth")).name == expected


def test_a_real_optical_size_or_width_stays_in_the_family(face_with):
    desktop = english({1: "Inter 18pt", 13: "Open Font License"})
    assert face_with(desktop, axes=["opsz"]).family == "Inter 18pt"
    narrow = face_with(english({1: "Acme Condensed Thin"}), axes=["wdth"], width=3)
    assert narrow.family == "Acme Condensed"


@pytest.mark.parametrize(
    ("records", "expected"),
    [
        ([("Größe", 1, 3, 1, 0x407)], "Größe"),
        ([("思源黑体", 1, 3, 1, 0x804)], "思源黑体"),
        ([("Café Crème", 1, 1, 0, 0)], "Café Crème"),
        ([("思源", 16, 3, 1, 0x804), ("思源", 1, 3, 1, 0x804), ("Han", 1, 3, 1, 0x809)], "Han"),
        ([("Mac", 1, 1, 0, 0), ("Windows", 1, 3, 1, 0x409)], "Windows"),
        ([], "unnamed"),
    ],
)
def test_names_are_read_in_any_language_and_encoding(face_with, records, expected):
    assert face_with(records).family == expected
