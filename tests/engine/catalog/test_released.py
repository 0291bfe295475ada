"""Files that earlier releases wrote, each of matplotlib's cmtt10.ttf. Never make them again.

0.1.0.npz is a model's catalog, the only kind that release had. The others, in formats 2 and 3,
are from `deepfont index fonts`, run in the catalog's folder. 0.3.0-scripts.catalog is of
matplotlib's STIXGeneral.ttf instead.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import deepfont
from deepfont import FontIdentifier
from deepfont.engine.catalog.packing import STEPS
from deepfont.engine.catalog.sources import read_sources
from deepfont.engine.catalog.store import FORMAT_VERSION, Catalog
from deepfont.fonts.faces import Face

RELEASED = Path(__file__).parent / "released"
FACE = Face("cmtt10", "Regular", 400, False)


@pytest.fixture(params=["0.2.0.catalog", "0.3.0.catalog"])
def catalog(request, tmp_path):
    return Path(shutil.copy(RELEASED / request.param, tmp_path))


def named(catalog, image):
    return FontIdentifier(catalog=catalog).identify(image).fonts[0].matches[0].family


@pytest.mark.parametrize("name", ["0.1.0.npz", "0.2.0.catalog", "0.3.0.catalog"])
def test_a_released_catalog_opens_whole(name):
    catalog = Catalog.load(RELEASED / name)
    assert (catalog.faces, list(catalog.families)) == ([FACE], [FACE.family])
    assert np.linalg.norm(catalog.glyphs / STEPS, axis=2) == pytest.approx(1, abs=0.02)


def test_a_released_catalog_names_its_font_and_is_not_changed_by_that(catalog, draw):
    image = draw("cmtt10", "Grumpy wizards make a toxic brew")
    font = FontIdentifier(catalog=catalog, with_builtin=True).identify(image).fonts[0]
    assert font.matches[0].family == FACE.family
    assert catalog.read_bytes() == (RELEASED / catalog.name).read_bytes()


def test_index_adds_to_a_released_catalog_whose_font_is_gone(catalog, fonts, draw):
    report = deepfont.index(fonts["cmss10"], catalog)
    assert (len(report.faces), report.added, report.removed) == (2, 1, [])
    with np.load(catalog) as arrays:
        assert json.loads(arrays["header"].tobytes())["format"] == FORMAT_VERSION
    assert [named(catalog, draw(name)) for name in ("cmtt10", "cmss10")] == ["cmtt10", "cmss10"]


@pytest.mark.parametrize("catalog", ["0.2.0.catalog"], indirect=True)
def test_index_looks_at_a_released_catalogs_font_again_for_other_scripts(catalog, font_folder):
    folder = font_folder("cmtt10").rename(catalog.parent / "fonts")
    (before,) = read_sources(catalog)
    report = deepfont.index(folder, catalog)
    assert (report.faces, report.removed, report.skipped) == ([FACE], [], [])
    (after,) = read_sources(catalog)
    assert (before.all_scripts, after.all_scripts, after.path) == (False, True, before.path)


def test_format_3_opens_with_every_script_and_its_rasters():
    path = RELEASED / "0.3.0-scripts.catalog"
    catalog, (source,) = Catalog.load(path), read_sources(path)
    assert set(catalog.blocks) == {"latin", "cyrillic", "greek"}
    with np.load(path) as arrays:
        assert json.loads(arrays["header"].tobytes())["format"] == 3
        for script in ("cyrillic", "greek"):
            assert np.array_equal(catalog.blocks[script].letters(), arrays[f"{script}_glyphs"])
    assert "ж" in source.text
