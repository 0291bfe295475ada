"""Finding a user's faces among the built-in ones."""

import string
from dataclasses import replace

import numpy as np
import pytest

from deepfont.engine.catalog.blocks import STEPS, stored
from deepfont.engine.catalog.copies import find_copies
from deepfont.engine.catalog.store import MAIN
from deepfont.fonts.faces import Face
from deepfont.io.pixels import unit

BOLD = Face("Caladea", "Bold", 700, False)


def copies(builtin, own):
    return {builtin.faces[number] for number in find_copies(builtin, own)}


def changed(catalog, **arrays):
    return replace(catalog, blocks={MAIN: catalog.blocks[MAIN]._replace(**arrays)})


@pytest.fixture(scope="module")
def bold(builtin):
    return builtin.only([builtin.faces.index(BOLD)])


def test_a_copy_is_found_under_any_name_and_its_siblings_are_not(builtin, bold):
    assert copies(builtin, replace(bold, faces=[Face("Acme")])) == {BOLD}


def test_another_design_is_no_copy(builtin, catalog_of, fonts):
    assert copies(builtin, catalog_of(fonts["cmmi10"])) == set()


def test_a_face_from_pictures_need_not_be_as_exact(builtin, bold):
    noise = unit(np.random.default_rng(0).normal(size=bold.glyphs.shape))
    rough = changed(bold, glyphs=stored(unit(bold.glyphs / STEPS + 0.25 * noise)))
    assert copies(builtin, rough) == set()
    assert copies(builtin, changed(rough, pictured=np.ones(1, bool))) == {BOLD}


@pytest.mark.parametrize(("letters", "found"), [(string.ascii_lowercase, {BOLD}), ("abc", set())])
def test_a_part_of_an_alphabet_is_enough_unless_it_is_tiny(builtin, bold, letters, found):
    glyphs = bold.glyphs.copy()
    glyphs[len(letters) :] = 0
    assert copies(builtin, changed(bold, glyphs=glyphs)) == found
