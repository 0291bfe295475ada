"""A path, bytes, a PIL image or an array, as upright opaque pixels."""

import io
import os
import re
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import product
from pathlib import Path
from typing import IO, Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageCms, ImageOps, TiffImagePlugin, UnidentifiedImageError

from deepfont.errors import ImageError
from deepfont.io.pixels import Pixels
from deepfont.io.unread import HEAD_BYTES, why_unread

ImageSource = str | os.PathLike[str] | bytes | Image.Image | NDArray[Any]

MOST_PIXELS = 160_000_000  # over twice an A3 scan at 600 dpi
LONGEST_SIDE = 32_000  # OpenCV's warps stop at 32,767
TOO_LARGE = f"too large: the limits are {MOST_PIXELS:,} pixels and {LONGEST_SIDE:,} a side"
# Pillow hands some of its other formats, such as EPS, to outside programs.
FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "PPM", "AVIF", "JPEG2000", "ICO")
IMAGE_SUFFIXES = frozenset(
    f".{name}"
    for name in "png jpg jpeg webp gif bmp tif tiff avif heic heif pgm ppm svg svgz".split()  # noqa: SIM905
)
SVG_HEAD_BYTES = 65_536  # An SVG's root may follow a long comment.
# Only declarations and comments may come before it, and a byte order mark before those.
SVG_START = re.compile(
    rb"[\s\xef\xbb\xbf\xfe\xff]*(?:<[?!].*?)?<(?![?!])(?P<svg>(?:\w+:)?svg\b)?", re.DOTALL
)
XML_COMMENT = re.compile(rb"<!--.*?(?:-->|$)", re.DOTALL)
MOSTLY_OPAQUE = 0.7  # more of an image than letters ever cover

# Pillow opens a 16-bit WhiteIsZero TIFF only if it is little-endian, so we add big-endian.
TiffImagePlugin.OPEN_INFO.setdefault((b"MM", 0, (1,), 1, (16,), ()), ("I;16B", "I;16B"))
PROBE_LEVELS = 0, 40, 128, 215, 255
ROUNDING = 1  # The many editions of the sRGB profile differ by this many levels.


def to_srgb(image: Image.Image, profile: bytes) -> Image.Image:
    """Convert an L, RGB, RGBA or CMYK image. A profile that is damaged or unfit is ignored."""
    transform = _transform(profile, image.mode)
    if transform is None and image.mode in ("RGB", "RGBA") and (gray := _transform(profile, "L")):
        # A gray image with transparency arrives as RGBA, and still has its gray profile.
        levels = list(gray.apply(_gray_ramp()).getchannel("G").tobytes())
        return image.point(levels * 3 + list(range(256)) * (image.mode == "RGBA"))
    return transform.apply(image) if transform else image


@lru_cache(maxsize=16)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """Return None for a profile that cannot be used, or that would change no color."""
    try:
        transform = ImageCms.buildTransform(
            ImageCms.ImageCmsProfile(io.BytesIO(profile)),
            ImageCms.createProfile("sRGB"),
            mode,
            "RGBA" if mode == "RGBA" else "RGB",
            ImageCms.Intent.RELATIVE_COLORIMETRIC,
            flags=ImageCms.Flags.BLACKPOINTCOMPENSATION,
        )
    except (ImageCms.PyCMSError, OSError):
        return None
    probe = Image.fromarray(np.array([list(product(PROBE_LEVELS, repeat=3))], np.uint8))
    probe = probe.convert(mode)
    after = np.asarray(transform.apply(probe).convert("RGB"), int)
    if np.ptp(after) < 64:  # Only a damaged profile makes black and white look alike.
        return None
    return transform if abs(after - np.asarray(probe.convert("RGB"))).max() > ROUNDING else None


def _gray_ramp() -> Image.Image:
    return Image.frombytes("L", (256, 1), bytes(range(256)))


def load_image(source: ImageSource) -> Pixels:
    """Decode an image by its content, apply its rotation and profile, and flatten transparency."""
    if isinstance(source, np.ndarray):
        return _from_array(source)
    if isinstance(source, Image.Image):
        return decode(source)
    with open_file(source) as file:
        if is_svg(file.read(SVG_HEAD_BYTES)):
            from deepfont.io.svg.document import draw_svg

            return draw_svg(file).pixels
        return decode(open_image(file))


def load_named(path: Path) -> Pixels:
    """Load an image, with its path in any error."""
    try:
        return load_image(path)
    except ImageError as error:
        raise ImageError(f"{path}: {error}") from error


def source_path(source: ImageSource) -> str | None:
    """Return the path of an image that has one, as it was given."""
    return os.fspath(source) if isinstance(source, str | os.PathLike) else None


def open_file(source: str | os.PathLike[str] | bytes) -> IO[bytes]:
    """Open a path or bytes as a file that can be read twice, as a pipe cannot."""
    if isinstance(source, bytes | bytearray):
        return io.BytesIO(source)
    try:
        file = Path(source).open("rb")  # noqa: SIM115
        if file.seekable():
            return file
        with file:
            return io.BytesIO(file.read())
    except FileNotFoundError as error:
        raise ImageError("no such file") from error
    except OSError as error:
        raise ImageError(str(error.strerror).lower()) from error


