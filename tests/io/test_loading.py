import io
import struct
import zipfile
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from deepfont import ImageError
from deepfont.io.loading import load_image


def saved(image, kind, **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def gray(source):
    pixels = load_image(source)
    return pixels.reshape(*pixels.shape[:2], -1).mean(2)


@pytest.mark.parametrize(
    ("kind", "mode"),
    [
        *[("PNG", mode) for mode in ("L", "LA", "P", "RGB", "RGBA")],
        *[("JPEG", mode) for mode in ("L", "RGB", "CMYK")],
        *[(kind, "RGB") for kind in ("WEBP", "AVIF", "GIF", "BMP", "TIFF")],
    ],
)
def test_formats_and_modes_give_the_same_picture(draw, kind, mode):
    assert abs(gray(saved(draw().convert(mode), kind)) - gray(draw())).mean() < 3


def test_sixteen_bits_are_scaled_and_not_clipped(draw):
    image = draw(mode="L", ink=60)
    deep = Image.fromarray(np.asarray(image).astype(np.uint16) * 257)
    assert np.array_equal(load_image(saved(deep, "PNG")), image)


@pytest.mark.parametrize(("order", "compression"), [("<", "raw"), (">", "raw"), ("<", "tiff_lzw")])
def test_a_sixteen_bit_tiff_may_count_from_white(draw, order, compression):
    image = draw(mode="L", ink=60)
    deep = Image.fromarray(((255 - np.asarray(image, int)) * 257).astype(f"{order}u2"))
    data = saved(deep, "TIFF", tiffinfo={262: 0}, compression=compression)
    assert np.array_equal(load_image(data), image)


def test_documents_and_drawings_are_not_called_damaged(draw):
    with zipfile.ZipFile(zipped := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", "<document/>")
    cases = [
        (b"<!DOCTYPE html><body><svg/>", "HTML"),
        (zipped.getvalue(), "DOCX, PPTX"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "DOC, PPT"),
        (rb"{\rtf1 words}", "RTF"),
        (saved(draw(), "EPS"), "EPS"),
    ]
    for source, kind in cases:
        with pytest.raises(ImageError, match=f"^{kind}.* are not read; export a PDF or PNG$"):
            load_image(source)


def test_exif_rotation_is_applied(draw):
    exif = Image.Exif()
    exif[0x0112] = 6
    sideways = draw().transpose(Image.Transpose.ROTATE_90)
    assert np.array_equal(load_image(saved(sideways, "PNG", exif=exif)), draw())


@pytest.mark.parametrize("level", [0, 255])
def test_text_on_a_clear_ground_stays_visible(draw, level):
    alpha = draw(mode="L", ink=255, ground=0)
    image = Image.new("RGB", alpha.size, (level,) * 3)
    image.putalpha(alpha)
    assert np.array_equal(abs(gray(image) - (255 - level)), alpha)


def test_floats_and_booleans_are_scaled(draw):
    pixels = np.asarray(draw(mode="L"))
    assert np.array_equal(load_image(pixels / 255), pixels)
    assert np.array_equal(load_image(pixels.astype(float)), pixels)
    assert np.array_equal(load_image(pixels > 127), 255 * (pixels > 127))


def test_errors_name_the_cause(draw, tmp_path):
    cases = [
        (tmp_path / "absent.png", "no such file"),
        (tmp_path, "directory"),
        (b"", "empty"),
        (b"plain words", "not an image"),
        (saved(draw(), "PNG")[:900], "damaged"),
        (saved(draw(), "JPEG")[:2000], "damaged"),
        (np.zeros((4, 4, 7)), "an array must"),
        (np.zeros((0, 9)), "no pixels"),
    ]
    for source, cause in cases:
        with pytest.raises(ImageError, match=cause):
            load_image(source)


@pytest.mark.parametrize("size", [(13_000, 13_000), (90_000, 90_000), (40_000, 10)])
def test_a_huge_image_is_refused_from_its_header(draw, size):
    data = saved(draw(), "PNG")
    header = b"IHDR" + struct.pack(">II", *size) + data[24:29]
    with pytest.raises(ImageError, match="too large"):
        load_image(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])


@given(
    st.sampled_from(["PNG", "JPEG", "WEBP", "GIF", "BMP"]),
    st.integers(0, 400),
    st.binary(max_size=8),
)
def test_damage_gives_pixels_or_a_one_line_error(draw, kind, place, junk):
    data = saved(draw(size=12), kind)
    try:
        outcome = load_image(data[:place] + junk + data[place + 8 :]).dtype == np.uint8
    except ImageError as error:
        outcome = len(str(error).splitlines()) == 1
    assert outcome
