"""The bytes of a synthetic image, and of the files beside it."""

import io

from PIL import Image

from deepfont.errors import DataError
from deepfont.paper.synth import annotations, names
from deepfont.paper.synth.images import Sample
from deepfont.paper.synth.recipe import Boxes, Recipe


def encode_sample(sample: Sample, text: str, recipe: Recipe) -> dict[str, bytes]:
    """Return a sample's files by the endings of their names."""
    image = Image.fromarray(sample.pixels)
    files = {f".{recipe.extension}": encode_image(image, recipe.extension, recipe.mode)}
    if (places := sample.places) is None:
        return files
    if recipe.boxes == Boxes.TESSERACT:
        files[names.TESSERACT_BOXES] = annotations.tesseract_boxes(text, places).encode()
    pieces, places = annotations.by_word(text, places) if recipe.word_split else ([*text], places)
    if recipe.boxes == Boxes.LIST:
        files[names.BOX_LIST] = annotations.box_list(pieces, places).encode()
    if recipe.mask:
        files[names.MASK] = encode_image(Image.fromarray(annotations.mask(places)), "png", "RGB")
    return files


def encode_image(image: Image.Image, extension: str, mode: str) -> bytes:
    """Save an RGB image in one of Pillow's modes. Raises DataError if the format cannot hold it."""
    kind, data = Image.registered_extensions()[f".{extension}"], io.BytesIO()
    try:
        if mode != image.mode:  # Dithering would speckle the ground.
            image = image.convert(mode, dither=Image.Dither.NONE, palette=Image.Palette.ADAPTIVE)
        image.save(data, kind, compress_level=1)
    except (OSError, ValueError) as error:
        raise DataError(f"cannot save the image as {kind}: {error}") from error
    return data.getvalue()
