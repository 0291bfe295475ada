"""`deepfont build-catalog`, on a few faces of each kind of source."""

import json
import shutil

import numpy as np
import pytest
from PIL import Image

from deepfont import FontIdentifier
from deepfont.engine.catalog.store import Catalog
from deepfont.fonts.rendering.raster import render_line

WORDS = "Grumpy wizards make toxic brew", "for the evil queen and Jack"


def write_sheet(folder, typeface, family):
    """Draw a reference sheet, with its record."""
    sheet, lines = np.full((200, 1000), 255, np.uint8), []
    for row, text in enumerate(WORDS):
        line, top = render_line(typeface.shape(text, ligatures=False), 48, 8), 100 * row
        height, width = line.pixels.shape
        sheet[top : top + height, :width] = 255 - line.pixels
        places = {"box": [0, top, width, top + height], "baseline": top + 44}
        known = {"text": text, "centers": [*map(float, line.centers)]}
        lines.append({"script": "latin", "documents": [0] * len(text.split()), **places, **known})
    folder.mkdir()
    Image.fromarray(sheet).save(folder / "sheet.png")
    face = {"family": family, "style": "Regular", "weight": 400, "italic": False}
    record = {"file": "sheet.png", "em": 48, "lines": lines, **face}
    (folder / "faces.jsonl").write_text(json.dumps(record))


@pytest.fixture(scope="module")
def built(run, fonts, font_folder, typeface, draw, tmp_path_factory):
    """A model of two font files, and one face from each other kind of source."""
    root = tmp_path_factory.mktemp("built")
    for folder in ("cuts/Caladea", "scripts/Caladea", "specimens/Published"):
        (root / folder).mkdir(parents=True)
    # Other designs play an early release of Caladea, and its Cyrillic subset.
    shutil.copy(fonts["cmr10"], root / "cuts/Caladea/caladea-latin-400.woff2")
    shutil.copy(fonts["DejaVuSans"], root / "scripts/Caladea/caladea-cyrillic-700-normal.woff2")
    write_sheet(root / "references", typeface("cmtt10"), "Pictured")
    draw("STIXGeneral", WORDS[0], size=60).save(root / "specimens/Published/1.png")
    kinds = "cuts", "scripts", "references", "specimens"
    options = [word for kind in kinds for word in (f"--{kind}", root / kind)]
    folder = font_folder("Caladea-Bold", "cmss10")
    result = run("build-catalog", folder, "-o", root / "model", "--no-calibrate", *options)
    assert "5 faces in 4 families" in result.stderr, result.exception
    return root


@pytest.mark.parametrize(
    ("font", "text", "family"),
    [
        ("cmss10", "Sphinx of black quartz", "cmss10"),
        ("cmr10", "Sphinx of black quartz", "Caladea"),
        ("DejaVuSans", "Съешь ещё этих булок", "Caladea"),
        ("cmtt10", "Sphinx of black quartz", "Pictured"),
        ("STIXGeneral", "Sphinx of black quartz", "Published"),
    ],
)
def test_each_kind_of_source_is_named(built, draw, font, text, family):
    best = FontIdentifier(built / "model").identify(draw(font, text)).fonts[0].matches[0]
    assert (best.family, best.probability > 0.1) == (family, True)


def test_extending_adds_only_what_the_catalog_lacks(built, run, font_folder, tmp_path):
    model = shutil.copytree(built / "model", tmp_path / "model")
    before = Catalog.load(model / "catalog.npz")
    pictures = "--references", built / "references", "--specimens", built / "specimens"
    fonts = font_folder("cmss10", "Roboto-Regular")
    run("build-catalog", fonts, "-o", model, "--extend", "--no-calibrate", *pictures)
    after = Catalog.load(model / "catalog.npz")
    assert [face.family for face in after.faces] == [*(f.family for f in before.faces), "Roboto"]
    assert np.array_equal(after.blocks["latin"].guessed[:, :5], before.blocks["latin"].guessed)
    assert len(FontIdentifier(model).faces) == 6
