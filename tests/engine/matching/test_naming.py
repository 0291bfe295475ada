"""Verdicts and alternatives, for probabilities that the test chooses."""

import numpy as np
import pytest

from deepfont.engine.catalog.store import Catalog
from deepfont.engine.matching.choices import Choice
from deepfont.engine.matching.designs import Designs
from deepfont.engine.matching.lookalikes import Lookalikes
from deepfont.engine.matching.naming import Namer
from deepfont.engine.matching.search import Search
from deepfont.engine.model.folder import CATALOG_FILE
from deepfont.fonts.alphabets import CYRILLIC, LATIN
from deepfont.io.files import DATA


@pytest.fixture(scope="module")
def catalog():
    return Catalog.load(DATA / CATALOG_FILE)


@pytest.fixture(scope="module")
def name(catalog):
    """Name text that is set in the first of some faces, each of which has a probability."""
    numbers = {face.name: n for n, face in reversed([*enumerate(catalog.faces)])}

    def name(chances, *, open_only=False, alphabet=LATIN, top=5):
        offered = Choice(open_only=open_only).offered(catalog.faces, catalog.families)
        designs = Designs(catalog.faces, catalog.families, offered)
        faces, probabilities = [numbers[face] for face in chances], np.zeros(len(catalog.faces))
        probabilities[faces] = list(chances.values())
        evidence = Lookalikes(catalog, designs).sample_of_face(faces[0], alphabet).evidence
        similarity = Search(catalog, alphabet).compare(evidence).similarity
        namer = Namer(catalog, designs, open_only=open_only)
        return namer.name(probabilities, similarity, evidence, top)

    return name


@pytest.mark.parametrize(
    ("best", "verdict"),
    [(0.34, "closest"), (0.49, "closest"), (0.5, "likely"), (0.95, "confident")],
)
def test_the_best_matchs_own_probability_decides_the_verdict(name, best, verdict):
    rest = (1 - best) / 2
    naming = name({"Lora Bold": best, "Roboto Bold": rest, "Inter Bold": rest})
    assert (naming.matches[0].family, naming.verdict) == ("Lora", verdict)
    assert len(naming.alternatives) == (3 if verdict == "closest" else 0)


def test_leaving_a_font_out_makes_no_other_more_probable(name):
    naming = name({"Helvetica Neue Regular": 0.98, "Nimbus Sans Regular": 0.01}, open_only=True)
    assert naming.verdict == "closest"
    assert max(match.probability for match in naming.matches) <= 0.01


@pytest.mark.parametrize("top", [1, 5])
def test_an_exact_open_copy_takes_its_originals_probability(name, top):
    naming = name({"Helvetica Regular": 0.97, "Arimo Regular": 0.02}, open_only=True, top=top)
    assert (naming.matches[0].family, naming.verdict) == ("Nimbus Sans", "confident")


@pytest.mark.parametrize(
    ("face", "wanted"),
    [("Calibri Regular", {"Carlito"}), ("Gotham Bold", {"Metropolis", "Montserrat"})],
)
def test_open_only_lists_the_usual_replacements(name, face, wanted):
    assert wanted <= {match.family for match in name({face: 0.99}, open_only=True).matches}


def test_alternatives_have_the_texts_script_and_a_package(name, catalog):
    naming = name({"Gotham Regular": 0.99}, alphabet=CYRILLIC)
    cyrillic = {catalog.faces[number].family for number in catalog.blocks["cyrillic"].faces}
    assert len(naming.alternatives) == 3
    for face in naming.alternatives:
        assert face.family in cyrillic - {"Metropolis"}
        assert catalog.families[face.family].package


def test_latin_text_gets_no_improbable_family_of_another_script(name):
    chances = {"MS Mincho Regular": 0.03, "Lora Regular": 0.02, "Gelasio Regular": 0.01}
    assert [match.family for match in name(chances, top=2).matches] == ["Lora", "Gelasio"]
    assert name(chances | {"MS Mincho Regular": 0.6}).matches[0].family == "MS Mincho"
