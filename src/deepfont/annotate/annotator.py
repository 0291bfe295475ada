"""Annotating one OCR file."""

import codecs
import re
from collections.abc import Container, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, Protocol

from deepfont.annotate import alto, hocr, tsv
from deepfont.annotate.markup import SIGNATURE, read_parts
from deepfont.annotate.styles import Style, page_styles
from deepfont.annotate.words import NotOcrError, OcrPage
from deepfont.errors import DataError, DeepFontError
from deepfont.identifier import FontIdentifier
from deepfont.io.documents import open_document
from deepfont.io.files import PathLike, check_replaceable, write_bytes
from deepfont.io.loading import ImageSource, open_file, source_path
from deepfont.report.outputs import HEAD_BYTES
from deepfont.report.text import counted

MOST_BYTES = 200_000_000  # This is some 2,000 pages of hOCR.
MOST_WORDS = 1_000_000  # So is this.
WORD_MARKS = b"ocrx_word", b"ocr_word", b"String ", b"\n5\t"  # They count words without parsing.


class Format(Protocol):
    """What each of the modules `alto`, `hocr` and `tsv` has."""

    NAME: str
    SUFFIXES: tuple[str, ...]

    def read_pages(self, data: bytes) -> list[OcrPage]: ...

    def with_styles(self, data: bytes, styles: dict[int, Style]) -> bytes: ...


class OcrFile(NamedTuple):
    """A file's bytes, its format and its pages."""

    data: bytes
    format: Format
    pages: list[OcrPage]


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
    if isinstance(ocr, str) and re.search(r"^\W*<.*>|\n.*\t", ocr, re.DOTALL):
        raise DataError("`ocr` is a path or bytes, not a file's text; pass text.encode()")
    if output is not None:
        check_replaceable(Path(output), _is_annotated)
    ocr_name, image_name = source_path(ocr) or "the OCR file", source_path(image) or "the image"
    with _naming(ocr_name, DataError):
        file = read_ocr(ocr)
    if output is not None:
        _check_suffix(Path(output), file.format, Path(source_path(ocr) or "").suffix)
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
    data = file.format.with_styles(file.data, styles)
    if output is not None:
        check_replaceable(Path(output), _is_annotated)  # A file may have appeared there meanwhile.
        write_bytes(Path(output), data)
    return data


def read_ocr(source: PathLike | bytes) -> OcrFile:
    """Read hOCR, ALTO or Tesseract's TSV by its content. The errors do not name the file."""
    with open_file(source) as file:
        if file.seek(0, 2) > MOST_BYTES:
            raise DataError(f"too large: the limit is {MOST_BYTES:,} bytes")
        file.seek(0)
        data = file.read()
    if max(map(data.count, WORD_MARKS)) > MOST_WORDS:
        raise DataError(f"too large: the limit is {MOST_WORDS:,} words")
    start = data[:1024].removeprefix(codecs.BOM_UTF8).lstrip()
    if not start:
        raise DataError("the file is empty")
    if b"\0" in start[:4]:
        raise DataError("it is UTF-16, or no text at all; save it as UTF-8")
    kind: Format = tsv
    if start.startswith(b"<"):
        [root] = next(read_parts(data, lambda element: element.depth > 0))
        kind = alto if root.name == "alto" else hocr
    if not (pages := kind.read_pages(data)) and kind is not tsv:
        raise NotOcrError("this XML is not hOCR with an ocr_page, or ALTO with a Page")
    return OcrFile(data, kind, pages)


def _check_suffix(output: Path, kind: Format, own: str) -> None:
    """Refuse a name that promises another format than the OCR file's."""
    if output.suffix.lower() not in (*kind.SUFFIXES, own.lower(), ""):
        advice = f"end its name in {kind.SUFFIXES[0]}"
        raise DataError(f"{output}: the output is {kind.NAME}, as the OCR file is; {advice}")


def _other_count(given: int, found: int, ocr_name: str) -> str:
    advice = "; say with --pages which of these it holds" if given > found else ""
    return f"{counted(given, 'page')} to read, but {ocr_name} has {counted(found, 'page')}{advice}"


def _is_annotated(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
    return SIGNATURE in head or head.splitlines()[0].endswith(b"\t" + tsv.HEADS)


@contextmanager
def _naming(subject: str, kind: type[DeepFontError] = DeepFontError) -> Iterator[None]:
    """Start the message of any error with its subject. It is raised as a `kind` if it is none."""
    try:
        yield
    except DeepFontError as error:
        raise (type(error) if isinstance(error, kind) else kind)(f"{subject}: {error}") from error
