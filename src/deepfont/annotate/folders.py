"""Annotating a folder of OCR files, each with its picture from another folder."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import cv2

from deepfont.annotate.annotator import annotate
from deepfont.annotate.ocr.opening import OCR_SUFFIXES, read_ocr
from deepfont.annotate.ocr.words import NotOcrError
from deepfont.batch.job import Job
from deepfont.cores import process_pool
from deepfont.errors import DataError, DeepFontError
from deepfont.io.documents import DOCUMENT_SUFFIXES
from deepfont.io.files import visible_files

NUMBERED = re.compile(r"(.+)-(\d+)")  # This is how pdftoppm names the pages of a PDF.


class Pair(NamedTuple):
    """An OCR file, the pictures that have its name, and where its annotated copy goes."""

    ocr: Path
    images: list[Path]
    output: Path
    pages: Container[int] | None


def pair_files(ocr: Path, images: Path, output: Path, pages: Container[int] | None) -> list[Pair]:
    """Pair the files that have the same path within their folders, apart from their endings."""
    if output.resolve() == ocr.resolve():
        raise DataError(f"{output}: the annotated files need a folder of their own")
    named: dict[Path, list[Path]] = defaultdict(list)
    for path in visible_files(images, DOCUMENT_SUFFIXES):
        for name in path.name, path.stem:
            named[path.relative_to(images).with_name(name)].append(path)
    pairs, written = [], output.resolve()
    for path in visible_files(ocr, OCR_SUFFIXES):
        if path.resolve().is_relative_to(written) and not ocr.resolve().is_relative_to(written):
            continue
        place = path.relative_to(ocr)
        stem = place.with_name(place.stem.removesuffix(".alto").removesuffix(".hocr"))
        found, wanted = named[stem], pages
        if not found and (numbered := NUMBERED.fullmatch(stem.name)):
            found, wanted = named[stem.with_name(numbered[1])], {int(numbered[2])}
        # Tesseract can also write a PDF, which has the name of the picture that it read.
        found = [image for image in found if image.suffix.lower() != ".pdf"] or found
        if found or _may_be_ocr(path):
            pairs.append(Pair(path, found, output / place, wanted))
    if not pairs:
        raise DataError(f"{ocr}: the folder has no hOCR, ALTO or TSV files")
    return pairs


def annotate_pairs(job: Job, pairs: list[Pair], workers: int) -> Iterator[str | None]:
    """Annotate the files in order, and yield for each the reason why it failed, or None."""
    job.load()
    if workers == 1:
        yield from map(partial(_annotate_pair, job), pairs)
        return
    pool = process_pool(workers, _use_one_core)
    try:
        yield from pool.map(partial(_annotate_pair, job), pairs)
    finally:
        pool.shutdown(cancel_futures=True)


def _may_be_ocr(path: Path) -> bool:
    """Tell an OCR file, even a damaged one, from other XML and tables, such as a METS file."""
    try:
        read_ocr(path)
    except DeepFontError as error:
        return not isinstance(error, NotOcrError)
    return True


def _annotate_pair(job: Job, pair: Pair) -> str | None:
    if len(pair.images) != 1:
        names = " and ".join(image.name for image in pair.images)
        return f"{pair.ocr}: " + (
            f"{names} both have its name" if names else "no picture has its name"
        )
    try:
        annotate(pair.ocr, pair.images[0], pair.output, identifier=job.identifier, pages=pair.pages)
    except (DeepFontError, OSError) as error:
        return str(error)
    return None


def _use_one_core() -> None:
    cv2.setNumThreads(0)
