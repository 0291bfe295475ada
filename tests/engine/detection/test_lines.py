import math

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deepfont.engine.detection.centerlines import find_centerlines
from deepfont.engine.detection.lines import find_lines
from deepfont.io.frames import Frame, bounds


@given(st.floats(-55, 115), st.integers(60, 200), st.integers(6, 14))
def test_a_straight_band_has_its_place_size_and_angle(angle, length, thickness):
    heat = np.zeros((300, 300), np.uint8)
    corners = Frame.centered((150, 150), length, thickness - 1, angle).corners()
    cv2.fillPoly(heat, [np.rint(corners).astype(np.int32)], 255)
    (line,) = find_centerlines(heat)
    assert abs(line.middle - (150 + 150j)) <= 2
    assert (line.length, line.thickness) == pytest.approx((length, thickness), abs=3)
    assert (line.angle, line.curvature) == (pytest.approx(angle, abs=2), 0)


@given(st.integers(60, 130), st.integers(70, 300), st.sampled_from([-90, 90]))
def test_a_band_on_a_circle_is_framed_along_it(radius, sweep, heading):
    heat = np.zeros((300, 300), np.uint8)
    cv2.ellipse(heat, (150, 150), (radius, radius), heading, -sweep / 2, sweep / 2, 255, 9)
    (line,) = find_centerlines(heat)
    assert 1 / line.curvature == pytest.approx(-radius * heading / 90, rel=0.15)
    frame = Frame.centered(
        (line.middle.real, line.middle.imag), line.length, 4, line.angle, line.curvature
    )
    assert frame.cut(heat).mean() > 200
    assert frame.turned().cut(heat).mean() > 200
    assert line.holds(complex(*frame.point(0.1 * frame.width, 2)))
    assert not line.holds(150 + 150j)


@pytest.mark.parametrize("size", [11, 24, 70, 200])
def test_each_line_of_any_size_gets_one_frame(typeset, size):
    texts = ["Quiet harbor lights", "on the water", "Every evening"]
    lines = [(size, ("Roboto-Regular", text)) for text in texts]
    page, boxes = typeset(*lines, width=60 + 10 * size)
    frames = sorted(find_lines(np.asarray(page)), key=lambda frame: frame.y)
    found = [bounds(frame.corners(), (page.height, page.width)) for frame in frames]
    assert found == [pytest.approx(box, abs=size) for box in boxes]


def test_a_line_across_tiles_is_one_line(typeset):
    page, (box,) = typeset((20, ("Caladea-Regular", "the old ferry crossed " * 14)), width=2700)
    (frame,) = find_lines(np.asarray(page))
    assert math.isclose(frame.width, box[2] - box[0], abs_tol=40)


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (700, 2), (500, 500, 3)])
def test_a_blank_picture_has_no_lines(shape):
    assert find_lines(np.full(shape, 230, np.uint8)) == []
