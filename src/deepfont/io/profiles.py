"""Converting an image's colors from its ICC profile to sRGB, in which results state them."""

import io
from functools import lru_cache
from itertools import product

import numpy as np
from PIL import Image, ImageCms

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
