"""A picture in, and the same picture with live or changed text out."""

import io
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageCms, ImageOps

from deepfont.annotate.annotator import read_ocr
from deepfont.annotate.fitting import placings
from deepfont.errors import DataError, DeepFontError, ImageError
from deepfont.identifier import FontIdentifier
from deepfont.io.documents import open_document
from deepfont.io.files import PathLike, check_replaceable, same_place, write_bytes
from deepfont.io.loading import ImageSource, decoder_errors, open_file, open_image, source_path
from deepfont.io.pages import Page
from deepfont.io.pixels import Pixels
from deepfont.report import drawings
from deepfont.results import Line, Result
from deepfont.retype.editing import replacements, with_texts
from deepfont.retype.font_files import FontFiles
from deepfont.retype.lettering import Lettering
from deepfont.retype.painting import erase, paint
from deepfont.retype.runs import Run, fit_font
from deepfont.retype.svg import is_retyped, write_svg

UNSPACED = re.compile(r"[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef]+")


@dataclass(frozen=True)
class Picture:
    """A page, both as it is matched and as its file stores it."""

    page: Page
    pixels: Pixels
    """Opaque sRGB."""
    stored: Pixels
    """RGB or RGBA, in the colors of `profile`."""
    profile: bytes | None = None

    @classmethod
    def open(cls, image: ImageSource, page: int = 1) -> Self:
        """Decode a path, a file's bytes, a PIL image or an array. Raises ImageError."""
        with open_document(image) as document:
            own = document.page(page)
        pixels = cv2.cvtColor(own.whole, cv2.COLOR_GRAY2RGB) if own.whole.ndim == 2 else own.whole
        stored, profile = (None, None) if document.pages > 1 else _as_stored(image)
        if stored is None or stored.shape[:2] != pixels.shape[:2]:
            return cls(own, pixels, pixels)
        return cls(own, pixels, stored, profile)

    def in_own_colors(self, colors: Pixels) -> Pixels:
        """Convert sRGB pixels to the picture's profile."""
        if self.profile:
            with suppress(ImageCms.PyCMSError, OSError):  # Viewers ignore a damaged profile too.
                profiles = ImageCms.createProfile("sRGB"), io.BytesIO(self.profile)
                return np.asarray(ImageCms.profileToProfile(Image.fromarray(colors), *profiles))
        return colors

    def png(self, stored: Pixels) -> bytes:
        """Encode a changed copy of `stored`, with the picture's profile and resolution."""
        exif, file = Image.Exif(), io.BytesIO()
        exif[ExifTags.Base.Software] = drawings.SIGNATURE
        dpi = self.page.dpi and (self.page.dpi, self.page.dpi)
        image = Image.fromarray(stored)
        image.save(file, "PNG", exif=exif, dpi=dpi, icc_profile=self.profile, compress_level=3)
        return file.getvalue()


@dataclass(frozen=True)
class Retyping:
    """A picture with faces fitted to its runs. A change returns a new one."""

    picture: Picture
    runs: tuple[Run, ...]

    @classmethod
    def fit(
        cls,
        picture: Picture,
        result: Result,
        files: FontFiles,
        ocr: PathLike | bytes | None = None,
        *,
        join: bool = True,
    ) -> Self:
        """Fit a result's runs, and keep them in the order of reading.

        With `join`, runs of one look on one line become one. Without it, each keeps its box.
        """
        words, runs = [] if ocr is None else _ocr_words(ocr, picture.page, result), []
        for font in result.fonts:
            texts = [_words_in(words, line) for line in font.lines]
            runs += fit_font(picture.pixels, font, files, texts, join=join)
        runs.sort(key=lambda run: (run.line.row, run.line.place))
        return cls(picture, tuple(runs))

    def replaced(self, pairs: Iterable[tuple[str, str]]) -> Self:
        """Change each pair's old words to its new ones, wherever they are."""
        return self.with_texts(replacements(self.runs, pairs))

    def with_texts(self, texts: Mapping[int, str]) -> Self:
        """Give some runs, by their places in `runs`, new texts.

        Raises DataError for a run that stays as pixels, and FontError for a letter that its face
        lacks.
        """
        return replace(self, runs=tuple(with_texts(self.runs, texts, self.picture.pixels)))

    def ground(self) -> bytes:
        """Return a PNG without the letters of any run that is set again."""
        return self.picture.png(self._erased(self.runs))

    def svg(self) -> bytes:
        """Return the ground with live text over it."""
        height, width = self.picture.pixels.shape[:2]
        return write_svg(self.ground(), (width, height), _letterings(self.runs))

    def png(self, *, every_run: bool = False) -> bytes:
        """Return the picture with its changed runs drawn again, or else with all that can be."""
        runs = [run for run in self.runs if run.changed or every_run]
        pixels = self._erased(runs)
        for lettering in _letterings(runs):
            paint(pixels, lettering, self.picture.in_own_colors)
        return self.picture.png(pixels)

    def _erased(self, runs: Sequence[Run]) -> Pixels:
        pixels, chosen = self.picture.stored.copy(), set(map(id, runs))
        spared = [run.patch for run in self.runs if run.patch and id(run) not in chosen]
        erase(pixels, [run.patch for run in runs if run.patch], spared)
        return pixels


