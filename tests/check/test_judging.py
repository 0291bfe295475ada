"""Brands and judgments, on a small catalog and on results that the tests build."""

from dataclasses import replace

import pytest

from deepfont import DataError
from deepfont.check.audit import check_page
from deepfont.check.brand import choose_brand
from deepfont.check.findings import checked_file
from deepfont.check.judging import judge
from deepfont.engine.matching.designs import Designs
from deepfont.fonts.faces import Face, Family
from deepfont.results import Font, Line, Match, Result

FAMILIES = {
    "Arial": Family("proprietary"),
    "Liberation Sans": Family(stands_in_for=("Arial",)),
    "Helvetica": Family("proprietary", twins=("Nimbus Sans",)),
    "Nimbus Sans": Family(twins=("Helvetica",), stands_in_for=("Helvetica",)),
    "Carlito": Family(stands_in_for=("Calibri",)),
    "Zephyr": Family("proprietary"),
    "Lato": Family(stands_in_for=("Zephyr Std",)),
    "Neue Acme Grotesk": Family(),
    "Acme Serif": Family(),
}
STYLES = {"Regular": 400, "Bold": 700, "Condensed Bold": 700}
FACES = [Face(family, *style, False) for family in FAMILIES for style in STYLES.items()]
OWN = [
    n for n, face in enumerate(FACES) if "Acme" in face.family and face.style != "Condensed Bold"
]


def brand(*names, own=(), strict=False):
    return choose_brand(Designs(FACES, FAMILIES, own=own), names, strict=strict)


def font(family, style="Regular", probability=0.99, text="Summer sale", script="latin", **fields):
    facts = FAMILIES[family]
    face = family, style, STYLES[style], False
    match = Match(*face, probability, facts.twins, facts.stands_in_for, facts.license, None)
    line = Line((0, 0, 200, 20), 0, fields.pop("size", 20), "#000", script, text=text)
    return Font(fields.pop("verdict", "confident"), (match,), (line,), **fields)


@pytest.mark.parametrize(
    ("name", "found", "status"),
    [
        ("arial", font("Arial", "Bold"), "on-brand"),
        ("Arial", font("Liberation Sans"), "off-brand"),
        ("Liberation Sans", font("Arial"), "off-brand"),
        ("Arial", font("Arial", probability=0.5), "unsure"),
        ("Arial", font("Lato", text="A 1", verdict="likely", size=200), "unsure"),
        ("Arial", font("Lato", text="NEW", verdict="likely"), "unsure"),
        ("Arial", font("Lato", text="NEW", verdict="closest", size=120), "off-brand"),
        ("Arial", font("Lato", text="GO"), "off-brand"),
        ("Nimbus Sans", font("Helvetica"), "on-brand"),
        ("Calibri", font("Carlito"), "on-brand"),
        ("Calibri", font("Carlito", probability=0.01), "unsure"),
        ("Zephyr Std", font("Zephyr"), "on-brand"),
        ("Zephyr Std", font("Lato"), "off-brand"),
        ("Arial", font("Arial", script="cyrillic"), "on-brand"),
        ("Arial", font("Lato", text="", script="cjk"), "off-brand"),
        ("Arial", font("Lato", probability=0, text="", script="arabic"), "unsure"),
    ],
)
def test_a_picture_is_judged_by_its_letters(name, found, status):
    assert judge(found, brand(name)).status == status


@pytest.mark.parametrize(
    ("name", "embedded", "letters", "status"),
    [
        ("Arial", "Arial-BoldMT", "Lato", "on-brand"),
        ("Arial", "LiberationSans", "Arial", "off-brand"),
        ("Arial", "Quux-Regular", "Arial", "off-brand"),
        ("Helvetica", "NimbusSanL-Regu", "Helvetica", "off-brand"),
        ("Calibri", "Calibri", "Lato", "on-brand"),
        ("Calibri", "Carlito-Regular", "Carlito", "off-brand"),
        ("Arial", "CIDFont+F1", "Arial", "on-brand"),
        ("Arial", "CIDFont+F1", "Lato", "off-brand"),
        ("Arial", "SymbolMT", "Lato", "unsure"),
        ("Neue Acme Grotesk", "NAcmeGroteskDS-55Rg", "Neue Acme Grotesk", "on-brand"),
        ("Neue Acme Grotesk", "NAcmeGroteskDS-55Rg", "Lato", "off-brand"),
    ],
)
def test_a_pdfs_name_decides_where_it_means_something(name, embedded, letters, status):
    assert judge(font(letters, embedded_name=embedded), brand(name)).status == status


@pytest.mark.parametrize(
    ("found", "passes"),
    [
        (font("Arial", "Bold"), True),
        (font("Arial"), False),
        (font("Arial", "Condensed Bold"), False),
        (font("Arial", embedded_name="Arial-BoldMT"), True),
        (font("Arial", "Bold", embedded_name="Arial-BoldItalicMT"), False),
        (font("Arial", missing_name="ArialMT"), False),
        (font("Arial", "Bold", missing_name="Arial"), True),
    ],
)
def test_a_strict_check_wants_one_of_the_brands_styles(found, passes):
    assert judge(found, brand("Arial Bold")).status == "on-brand"
    strictly = judge(found, brand("Arial Bold", strict=True)).status
    assert strictly == ("on-brand" if passes else "off-brand")


def test_a_name_adds_to_a_catalog_or_picks_from_it():
    def styles(*names):
        return {family.name: len(family.faces) for family in brand(*names, own=OWN).families}

    assert styles() == {"Neue Acme Grotesk": 2, "Acme Serif": 2}
    assert styles("Arial") == {"Arial": 3, **styles()}
    assert styles("acme serif", "Lato Bold", "Lato Regular") == {"Acme Serif": 2, "Lato": 2}
    for name, count in {"Lato-BoldMT": 1, "Lato Book": 1, "Lato Pro": 3}.items():
        assert styles(name)["Lato"] == count
    with pytest.raises(DataError, match="did you mean 'Arial'"):
        brand("Aral")


def test_a_file_passes_only_if_some_of_its_text_does():
    blank = Result("a.pdf")
    good, bad = (replace(blank, fonts=(font(name),)) for name in ("Arial", "Lato"))
    unsure, torn = (
        replace(blank, fonts=(font("Lato", text="x", verdict="closest"),)),
        replace(blank, error="torn"),
    )

    def outcome(*pages):
        return checked_file("a.pdf", tuple(check_page(p, brand("Arial")) for p in pages)).outcome

    assert outcome(blank) == outcome(blank, unsure) == "unjudged"
    assert outcome(blank, good, unsure) == "on-brand"
    assert outcome(good, torn) == "unreadable"
    assert outcome(torn, bad) == outcome(replace(good, missing_fonts=("Lato",))) == "off-brand"
