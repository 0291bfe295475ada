import shutil
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deepfont import FontIdentifier
from deepfont.engine.catalog.describing import build_catalog
from deepfont.engine.matching.calibration import log_likelihood, softmax
from deepfont.engine.matching.search import Scores
from deepfont.engine.model.folder import CATALOG_FILE, ENCODER_FILE, Model
from deepfont.engine.model.manifest_defaults import DEFAULT_MANIFEST, DEFAULT_TUNING
from deepfont.fonts.folders import scan_folder
from deepfont.io.files import DATA
from deepfont.training.calibration.fitting import fit_thresholds
from deepfont.training.calibration.trials import Trial


@given(st.floats(0.5, 0.98), st.floats(0.005, 0.2), st.floats(20, 500))
def test_a_nearer_face_is_likelier_and_more_so_with_more_letters(best, lead, strength):
    scores = Scores(np.array([best, best - lead]), strength)
    few, many = (
        log_likelihood(scores._replace(strength=strength * n), DEFAULT_TUNING.calibration)
        for n in (1, 2)
    )
    assert many[0] - many[1] > few[0] - few[1] > 0
    assert softmax(few).sum() == pytest.approx(1)


def test_thresholds_follow_how_far_an_encoder_puts_a_line_from_its_face():
    usual = DEFAULT_TUNING.thresholds

    def fitted(distance):
        trial = Trial(None, Scores(np.array([1 - distance, 0]), 1), 0, np.array([True, False]))
        return fit_thresholds([trial])

    assert fitted(usual.spread) == usual
    assert 1 - fitted(usual.spread / 2).in_catalog == pytest.approx(
        (1 - usual.in_catalog) / 2, 0.02
    )


def test_calibrate_gives_a_folder_without_a_manifest_its_own(run, font_folder, draw, tmp_path):
    fonts = font_folder("Roboto-Regular", "Roboto-Bold", "Caladea-Regular", "cmss10")
    shutil.copy(DATA / ENCODER_FILE, tmp_path)
    released = Model.open(tmp_path)
    assert released.manifest == DEFAULT_MANIFEST
    build_catalog(scan_folder(fonts), released).save(tmp_path / CATALOG_FILE)

    assert run("calibrate", tmp_path, fonts).exit_code == 0
    manifest = Model.open(tmp_path).manifest
    assert set(manifest.files) == {ENCODER_FILE, CATALOG_FILE}
    assert replace(manifest, files={}) != DEFAULT_MANIFEST
    own = FontIdentifier(tmp_path)
    assert own.identify(draw()).fonts[0].verdict == "confident"
    assert own.identify(draw("AmaticSC-Bold")).fonts[0].verdict == "closest"
    assert "none of these fonts" in run("calibrate", tmp_path, font_folder("cmtt10")).stderr
