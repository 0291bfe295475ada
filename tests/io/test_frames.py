import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deepfont.io.frames import Frame
from deepfont.paper.classifier.crops import Crop

PIXELS = np.random.default_rng(0).integers(0, 256, (30, 50), np.uint8)


def test_a_level_frame_cuts_exact_pixels_and_pads_with_the_ground():
    cut = Frame(-2, 5, 20, 10).cut(PIXELS, ground=7)
    assert np.array_equal(cut[:, 2:], PIXELS[5:15, :18])
    assert (cut[:, :2] == 7).all()


def test_a_turned_frame_cuts_the_same_pixels_upside_down():
    frame = Frame(3, 5, 20, 10)
    assert np.array_equal(frame.turned().cut(PIXELS, 0), frame.cut(PIXELS, 0)[::-1, ::-1])


@given(st.floats(-180, 180), st.floats(-0.8, 0.8), st.floats(-5, 5))
def test_turning_keeps_the_outline(angle, taper, sag):
    frame = Frame(3, 5, 20, 10, angle, taper, sag)
    assert frame.turned().point(16, 8) == pytest.approx(frame.point(4, 2), abs=1e-6)
    assert frame.turned().turned().point(4, 2) == pytest.approx(frame.point(4, 2))


def test_the_first_box_leaves_out_slivers_and_rules():
    page = np.full((60, 100), 255, np.uint8)
    page[:3, 10:90:8] = page[20:40, 20:80:6] = page[50:52] = 0
    assert Crop(page).boxes == [(19, 20, 76, 40), (9, 0, 84, 40)]


def test_the_first_box_keeps_the_dots_of_short_letters():
    page = np.full((60, 100), 255, np.uint8)
    page[12:16, 20:80:12] = page[20:40, 20:80:6] = 0
    assert Crop(page).boxes == [(19, 12, 76, 40)]
