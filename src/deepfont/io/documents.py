"""Any input as numbered pages: one for a picture or an SVG, and several for a TIFF or a PDF."""

import math
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
from PIL import ExifTags, Image

from deepfont.errors import ImageError
from deepfont.io import loading
from deepfont.io.files import OnUnreadable, visible_files
from deepfont.io.loading import ImageSource
from deepfont.io.pages import Page, View
from deepfont.io.pixels import resize
from deepfont.io.unread import why_unread

DOCUMENT_SUFFIXES = loading.IMAGE_SUFFIXES | {".pdf"}
PDF_HEAD_BYTES = 1029  # PDF readers allow 1,024 bytes before the five of the header.
UNSET_DPI = 73  # programs write 72, or 1, when they do not know
# For each of EXIF's orientations, the ways in which the stored rows and columns run when upright.
STORED_AXES: dict[object, tuple[complex, complex]] = {
    2: (-1, 1j),
    3: (-1, -1j),
    4: (1, -1j),
    5: (1j, 1),
    6: (1j, -1),
    7: (-1j, -1),
    8: (-1j, 1),
}


class Document(NamedTuple):
    """An open input."""

    read: Callable[[int], Page]
    """Decodes the page with a number from 1 to `pages`."""
    pages: int = 1
    paged: bool = False
    """Whether the format is one that has pages."""

    def numbers(self, wanted: Container[int] | None) -> list[int]:
        """Return the numbers of the `wanted` pages. A picture is wanted in any case."""
        numbers = range(1, self.pages + 1)
        chosen = [n for n in numbers if wanted is None or not self.paged or n in wanted]
        if not chosen:
            raise ImageError(f"it has none of the pages asked for; the last is {self.pages}")
        return chosen

    def page(self, number: int) -> Page:
        """Decode a page, counted from 1."""
        if not 1 <= number <= self.pages:
            raise ImageError(f"there is no page {number}; the last is {self.pages}")
        return self.read(number)


@contextmanager
def open_document(source: ImageSource) -> Iterator[Document]:
    """Open an input by its content, whatever its name."""
    if isinstance(source, np.ndarray):
        yield Document(lambda _: Page(loading.load_image(source)))
    elif isinstance(source, Image.Image):
        yield Document(lambda _: _image_page(source))
    else:
        with loading.open_file(source) as file:
            yield _open(file)


def find_documents(folder: Path, on_unreadable: OnUnreadable | None = None) -> list[Path]:
    """List the images and PDFs at any depth, by their names or else by their content."""
    return [
        path
        for path in visible_files(folder, None, on_unreadable)
        if path.suffix.lower() in DOCUMENT_SUFFIXES or (path.is_file() and _opens(path))
    ]


def is_pdf(path: Path) -> bool:
    """Say whether a path is a file that is named as a PDF, or starts as one."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return path.suffix.lower() == ".pdf" or file.read(5) == b"%PDF-"
    return False


def _opens(path: Path) -> bool:
    try:
        with open_document(path):
            return True
    except ImageError:
        return False


def _open(file: IO[bytes]) -> Document:
    if loading.is_svg(file.read(loading.SVG_HEAD_BYTES)):
        from deepfont.io.svg.document import draw_svg

        return Document(lambda _: draw_svg(file))
    try:
        image = loading.open_image(file)
    except ImageError:
        file.seek(0)
        head = file.read(PDF_HEAD_BYTES)
        if b"%PDF-" not in head or why_unread(head):
            raise
        from deepfont.io.pdf import document as pdf

        return Document(partial(pdf.draw_page, file), pdf.count_pages(file), paged=True)
    if image.format != "TIFF":  # the frames of an animation are not pages
        return Document(lambda _: _image_page(image))
    frames = _page_frames(image)

    def read(number: int) -> Page:
        with loading.decoder_errors():
            image.seek(frames[number - 1])
        return _image_page(image)

    return Document(read, len(frames), paged=True)


def _page_frames(image: Image.Image) -> list[int]:
    """List a TIFF's frames, less thumbnails. One that is cut off is listed, to get its error."""
    frames: list[int] = []
    with loading.decoder_errors():
        for frame in count():
            try:
                image.seek(frame)
            except EOFError:
                break
            except (TypeError, OSError, ValueError, SyntaxError):
                return [*frames, frame]
            if not _is_thumbnail(image.getexif()):
                frames.append(frame)
    return frames or [0]


def _is_thumbnail(tags: Image.Exif) -> bool:
    """TIFF has an old and a new tag that mark a frame as a smaller copy of another."""
    old, new = tags.get(ExifTags.Base.SubfileType), tags.get(ExifTags.Base.NewSubfileType)
    return old == 2 or new in (1, 3)


def _image_page(image: Image.Image) -> Page:
    loading.check_size(*image.size)
    with loading.decoder_errors():
        exif = image.getexif()
        orientation = exif.get(ExifTags.Base.Orientation)  # Decoding a TIFF removes this tag.
    pixels, dpi = loading.decode(image), None
    height, width = pixels.shape[:2]
    stored = _before_turning(orientation, width, height)
    across, down = (float(value) for value in image.info.get("dpi", (0, 0)))
    if math.isfinite(across + down) and min(across, down) > UNSET_DPI and not _is_photo(exif):
        dpi = round(across, 1)
        if 1.2 < across / down < 4 and width == image.width:  # A fax's rows are far apart.
            loading.check_size(width, taller := round(height * across / down))
            pixels = resize(pixels, taller, width)
            stored = View(width, height, down=1j * taller / height)
    return Page(pixels, dpi, stored=stored)


def _is_photo(exif: Image.Exif) -> bool:
    """A camera states a resolution, but cannot know how large its subject is."""
    with loading.decoder_errors():
        return ExifTags.Base.ExposureTime in exif.get_ifd(ExifTags.IFD.Exif)


def _before_turning(orientation: object, width: int, height: int) -> View | None:
    """Return where the stored picture lies in the upright one, which has the given size."""
    if orientation not in STORED_AXES:
        return None
    across, down = STORED_AXES[orientation]
    origin = complex(width * ((across + down).real < 0), height * ((across + down).imag < 0))
    size = (width, height) if across.real else (height, width)
    return View(*size, origin, across, down)
