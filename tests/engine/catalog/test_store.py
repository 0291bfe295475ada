import errno
import json
import shutil
from unittest.mock import Mock

import numpy as np
import pytest

from deepfont import FontIdentifier, ModelError
from deepfont.engine.catalog import store
from deepfont.engine.catalog.describing import build_catalog
from deepfont.engine.catalog.store import Catalog
from deepfont.engine.model.folder import CATALOG_FILE, ENCODER_FILE, Model
from deepfont.fonts.families import known_families
from deepfont.fonts.folders import scan_folder
from deepfont.io.files import DATA, replacing


@pytest.fixture(scope="module")
def catalog(font_folder):
    fonts = scan_folder(font_folder("cmss10", "cmtt10", "STIXGeneral", "Roboto-Regular"))
    return build_catalog(fonts, Model.open())


@pytest.fixture
def model(catalog, tmp_path):
    catalog.save(tmp_path / CATALOG_FILE)
    shutil.copy(DATA / ENCODER_FILE, tmp_path)
    return tmp_path


def test_the_built_in_catalog_has_every_known_family():
    catalog = Catalog.load(DATA / CATALOG_FILE)
    assert len(set(catalog.faces[:6352])) == 6352  # the corpus; its other cuts follow
    assert catalog.families == known_families()


def test_a_catalog_comes_back_as_it_was_saved(catalog, model):
    loaded = Catalog.load(model / CATALOG_FILE)
    assert (loaded.faces, loaded.families) == (catalog.faces, catalog.families)
    assert np.array_equal(loaded.glyphs, catalog.glyphs)


def test_a_new_font_is_recognized_without_training(model, draw):
    matches = FontIdentifier(model).identify(draw("cmtt10")).fonts[0].matches
    assert matches[0].family == "cmtt10"
    assert len(matches) == 4


def test_two_releases_of_a_face_are_one_face(catalog, model, draw):
    usual = next(face for face in catalog.faces if face.family == "Roboto")
    (old,) = [number for number, face in enumerate(catalog.faces) if face.family == "cmtt10"]
    others = [number for number in range(len(catalog.faces)) if number != old]
    faces = [*(catalog.faces[number] for number in others), usual]
    descriptions = [catalog.description(number) for number in [*others, old]]
    encoder = Model.open()
    Catalog.of(encoder, faces, catalog.families, descriptions).save(model / CATALOG_FILE)
    identifier = FontIdentifier(model)
    assert identifier.faces == faces[:-1]
    for name in ("Roboto-Regular", "cmtt10"):
        assert identifier.identify(draw(name)).fonts[0].matches[0].family == "Roboto"
        chances = dict(zip(identifier.faces, identifier.probabilities(draw(name)), strict=True))
        assert chances[usual] > 0.9
    assert identifier.similar("Roboto")[0].family == "cmss10"  # it goes by the first release


@pytest.mark.parametrize("name", [CATALOG_FILE, ENCODER_FILE])
@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:5000], lambda data: data[:9000] + data[9001:]]
)
def test_a_damaged_file_is_named(model, name, damage):
    (model / name).write_bytes(damage((model / name).read_bytes()))
    with pytest.raises(ModelError, match=f"{name}: .*damaged"):
        FontIdentifier(model)


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (MemoryError(), "not enough memory"),
        (OSError(errno.ENOMEM, "Cannot allocate memory"), "not enough memory"),
        (OSError(errno.EACCES, "Permission denied", CATALOG_FILE), "permission denied"),
    ],
)
def test_a_sound_catalog_that_cannot_be_read_is_not_called_damaged(
    model, monkeypatch, error, cause
):
    monkeypatch.setattr(np.lib.npyio.NpzFile, "__getitem__", Mock(side_effect=error))
    with pytest.raises(ModelError, match=cause):
        Catalog.load(model / CATALOG_FILE)


def test_a_catalog_from_a_later_release_is_refused(catalog, model, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(store, "FORMAT_VERSION", store.FORMAT_VERSION + 1)
        catalog.save(model / CATALOG_FILE)
    with pytest.raises(ModelError, match="later release"):
        FontIdentifier(model)


def test_a_catalog_of_another_encoder_is_refused(catalog, model):
    Catalog(**vars(catalog) | {"encoder": "another"}).save(model / CATALOG_FILE)
    with pytest.raises(ModelError, match="not made by"):
        FontIdentifier(model)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    def write_half(path):
        with replacing(path) as draft:
            draft.write_text("half")
            raise KeyboardInterrupt

    (tmp_path / "kept").write_text("whole")
    with pytest.raises(KeyboardInterrupt):
        write_half(tmp_path / "kept")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["whole"]


def test_a_catalog_of_format_1_still_opens(catalog, model):
    families = {name: {"license": None, "url": None} for name in catalog.families}
    header = {"format": 1, "encoder": catalog.encoder, "faces": catalog.faces, "families": families}
    arrays = {
        name: getattr(catalog.blocks["latin"], name) for name in ("glyphs", "styles", "em_scales")
    }
    np.savez(
        model / CATALOG_FILE, header=np.frombuffer(json.dumps(header).encode(), "u1"), **arrays
    )
    assert FontIdentifier(model).faces == catalog.faces
