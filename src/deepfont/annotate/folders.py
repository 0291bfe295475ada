"""Annotating a folder of OCR files, each with its picture from another folder."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from deepfont.annotate.annotator import annotate, read_ocr
from deepfont.annotate.words import NotOcrError
from deepfont.batch.job import Job
from deepfont.cores import KILLED, map_on_cores
from deepfont.errors import DataError, DeepFontError, page_error
from deepfont.io.documents import DOCUMENT_SUFFIXES
from deepfont.io.files import visible_files

OCR_SUFFIXES = frozenset({".hocr", ".html", ".htm", ".xhtml", ".xml", ".alto", ".tsv"})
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
        # Tesseract's PDF, or a drawing from `retype`, may have the name of the picture.
        found = [image for image in found if image.suffix.lower() not in (".pdf", ".svg")] or found
        if found or _may_be_ocr(path):
            pairs.append(Pair(path, found, output / place, wanted))
    if not pairs:
        raise DataError(f"{ocr}: the folder has no hOCR, ALTO or TSV files")
    return pairs


def annotate_pairs(job: Job, pairs: list[Pair], workers: int) -> Iterator[str | None]:
    """Annotate the files in order, and yield for each the reason why it failed, or None."""
    job.load()
    run = partial(_annotate_pair, job)
    if workers == 1:
        return map(run, pairs)
    return map_on_cores(run, pairs, workers, lambda pair: f"{pair.ocr}: {KILLED}")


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
    except DeepFontError as error:
        return str(error)
    except OSError as error:
        return f"{error.filename or pair.output}: {str(error.strerror).lower()}"
    except Exception as error:  # One file must not cost the others.
        return f"{pair.ocr}: {page_error(error)}"
    return None
