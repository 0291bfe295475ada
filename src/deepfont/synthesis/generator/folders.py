"""Writing a folder of images for each face, and their manifest."""

import io
import json
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import lru_cache, partial
from pathlib import Path
from random import Random
from typing import NamedTuple

import cv2
from PIL import Image

from deepfont.cores import process_pool
from deepfont.errors import FontError
from deepfont.files import write_bytes
from deepfont.fonts.faces import FaceFile
from deepfont.synthesis.generator.images import Painter
from deepfont.synthesis.generator.recipe import Recipe
from deepfont.synthesis.shaping import Typeface

MANIFEST = "manifest.jsonl"
CHUNK = 250  # images in one task for a worker
UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f]|^[. ]|[. ]$')  # on any system; a dot would hide it
MOST_LISTED = 8  # missing characters in a warning
LONGEST_NAME = 60  # characters, of up to 4 bytes each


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
    tasks = list(_tasks(files, output, count))
    draw, failed, begun = partial(_write_images, recipe), set(), set()
    output.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        outcomes: Iterator[list[dict[str, object]] | FontError] = map(draw, tasks)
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
            with (output / MANIFEST).open("a", encoding="utf-8") as manifest:
                manifest.write("".join(json.dumps(row) + "\n" for row in outcome))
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


def _tasks(files: list[FaceFile], output: Path, count: int) -> Iterator[_Task]:
    taken: set[str] = set()
    for file in files:
        name = UNSAFE.sub("_", file.face.name[:LONGEST_NAME])
        while name.casefold() in taken:
            name += "_"
        taken.add(name.casefold())
        stems = (path.stem for path in (output / name).glob("*"))
        first = max((int(stem) + 1 for stem in stems if stem.isdecimal()), default=0)
        for start in range(first, first + count, CHUNK):
            yield _Task(file, output / name, range(start, min(start + CHUNK, first + count)))


@lru_cache(1)
def painter(file: FaceFile, recipe: Recipe) -> Painter:
    """Open a face for a recipe."""
    return Painter(Typeface.open(file), recipe)


def _write_images(recipe: Recipe, task: _Task) -> list[dict[str, object]] | FontError:
    face, rows = task.file.face, []
    kind = Image.registered_extensions()[f".{recipe.extension}"]
    try:
        brush = painter(task.file, recipe)
        for number in task.numbers:
            rng = Random(f"{recipe.seed} {task.folder.name} {number}")
            text, name = brush.text(number, rng), f"{number:06}.{recipe.extension}"
            image = Image.fromarray(brush.draw(text, rng))
            image.save(data := io.BytesIO(), kind, compress_level=1)
            write_bytes(task.folder / name, data.getvalue())
            where = f"{task.folder.name}/{name}"
            rows.append({"file": where, "font": face.name, "text": text, **face._asdict()})
    except FontError as error:
        return error
    return rows
