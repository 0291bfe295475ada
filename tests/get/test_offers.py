import pytest

from deepfont.fonts.faces import PROPRIETARY, Family
from deepfont.fonts.families import known_families
from deepfont.get.offers import Choice, Offer, choices_for, namesake_of, offer_for, why_not


@pytest.mark.parametrize(
    ("name", "family", "cut"),
    [
        ("poppins extrabold italic", "Poppins", ""),
        ("Poppins-BoldItalic", "Poppins", ""),
        ("ABCDEF+OpenSans-Bold", "Open Sans", ""),
        ("Roboto (built-in) Bold", "Roboto", ""),
        ("Roboto Condensed Bold", "Roboto Condensed", ""),
        ("Open Sans SemiCondensed Light", "Open Sans", "SemiCondensed Light"),
    ],
)
def test_a_faces_name_leads_to_its_family(name, family, cut):
    assert choices_for(name)[-1] == Choice(family, offer_for(family), cut)


def test_a_family_that_is_named_like_a_face_is_known_as_such():
    assert (namesake_of("Archivo Black"), namesake_of("Roboto Slab")) == ("Archivo", None)


def test_a_commercial_font_is_offered_as_its_alternatives(monkeypatch):
    alternatives = "Nimbus Sans", "Liberation Sans"
    facts = Family(PROPRIETARY, twins=("Arimo",), free_alternatives=alternatives)
    monkeypatch.setitem(known_families(), "Costly", facts)
    assert offer_for("Costly") == Offer("Costly", None, alternatives)
    message = why_not(choices_for("Costly Bold")[-1])
    assert "get Nimbus Sans from https://" in message
    assert 'run deepfont get "Liberation Sans"' in message


def test_every_family_has_a_package_or_a_way_on():
    for family, facts in known_families().items():
        offer = offer_for(family)
        assert facts.is_open or (offer.alternatives and not offer.package)
        assert offer.package or family in why_not(Choice(family, offer))


def test_freeware_is_offered_as_its_open_alternatives():
    choice, alternatives = (
        choices_for("Lemon Milk")[-1],
        known_families()["Lemon Milk"].free_alternatives,
    )
    assert choice.offer == Offer("Lemon Milk", None, alternatives)
    assert why_not(choice).startswith("Lemon Milk is freeware")
    assert f'run deepfont get "{alternatives[0]}"' in why_not(choice)
