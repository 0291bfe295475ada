"""Writing a folder of images for each face, under trdg's names, and their manifest."""

import io
import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import lru_cache, partial
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import cv2
from PIL import Image

from deepfont.cores import process_pool
from deepfont.errors import DataError, FontError
from deepfont.fonts.faces import FaceFile
from deepfont.fonts.rendering.shaping import Typeface
from deepfont.io.files import write_bytes, writing
from deepfont.paper.synth import annotations
from deepfont.paper.synth.images import Painter, Sample
from deepfont.paper.synth.recipe import Boxes, NameFormat, Recipe

MANIFEST = "manifest.jsonl"
CHUNK = 250  # images in one task for a worker
UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f]|^[. ]|[. ]$')  # on any system; a dot would hide it
MOST_LISTED = 8  # missing characters in a warning
LONGEST_NAME = 60  # characters, of up to 4 bytes each
MASK, BOX_LIST, TESSERACT_BOXES, LABELS = "_mask.png", "_boxes.txt", ".box", "labels.txt"
LONGEST_TEXT = 200  # bytes, since most file systems allow 255 for a whole name
NUMBER = {NameFormat.TEXT_ID: r".*_(\d+)", NameFormat.ID_TEXT: r"(\d+)_.*"}


class _Task(NamedTuple):
    file: FaceFile
    folder: Path
    numbers: range


def synthesize(
    files: list[FaceFile],
    output: Path,
    count: int,
    recipe: Recipe,
    workers: int = 1,
    warn: Callable[[str], None] = lambda message: None,
) -> Iterator[int]:
    """Write `count` images of each face, yielding how many as they are done.

    Each image depends only on the recipe, its face and its number, so any number of workers writes
    the same files. Numbers go on from those already in a folder: nothing is overwritten.
    """
    tasks = list(_tasks(files, output, count, recipe.name_format))
    draw, failed, begun = partial(_write_images, recipe), set(), set()
    output.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        outcomes: Iterator[list[dict[str, Any]] | FontError] = map(draw, tasks)
        if workers > 1 and count * len(files) > CHUNK:
            pool = process_pool(workers, partial(cv2.setNumThreads, 0))
            stack.callback(pool.shutdown, cancel_futures=True)
            outcomes = pool.map(draw, tasks)
        for task, outcome in zip(tasks, outcomes, strict=True):
            if isinstance(outcome, FontError):
                if task.file not in failed:
                    warn(f"Skipped {task.file.path}: {outcome}")
                failed.add(task.file)
                continue
            if task.file not in begun and (message := _left_out(task.file, recipe)):
                warn(message)
            begun.add(task.file)
            _append(output / MANIFEST, map(json.dumps, outcome))
            if recipe.name_format == NameFormat.ID:
                labels = (f"{Path(row['file']).name} {row['text']}" for row in outcome)
                _append(task.folder / LABELS, labels)
            yield len(outcome)


def _left_out(file: FaceFile, recipe: Recipe) -> str | None:
    """Say which of the user's lines or words a face cannot draw, if any."""
    texts = recipe.lines or (() if recipe.characters else recipe.words)
    if not texts or not (brush := painter(file, recipe)).left_out:
        return None
    characters = ", ".join(map(repr, brush.lacking[:MOST_LISTED]))
    more = len(brush.lacking) - MOST_LISTED
    return (
        f"Left out {len(brush.left_out):,} of {len(texts):,} {'lines' if recipe.lines else 'words'}"
        f" for {file.face.name}, starting with {brush.left_out[0]!r}: it has no glyph for "
        f"{characters}{f' and {more:,} more' if more > 0 else ''}"
    )


def _tasks(files: list[FaceFile], output: Path, count: int, form: int | None) -> Iterator[_Task]:
    taken: set[str] = set()
    for file in files:
        name = UNSAFE.sub("_", file.face.name[:LONGEST_NAME])
        while name.casefold() in taken:
            name += "_"
        taken.add(name.casefold())
        first = next_number(output / name, form)
        for start in range(first, first + count, CHUNK):
            yield _Task(file, output / name, range(start, min(start + CHUNK, first + count)))


@lru_cache(1)
def painter(file: FaceFile, recipe: Recipe) -> Painter:
    """Open a face for a recipe."""
    return Painter(Typeface.open(file), recipe)


def _write_images(recipe: Recipe, task: _Task) -> list[dict[str, Any]] | FontError:
    face, rows = task.file.face, []
    try:
        brush = painter(task.file, recipe)
        for number in task.numbers:
            rng = Random(f"{recipe.seed} {task.folder.name} {number}")
            text = brush.text(number, rng)
            stem = image_stem(text, number, recipe.name_format)
            for ending, data in encode_sample(brush.draw(text, rng), text, recipe).items():
                write_bytes(task.folder / f"{stem}{ending}", data)
            where = f"{task.folder.name}/{stem}.{recipe.extension}"
            rows.append({"file": where, "font": face.name, "text": text, **face._asdict()})
    except FontError as error:
        return error
    return rows


def _append(path: Path, lines: Iterable[str]) -> None:
    with writing(path), path.open("a", encoding="utf-8") as file:
        file.write("".join(f"{line}\n" for line in lines))


def image_stem(text: str, number: int, form: int | None) -> str:
    """Name an image. As in trdg, a name has the text's letters, digits, spaces and hyphens."""
    if form is None:
        return f"{number:06}"
    if form == NameFormat.ID:
        return str(number)
    plain = re.sub(r"[^\w -]", "", unicodedata.normalize("NFKC", text))
    plain = plain.encode()[:LONGEST_TEXT].decode(errors="ignore")
    return f"{plain}_{number}" if form == NameFormat.TEXT_ID else f"{number}_{plain}"


def without_masks(images: list[Path]) -> list[Path]:
    """Leave out each `NAME_mask.png` that lies beside an image `NAME`."""
    if not (masks := [path for path in images if path.name.endswith(MASK)]):
        return images
    stems = {path.with_suffix("") for path in images}
    masks = [path for path in masks if path.parent / path.name.removesuffix(MASK) in stems]
    return sorted(set(images) - set(masks))


def next_number(folder: Path, form: int | None) -> int:
    """Return a number from which on no image in `folder` has a name that `form` would give."""
    files = [path for path in folder.glob("[!.]*") if path.suffix not in (".txt", TESSERACT_BOXES)]
    images = without_masks(files)
    pattern = re.compile(r"(\d+)" if form is None else NUMBER.get(NameFormat(form), r"(\d+)"))
    numbers = (int(found[1]) + 1 for path in images if (found := pattern.fullmatch(path.stem)))
    return max([len(images), *numbers])  # The count allows for images named in another format.


def encode_sample(sample: Sample, text: str, recipe: Recipe) -> dict[str, bytes]:
    """Return a sample's files by the endings of their names."""
    image = Image.fromarray(sample.pixels)
    files = {f".{recipe.extension}": encode_image(image, recipe.extension, recipe.mode)}
    if (places := sample.places) is None:
        return files
    if recipe.boxes == Boxes.TESSERACT:
        files[TESSERACT_BOXES] = annotations.tesseract_boxes(text, places).encode()
    pieces, places = annotations.by_word(text, places) if recipe.word_split else ([*text], places)
    if recipe.boxes == Boxes.LIST:
        files[BOX_LIST] = annotations.box_list(pieces, places).encode()
    if recipe.mask:
        files[MASK] = encode_image(Image.fromarray(annotations.mask(places)), "png", "RGB")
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
