"""Annotating one OCR file."""

from collections.abc import Container, Iterator
from contextlib import contextmanager
from pathlib import Path

from deepfont.annotate.alto import alto_edits
from deepfont.annotate.hocr import hocr_edits
from deepfont.annotate.ocr.markup import Edit
from deepfont.annotate.ocr.opening import OcrFile, is_alto, read_ocr
from deepfont.annotate.ocr.tsv import Table
from deepfont.annotate.styles import Style, page_styles
from deepfont.annotate.tsv import HEADS, with_columns
from deepfont.errors import DataError, DeepFontError
from deepfont.identifier import FontIdentifier
from deepfont.io.documents import open_document
from deepfont.io.files import PathLike, check_replaceable, write_bytes
from deepfont.io.loading import ImageSource, source_path
from deepfont.report.outputs import HEAD_BYTES
from deepfont.report.text import counted

SIGNATURE = b"<!-- The fonts were added by deepfont. -->"


def annotate(
    ocr: PathLike | bytes,
    image: ImageSource,
    output: PathLike | None = None,
    *,
    identifier: FontIdentifier | None = None,
    pages: Container[int] | None = None,
) -> bytes:
    """Return hOCR, ALTO or Tesseract's TSV with a font on each word, and write it to `output`.

    `ocr` is a path or a file's bytes, and `image` is its picture or PDF. `pages` are those of the
    document that the OCR file holds; by default, all. Pass one `identifier` to annotate many files.
    Raises DataError if the OCR file is damaged or is not of this image.
    """
    if output is not None:
        check_replaceable(Path(output), _is_annotated)
    ocr_name, image_name = source_path(ocr) or "the OCR file", source_path(image) or "the image"
    with _naming(ocr_name, DataError):
        file = read_ocr(ocr)
    identifier, styles = identifier or FontIdentifier(), dict[int, Style]()
    with _naming(image_name), open_document(image) as document:
        numbers = document.numbers(pages)
        if len(numbers) != len(file.pages):
            raise DataError(_other_count(len(numbers), len(file.pages), ocr_name))
        for number, ocr_page in zip(numbers, file.pages, strict=True):
            if ocr_page.words:
                page = document.page(number)
                with _naming(f"{f'page {number} ' * (document.pages > 1)}does not fit {ocr_name}"):
                    styles |= page_styles(identifier, page, ocr_page)
    data = _with_styles(file, styles)
    if output is not None:
        check_replaceable(Path(output), _is_annotated)  # A file may have appeared there meanwhile.
        write_bytes(Path(output), data)
    return data


def _other_count(given: int, found: int, ocr_name: str) -> str:
    advice = "; say with --pages which of these it holds" if given > found else ""
    return f"{counted(given, 'page')} to read, but {ocr_name} has {counted(found, 'page')}{advice}"


def _with_styles(file: OcrFile, styles: dict[int, Style]) -> bytes:
    if isinstance(content := file.content, Table):
        return with_columns(content, styles)
    edits = list((alto_edits if is_alto(content) else hocr_edits)(content, styles))
    if SIGNATURE not in content.data[:HEAD_BYTES]:
        start = content.elements[0].content_start
        edits.insert(0, Edit(start, start, SIGNATURE))
    return content.edited(edits)


def _is_annotated(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
    return SIGNATURE in head or head.splitlines()[0].endswith(b"\t" + HEADS)


@contextmanager
def _naming(subject: str, kind: type[DeepFontError] = DeepFontError) -> Iterator[None]:
    """Start the message of any error with its subject. It is raised as a `kind` if it is none."""
    try:
        yield
    except DeepFontError as error:
        raise (type(error) if isinstance(error, kind) else kind)(f"{subject}: {error}") from error
