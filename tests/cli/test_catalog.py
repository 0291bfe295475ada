"""`deepfont catalog`."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import deepfont
from deepfont.engine.catalog.sources import read_sources
from deepfont.engine.catalog.store import Catalog

RELEASED = Path(__file__).parents[1] / "engine" / "catalog" / "released"


@pytest.fixture(scope="module")
def original(font_folder, draw):
    folder = font_folder("DejaVuSans", "Caladea-Bold", "Caladea-Regular")
    (folder / "in" / "Acme").mkdir(parents=True)
    draw("cmtt10", "harbor lanterns").save(folder / "in" / "Acme" / "my [b] sign.png")
    deepfont.index(folder, folder / "own", pictures=folder / "in")
    return folder / "own"


@pytest.fixture
def catalog(original):
    return Path(shutil.copy(original, original.with_name("copy")))


def test_faces_are_listed_with_their_sources_and_lacking_letters(run, catalog):
    acme, regular, bold, _ = json.loads(run("catalog", catalog, "--json").stdout)["faces"]
    assert (acme["source"], acme["files"]) == ("pictures", ["my [b] sign.png"])
    assert "q" in acme["lacking"]
    assert "h" not in acme["lacking"]
    assert (regular["weight"], bold["weight"], bold["lacking"]) == (400, 700, "")
    assert bold["files"] == [str(catalog.resolve().with_name("Caladea-Bold.ttf"))]
    assert "my [b] sign.png" in run("catalog", catalog).stdout


@pytest.mark.parametrize(
    ("names", "left"),
    [
        (["caladea"], ["Acme Regular", "DejaVu Sans Book"]),
        (["Caladea-Bold", "DejaVu Sans"], ["Acme Regular", "Caladea Regular"]),
    ],
)
def test_removing_a_face_or_a_family_leaves_the_rest_as_it_was(run, original, catalog, names, left):
    result = run("catalog", catalog, "--json", *(f"--remove={name}" for name in names))
    assert len(json.loads(result.stdout)["removed"]) == result.stderr.count("Removed") == 2
    before, after = Catalog.load(original), Catalog.load(catalog)
    assert sorted(face.name for face in after.faces) == left
    numbers = [before.faces.index(face) for face in after.faces]
    assert np.array_equal(after.glyphs, before.glyphs[:, numbers])
    assert read_sources(catalog) == [read_sources(original)[number] for number in numbers]


def test_a_wrong_name_or_removing_everything_changes_nothing(run, original, catalog):
    for names, cause in [
        (["Acme", "Caladia"], "did you mean 'Caladea'"),
        (["Acme", "Caladea", "DejaVu Sans"], "delete the file"),
    ]:
        result = run("catalog", catalog, *(f"--remove={name}" for name in names))
        assert (result.exit_code, cause in result.stderr) == (1, True)
    assert catalog.read_bytes() == original.read_bytes()
    assert "not a deepfont catalog" in run("catalog", catalog.with_name("DejaVuSans.ttf")).stderr


@pytest.mark.parametrize("name", ["0.1.0.npz", "0.2.0.catalog"])
def test_a_released_catalog_is_listed(run, name):
    (face,) = json.loads(run("catalog", RELEASED / name, "--json").stdout)["faces"]
    assert face["family"] == "cmtt10"
