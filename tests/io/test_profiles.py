"""ICC profiles, which the tests write themselves."""

import io
import struct
from itertools import product

import numpy as np
import pillow_heif
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageCms

from deepfont.io.loading import load_image, to_srgb

GREEN, GREEN_IN_P3 = (0x1D, 0xB9, 0x54), (0x57, 0xB6, 0x60)
D50 = 0.9642, 1, 0.8249


def fixed(*values):
    return b"".join(struct.pack(">i", round(value * 65536)) for value in values)


def xyz(*values):
    return b"XYZ \0\0\0\0" + fixed(*values)


def profile(kind, tags):
    tags = tags | {b"wtpt": xyz(*D50)}
    table, data, start = struct.pack(">I", len(tags)), b"", 132 + 12 * len(tags)
    for name, tag in tags.items():
        table += name + struct.pack(">II", start + len(data), len(tag))
        data += tag
    head = struct.pack(">I4xI12s12x4s28x", start + len(data), 0x02400000, kind, b"acsp")
    return (head + fixed(*D50)).ljust(128, b"\0") + table + data


SRGB_CURVE = b"para\0\0\0\0\0\3\0\0" + fixed(2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045)
P3 = profile(
    b"mntrRGB XYZ ",
    {
        b"rXYZ": xyz(0.51512, 0.24120, -0.00105),
        b"gXYZ": xyz(0.29198, 0.69225, 0.04189),
        b"bXYZ": xyz(0.15710, 0.06657, 0.78407),
        **dict.fromkeys([b"rTRC", b"gTRC", b"bTRC"], SRGB_CURVE),
    },
)
LINEAR_GRAY = profile(b"mntrGRAYXYZ ", {b"kTRC": b"curv" + bytes(8)})


def press():
    """A CMYK profile in which cyan ink prints as middle gray, and any other ink as black."""
    corners = [
        0 if any(rest) else 128 if cyan else 255 for cyan, *rest in product((0, 1), repeat=4)
    ]
    grid, ramp = bytes(v for light in corners for v in (light, 128, 128)), bytes(range(256))
    table = b"mft1\0\0\0\0\4\3\2\0" + fixed(*np.eye(3).ravel()) + ramp * 4 + grid + ramp * 3
    return profile(b"prtrCMYKLab ", {b"A2B0": table})


def color_read(mode, color, kind, icc):
    image, file = Image.new("RGB" if mode == "P" else mode, (64, 64), color), io.BytesIO()
    if kind == "HEIF":
        pillow_heif.from_pillow(image).save(file, icc_profile=icc, quality=95)
    else:
        (image.quantize() if mode == "P" else image).save(file, kind, icc_profile=icc, quality=95)
    return np.broadcast_to(load_image(file.getvalue())[32, 32], 3).tolist()


@pytest.mark.parametrize(
    ("kind", "mode"),
    [
        *[(kind, "RGB") for kind in ("PNG", "JPEG", "HEIF", "AVIF", "WEBP", "TIFF")],
        *[("PNG", mode) for mode in ("RGBA", "P")],
    ],
)
def test_display_p3_becomes_srgb(kind, mode):
    slack = 2 if kind in ("PNG", "TIFF") else 8  # Near the gamut's edge, a lossy level counts more.
    assert color_read(mode, GREEN_IN_P3, kind, P3) == pytest.approx(GREEN, abs=slack)


@pytest.mark.parametrize("kind", ["JPEG", "TIFF"])
def test_cmyk_has_the_colors_of_its_press(kind):
    assert color_read("CMYK", (255, 0, 0, 0), kind, press()) == pytest.approx([119] * 3, abs=3)


@pytest.mark.parametrize(("mode", "color"), [("L", 128), ("LA", (128, 255)), ("I;16", 128)])
def test_gray_follows_its_curve(mode, color):
    assert color_read(mode, color, "PNG", LINEAR_GRAY) == pytest.approx([188] * 3, abs=1)


def test_transparency_survives():
    assert to_srgb(Image.new("RGBA", (4, 4), (*GREEN_IN_P3, 77)), P3).getpixel((0, 0))[3] == 77


def test_an_srgb_image_is_not_converted(draw):
    image = draw()
    assert (
        to_srgb(image, ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()) is image
    )


@pytest.mark.parametrize("icc", [b"junk", P3[:200], press()], ids=["junk", "cut", "for CMYK"])
def test_a_profile_that_cannot_be_used_is_ignored(icc):
    assert color_read("RGB", GREEN, "PNG", icc) == list(GREEN)


@given(st.integers(0, len(P3)), st.binary(min_size=4, max_size=4))
def test_a_damaged_profile_never_loses_the_picture(place, junk):
    icc = P3[:place] + junk + P3[place + 4 :]
    assert color_read("RGB", "white", "PNG", icc) != color_read("RGB", "black", "PNG", icc)