def retype(
    image: ImageSource,
    output: PathLike | None = None,
    *,
    replace: Mapping[str, str] | Iterable[tuple[str, str]] = (),
    ocr: PathLike | bytes | None = None,
    download: bool = False,
    catalog: PathLike | None = None,
    page: int = 1,
    identifier: FontIdentifier | None = None,
) -> Retyping:
    """Set a picture's text again in its own fonts, and write it to `output`, an SVG or a PNG.

    `replace` maps old words to new ones. `ocr` is hOCR, ALTO or TSV with the picture's words. Fonts
    come from `catalog`, earlier downloads and the system, and only with `download` from the
    network. Pass one `identifier` to retype many pictures.
    """
    if output is not None:
        _check_output(Path(output), image)
    try:
        picture = Picture.open(image, page)
    except ImageError as error:
        raise ImageError(f"{source_path(image) or 'the image'}: {error}") from error
    identifier = identifier or FontIdentifier(catalog=catalog, with_builtin=True)
    result = identifier.identify(image, page=page)
    files = (
        FontFiles.of_catalog(Path(catalog), download=download)
        if catalog
        else FontFiles(download=download)
    )
    pairs = replace.items() if isinstance(replace, Mapping) else replace
    retyping = Retyping.fit(picture, result, files, ocr).replaced(pairs)
    if output is not None:
        data = retyping.svg() if Path(output).suffix.lower() == ".svg" else retyping.png()
        _check_output(Path(output), image)  # A file may have appeared there meanwhile.
        write_bytes(Path(output), data)
    return retyping


def _check_output(path: Path, image: ImageSource) -> None:
    if (source := source_path(image)) and same_place(source, path):
        raise DataError(f"{path}: the output would overwrite the picture")
    if path.suffix.lower() == ".svg":
        check_replaceable(path, is_retyped)
    elif path.suffix.lower() == ".png":
        drawings.check_drawing(path)
    else:
        raise DataError(f"{path}: the output's name must end in .svg or .png")


def _letterings(runs: Iterable[Run]) -> list[Lettering]:
    return [run.live for run in runs if run.live and run.text]


def _as_stored(image: ImageSource) -> tuple[Pixels | None, bytes | None]:
    """Return a picture's own pixels and profile, if matching flattened or converted them."""
    if isinstance(image, np.ndarray):
        return image if image.shape[2:] == (4,) and image.dtype == np.uint8 else None, None
    if not isinstance(image, Image.Image):
        with suppress(ImageError), open_file(image) as file:  # A PDF is not opened.
            return _as_stored(open_image(file))
        return None, None
    profile = image.info.get("icc_profile") if image.mode in ("RGB", "RGBA", "P") else None
    if image.mode.startswith("I") or not (profile or image.has_transparency_data):
        return None, None
    with decoder_errors():
        mode = "RGBA" if image.has_transparency_data else "RGB"
        return np.asarray(ImageOps.exif_transpose(image).convert(mode)), profile


def _ocr_words(ocr: PathLike | bytes, page: Page, result: Result) -> list[tuple[complex, str]]:
    """Return the middle and the text of each word. The file has every page, or only this one."""
    try:
        pages = read_ocr(ocr).pages
        if len(pages) not in (1, result.pages):
            raise DataError(f"it has {len(pages)} pages, and the picture has {result.pages}")
        own = pages[result.page - 1 if len(pages) > 1 else 0]
        placed = [np.reshape(placing.boxes, (-1, 2, 2)).mean(1) for placing in placings(page, own)]
    except DeepFontError as error:
        raise DataError(f"{source_path(ocr) or 'the OCR file'}: {error}") from error
    runs = np.reshape([line.box for font in result.fonts for line in font.lines], (-1, 2, 1, 2))
    # If the OCR fits in two ways, the right one has more of its words in runs.
    middles = max(placed, key=lambda at: ((runs[:, 0] <= at) & (at <= runs[:, 1])).all(2).sum())
    return [(complex(*middle), word.text) for middle, word in zip(middles, own.words, strict=True)]


def _words_in(words: list[tuple[complex, str]], line: Line) -> str:
    """Join the words whose middles are in a run. Chinese and Japanese have no spaces."""
    outline, text = np.array(line.polygon, np.float32), ""
    for middle, word in words if line.polygon else ():
        if word.strip() and cv2.pointPolygonTest(outline, (middle.real, middle.imag), False) >= 0:
            is_joined = not text or UNSPACED.fullmatch(text[-1] + word[0])
            text += word if is_joined else f" {word}"
    return text
