"""A user's font that has the name of a built-in family."""

import json
from dataclasses import replace

import numpy as np
import pytest
from fontTools.ttLib import TTFont

import deepfont
from deepfont import FontIdentifier
from deepfont.check.brand import choose_brand
from deepfont.check.judging import judge
from deepfont.engine.catalog.namesakes import join_catalogs
from deepfont.engine.catalog.sources import read_sources
from deepfont.engine.catalog.store import Catalog
from deepfont.fonts.faces import Face, Family
from deepfont.fonts.families import known_families
from deepfont.get.downloads import downloaded_face
from deepfont.paper.classifier.classes import Classes
from deepfont.paper.evaluation.sources import open_dataset

TEXT = "Grumpy wizards make a toxic brew"
OWN = Family("Apache-2.0", "https://example.com/type")


@pytest.fixture(scope="module")
def folder(fonts, font_folder):
    """The real Caladea, and a typewriter face that is called Roboto."""
    folder, font = font_folder("Caladea-Regular"), TTFont(fonts["cmtt10"])
    font["name"].names = []
    for number, text in {1: "Roboto", 2: "Regular", 11: OWN.url, 13: "Apache License"}.items():
        font["name"].setName(text, number, 3, 1, 0x409)
    font.save(folder / "namesake.ttf")
    return folder


@pytest.fixture
def catalog(folder, tmp_path):
    deepfont.index(folder, path := tmp_path / "own.catalog")
    return path


def facts(font):
    match = font.matches[0]
    return match.family, match.license, match.url, match.same_design


@pytest.mark.parametrize("with_builtin", [False, True])
def test_only_the_real_design_gets_the_built_in_facts(catalog, draw, with_builtin):
    identifier = FontIdentifier(catalog=catalog, with_builtin=with_builtin)
    assert facts(identifier.identify(draw("cmtt10", TEXT)).fonts[0]) == ("Roboto", *OWN[:2], ())
    assert identifier.families["Caladea"] == known_families()["Caladea"]


def test_the_built_in_family_keeps_its_facts_and_is_off_brand(catalog, draw):
    identifier = FontIdentifier(catalog=catalog, with_builtin=True)
    (font,) = identifier.identify(draw("Roboto-Regular", TEXT)).fonts
    assert facts(font)[:3] == ("Roboto (built-in)", *known_families()["Roboto"][:2])
    assert "Heebo" in font.matches[0].same_design
    assert "Roboto" not in identifier.families["Heebo"].twins
    assert judge(font, choose_brand(identifier.engine.designs)).status == "off-brand"


def test_a_weight_that_the_built_in_family_lacks_still_joins_it(font_folder, tmp_path):
    for name in ("Roboto-Regular", "Roboto-Medium"):
        deepfont.index(font_folder(name), tmp_path / name)
    regular, medium = (Catalog.load(tmp_path / n) for n in ("Roboto-Regular", "Roboto-Medium"))
    builtin = replace(regular, families={"Roboto": Family("proprietary")})
    assert join_catalogs(builtin, medium).families == builtin.families


def test_facts_that_release_0_2_stored_by_name_are_dropped_and_read_again(folder, catalog):
    with np.load(catalog) as archive:
        arrays = {name: archive[name] for name in ("header", "glyphs", "styles", "em_scales")}
    header = json.loads(arrays["header"].tobytes())
    for name in header["families"]:
        header["families"][name] = dict(
            zip(("license", "url"), known_families()[name][:2], strict=True)
        )
    arrays["header"] = np.frombuffer(json.dumps(header).encode(), "u1")
    np.savez(old := catalog.with_name("old.npz"), **arrays)
    families = FontIdentifier(catalog=old).families
    assert (families["Roboto"], families["Caladea"]) == (Family(), known_families()["Caladea"])

    Catalog.load(old).save(catalog, read_sources(catalog))
    deepfont.index(folder, catalog)
    assert FontIdentifier(catalog=catalog).families["Roboto"] == OWN


def test_a_trained_model_keeps_a_namesakes_own_facts(folder, tmp_path):
    dataset = open_dataset(folder, 1, print)
    Classes(dataset.faces, dataset.families, {}).save(tmp_path)
    assert Classes.load(tmp_path).families == {
        "Caladea": known_families()["Caladea"],
        "Roboto": OWN,
    }


def test_a_renamed_built_in_family_can_be_downloaded(run, registry, web_font):
    registry.publish(
        "roboto",
        {"package/files/roboto-latin-400-normal.woff2": web_font(), "package/LICENSE": b"terms"},
    )
    assert run("get", "Roboto (built-in)").exit_code == 0
    assert downloaded_face(Face("Roboto (built-in)")).face.name == "Roboto Regular"