def is_svg(data: bytes) -> bool:
    """Say whether a file that starts with `data` is an SVG. It may be gzipped, or in UTF-16."""
    head = data[:SVG_HEAD_BYTES]
    with suppress(zlib.error):
        head = zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(head, SVG_HEAD_BYTES)
    start = SVG_START.match(XML_COMMENT.sub(b"", head.replace(b"\0", b"")))
    return bool(start and start["svg"])


def open_image(file: IO[bytes]) -> Image.Image:
    """Read an image's header."""
    file.seek(0)
    if not (start := file.read(HEAD_BYTES)):
        raise ImageError("the file is empty")
    if reason := why_unread(start):
        raise ImageError(reason)
    with decoder_errors():
        if start[4:8] != b"ftyp":
            return Image.open(file, "r", FORMATS)
        import pillow_heif

        pillow_heif.register_heif_opener()
        return Image.open(file, "r", ("AVIF", "HEIF"))


def decode(image: Image.Image) -> Pixels:
    """Return the pixels of an image's present frame, if its size is within the limits."""
    check_size(*image.size)
    with decoder_errors():
        image.load()
        profile, inverted = image.info.get("icc_profile"), _white_is_zero(image)
        if image.getexif().get(ExifTags.Base.Orientation, 1) != 1:
            image = ImageOps.exif_transpose(image)
        if image.mode.startswith(("I", "F")):  # more than 8 bits, which convert() would clip
            values = np.asarray(image, np.float32)
            if inverted:
                values = (values.max() if image.mode == "F" else 65535) - values
            image = Image.fromarray(_to_8_bits(values))
        mode = "RGBA" if image.has_transparency_data else "L" if image.mode in "L1" else "RGB"
        if image.mode not in (mode, "CMYK"):
            image = image.convert(mode)
        if profile and isinstance(profile, bytes):
            image = to_srgb(image, profile)
        pixels = np.asarray(image if image.mode == mode else image.convert(mode))
    return _from_array(pixels)


def _white_is_zero(image: Image.Image) -> bool:
    """Pillow reverses such a TIFF's levels itself only if they have 8 bits or fewer."""
    tag = ExifTags.Base.PhotometricInterpretation
    return image.format == "TIFF" and image.getexif().get(tag) == 0


@contextmanager
def decoder_errors() -> Iterator[None]:
    """Turn whatever Pillow raises into an ImageError."""
    try:
        with warnings.catch_warnings(action="ignore"):  # of odd metadata, and of size
            yield
    except UnidentifiedImageError as error:
        raise ImageError("not an image in a known format, or its header is damaged") from error
    except Image.DecompressionBombError as error:
        raise ImageError(TOO_LARGE) from error
    except Exception as error:  # each of Pillow's decoders fails in its own way
        raise ImageError(f"the image is damaged or cut short ({str(error).strip()})") from error


def check_size(width: int, height: int) -> None:
    """Refuse an image that is past the limits."""
    if not width * height:
        raise ImageError("the image has no pixels")
    if width * height > MOST_PIXELS or max(width, height) > LONGEST_SIDE:
        raise ImageError(f"{width} x {height} is {TOO_LARGE}")


def _from_array(array: NDArray[Any]) -> Pixels:
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    if array.ndim < 2 or array.shape[2:] not in ((), (3,), (4,)) or array.dtype.kind not in "biuf":
        raise ImageError(
            "an array must hold numbers as (height, width) or (height, width, 3 or 4), "
            f"not {array.dtype} as {array.shape}"
        )
    check_size(array.shape[1], array.shape[0])
    if array.dtype != np.uint8:
        array = _to_8_bits(array)
    return _flatten(array) if array.shape[2:] == (4,) else np.ascontiguousarray(array)


def _to_8_bits(array: NDArray[Any]) -> Pixels:
    """Take white to be the first of 1, 255 and the largest value that nothing exceeds."""
    values = np.nan_to_num(array.astype(np.float32), posinf=0, neginf=0)
    values -= min(values.min(), 0)
    largest = float(values.max())
    scaled: Pixels = np.rint(values * (255 / (1 if largest <= 1 else max(largest, 255))))
    return scaled.astype(np.uint8)


def _flatten(rgba: Pixels) -> Pixels:
    """Put text on a ground that shows it; fill a picture's clear corners with its own color."""
    alpha = np.ascontiguousarray(rgba[..., 3])
    if alpha.min() == 255:
        return cv2.cvtColor(rgba, cv2.COLOR_RGBA2RGB)
    color = tuple(round(value) for value in cv2.mean(rgba, alpha)[:3])
    if alpha.mean() < 255 * MOSTLY_OPAQUE:
        color = (0, 0, 0) if sum(color) > 3 * 127 else (255, 255, 255)
    ground, image = Image.new("RGB", alpha.shape[::-1], color), Image.fromarray(rgba)
    ground.paste(image, mask=image)
    return np.asarray(ground)
