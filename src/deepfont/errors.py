"""Errors that a user can act on. Each message is one line that names the cause."""

from pathlib import Path


class DeepFontError(Exception):
    """The base of every error that deepfont raises on purpose."""


class ImageError(DeepFontError):
    """An image is missing, empty, damaged, too large or not an image."""


class FontError(DeepFontError):
    """A font file or folder cannot be read, or a face cannot draw the text."""


class ModelError(DeepFontError):
    """An encoder, catalog or checkpoint is missing, damaged or from a later release."""


class DataError(DeepFontError):
    """A data set, word list or choice of fonts cannot be used."""


class BoxError(DataError, ValueError):
    """A box is not four numbers in the order left, top, right, bottom."""


class DownloadError(DeepFontError):
    """A font could not be downloaded."""


def check_format(path: Path, version: int, newest: int) -> None:
    """Refuse a stored file whose format `version` is past the `newest` that this release reads."""
    if version > newest:
        raise ModelError(f"{path}: made by a later release; upgrade deepfont")


def page_error(error: Exception) -> str:
    """Return the `error` of a page that failed.

    A fault of the call itself, such as a wrong box or model, is raised again: no page escapes it.
    """
    if isinstance(error.__cause__ or error, MemoryError):
        return "there was not enough memory for it"
    if isinstance(error, ImageError):
        return str(error)
    if isinstance(error, DeepFontError):
        raise error
    return f"deepfont failed unexpectedly ({type(error).__name__}: {' '.join(str(error).split())})"
