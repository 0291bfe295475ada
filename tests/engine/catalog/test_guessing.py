"""Faces of which some letters were never seen."""

import string
from dataclasses import replace

import numpy as np
import pytest

from deepfont import FontIdentifier
from deepfont.engine.catalog.blocks import STEPS
from deepfont.engine.catalog.guessing import with_guesses
from deepfont.engine.catalog.store import MAIN
from deepfont.fonts.alphabets import LATIN

FONT, UNSEEN = "cmti10", "nopqrstuvwxyz"
IS_UNSEEN = np.isin(list(LATIN.letters), list(UNSEEN))


def without(catalog, letters):
    block = catalog.blocks[MAIN]
    glyphs = block.glyphs * ~letters[:, None, None]
    return replace(catalog, blocks={MAIN: block._replace(glyphs=glyphs)})


@pytest.fixture(scope="module")
def whole(catalog_of, fonts):
    return catalog_of(fonts[FONT])


def test_only_unseen_letters_are_guessed_and_they_resemble_the_true_ones(whole, builtin):
    block = with_guesses(without(whole, IS_UNSEEN), builtin).blocks[MAIN]
    assert np.array_equal(block.guessed[:, 0], IS_UNSEEN)
    assert np.array_equal(block.glyphs[~IS_UNSEEN], whole.glyphs[~IS_UNSEEN])
    cosines = (block.glyphs / STEPS * whole.glyphs / STEPS).sum(2)
    assert cosines[IS_UNSEEN].mean() > 0.7


def test_nothing_is_guessed_without_a_complete_face_or_any_letter_to_go_by(whole, builtin):
    for catalog, donors in (
        (without(whole, IS_UNSEEN), None),
        (without(whole, np.ones_like(IS_UNSEEN)), builtin),
    ):
        block = with_guesses(catalog, donors).blocks[MAIN]
        assert np.array_equal(block.glyphs, catalog.glyphs)
        assert not block.guessed.any()


def test_a_face_that_lacks_letters_is_named_and_with_less_confidence_by_those(whole, draw):
    knowing, guessing = (
        FontIdentifier(catalog=catalog, with_builtin=True)
        for catalog in (whole, without(whole, IS_UNSEEN))
    )

    def chance(identifier, text):
        matches = identifier.identify(draw(FONT, text)).fonts[0].matches
        return sum(match.probability for match in matches if match.family == FONT)

    assert chance(guessing, "Michael climbed a high ledge") > 0.5
    unseen = "our sorry town runs up"
    assert chance(guessing, unseen) < chance(guessing, "a black field had mice")
    assert chance(guessing, unseen) < chance(knowing, unseen)


def test_a_font_file_with_capitals_only_is_named_first(catalog_of, web_font, draw, tmp_path):
    (path := tmp_path / "capitals.woff2").write_bytes(web_font(FONT, string.ascii_uppercase))
    identifier = FontIdentifier(catalog=catalog_of(path), with_builtin=True)
    guessed = identifier.matcher.catalog.blocks[MAIN].guessed[:, -1]
    assert np.array_equal(guessed, ~LATIN.is_capital)
    for text in ("WINDOWS OF THE GRAND HOTEL", "GRAND HOTEL No 12"):
        assert identifier.identify(draw(FONT, text)).fonts[0].matches[0].family == FONT
