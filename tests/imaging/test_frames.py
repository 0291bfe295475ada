import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deepfont.imaging.frames import Frame
from deepfont.imaging.ink import ink_boxes, to_ink

PIXELS = np.random.default_rng(0).integers(0, 256, (30, 50), np.uint8)


def test_a_level_frame_cuts_exact_pixels_and_pads_with_the_ground():
    cut = Frame(-2, 5, 20, 10).cut(PIXELS, ground=7)
    assert np.array_equal(cut[:, 2:], PIXELS[5:15, :18])
    assert (cut[:, :2] == 7).all()


def test_a_turned_frame_cuts_the_same_pixels_upside_down():
    frame = Frame(3, 5, 20, 10)
    assert np.array_equal(frame.turned().cut(PIXELS, 0), frame.cut(PIXELS, 0)[::-1, ::-1])


@given(st.floats(-180, 180))
def test_turning_twice_changes_nothing(angle):
    frame = Frame(3, 5, 20, 10, angle)
    assert frame.turned().turned().point(4, 2) == pytest.approx(frame.point(4, 2))


def test_the_first_box_leaves_out_slivers_and_rules():
    page = np.full((60, 100), 255, np.uint8)
    page[:3, 10:90:8] = page[20:40, 20:80:6] = page[50:52] = 0
    assert ink_boxes(to_ink(page)) == [(19, 20, 76, 40), (9, 0, 84, 40)]


def test_the_first_box_keeps_the_dots_of_short_letters():
    page = np.full((60, 100), 255, np.uint8)
    page[12:16, 20:80:12] = page[20:40, 20:80:6] = 0
    assert ink_boxes(to_ink(page)) == [(19, 12, 76, 40)]
