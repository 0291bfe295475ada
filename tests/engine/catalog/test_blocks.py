"""Choosing, joining and saving faces that have different scripts."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deepfont.engine.catalog.blocks import Block, mean_cosines
from deepfont.engine.catalog.specimens import Description
from deepfont.engine.catalog.store import MAIN, Catalog
from deepfont.fonts.faces import Face, Family
from deepfont.io.pixels import unit

LETTERS = {MAIN: 5, "cyrillic": 4, "greek": 3, "cjk": 1}


@st.composite
def catalogs(draw):
    """Catalogs of random descriptors, in which each face has any of the other scripts."""
    others = draw(st.lists(st.sets(st.sampled_from([*LETTERS][1:])), min_size=1, max_size=6))
    rng, blocks = np.random.default_rng(draw(st.integers(0, 999))), {}
    for script, letters in LETTERS.items():
        described = {
            number: Description(
                *(unit(rng.normal(size=(rows, 4))) for rows in (letters, 2)),
                em_scale=rng.random(),
                pictured=rng.random() < 0.5,
            )
            for number, scripts in enumerate(others)
            if script in {MAIN, *scripts}
        }
        if described:
            guessed = rng.random((letters, len(described))) < 0.5
            blocks[script] = Block.of(described)._replace(guessed=guessed)
    faces = [Face(f"Family {rng.integers(9)}", f"Style {n}") for n in range(len(others))]
    return Catalog("encoder", faces, {face.family: Family() for face in faces}, blocks)


def contents(catalog):
    """Return all that a catalog holds about each face, as plain lists."""
    assert set(catalog.families) == {face.family for face in catalog.faces}
    faces = [{"face": face} for face in catalog.faces]
    for script, block in catalog.blocks.items():
        assert block.faces.tolist() == sorted(set(block.faces.tolist())) != []
        for column, number in enumerate(block.faces):
            rows = [a[:, column].tolist() for a in (block.letters(), block.styles, block.guessed)]
            faces[number][script] = *rows, block.em_scales[column], block.pictured[column]
    return faces


@given(catalogs(), st.data())
def test_chosen_faces_keep_their_scripts_in_any_order(catalog, data):
    numbers = data.draw(st.lists(st.integers(0, len(catalog.faces) - 1), min_size=1))
    assert contents(catalog.only(numbers)) == [contents(catalog)[number] for number in numbers]


@given(catalogs(), catalogs())
def test_joined_catalogs_keep_each_faces_scripts(first, second):
    assert contents(first + second) == contents(first) + contents(second)


@given(catalogs())
def test_a_faces_description_has_its_own_scripts_and_can_be_stored_again(catalog):
    for number, held in enumerate(contents(catalog)):
        description = catalog.description(number)
        scripts = {MAIN: description, **description.others}
        assert set(scripts) == set(held) - {"face"}
        for script, described in scripts.items():
            assert Block.of({0: described}).glyphs[:, 0].tolist() == held[script][0]


@given(catalog=catalogs())
def test_every_script_is_saved(tmp_path_factory, catalog):
    catalog.save(path := tmp_path_factory.getbasetemp() / "scripts.catalog")
    assert contents(Catalog.load(path)) == contents(catalog)


def packed(catalog):
    return replace(catalog, blocks={s: block.packed() for s, block in catalog.blocks.items()})


@given(first=catalogs(), second=catalogs())
def test_faces_after_packed_ones_stay_exact_and_are_saved(tmp_path_factory, first, second):
    both = packed(first) + second
    both.save(path := tmp_path_factory.getbasetemp() / "packed.catalog")
    assert contents(Catalog.load(path)) == contents(packed(first)) + contents(second)


@pytest.mark.parametrize("seed", range(3))
def test_packed_glyphs_compare_as_the_unpacked_ones_do(seed):
    rng = np.random.default_rng(seed)
    glyphs = unit(rng.normal(size=(220, 5, 48)) + rng.normal(size=(5, 48)))
    glyphs[7, 2] = 0
    faces = [Description(alphabet, alphabet[:2], 1) for alphabet in glyphs]
    block = Block.of(dict(enumerate(faces[:200]))).packed()
    block = block.then(Block.of(dict(enumerate(faces[200:], 200))))
    assert block.glyphs.codes.nbytes == 200 * 5 * 48 // 2
    columns, letters = rng.permutation(220), np.array([4, 2, 0])
    dots = block.dots(letters, glyphs[3, letters], columns)
    exact = np.einsum("fcd,cd->cf", glyphs[columns][:, letters], glyphs[3, letters])
    assert np.abs(dots - exact).mean() < 0.01
    assert dots[:, columns == 3] == pytest.approx(1, abs=0.005)
    assert dots[1, columns == 7] == 0
    assert np.flatnonzero(~block.is_complete()).tolist() == [7]
    assert np.abs(block.letters().swapaxes(0, 1) / 127 - glyphs).mean() < 0.012


def test_mean_cosines_count_only_the_letters_that_both_have():
    ours = np.array([[[2, 0], [0, 3], [0, 0]]], np.float32)
    theirs = np.array([[[5, 0], [1, 0], [1, 1]], [[0, 0], [0, 0], [1, 0]]], np.float32)
    cosines, shared = mean_cosines(ours, theirs)
    assert (cosines.tolist(), shared.tolist()) == ([[0.5, 0]], [[2, 0]])
    assert mean_cosines(ours, theirs, np.array([3.0, 1, 1]))[0][0, 0] == pytest.approx(0.75)
