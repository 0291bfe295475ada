"""Errors that a user can act on. Each message is one line that names the cause."""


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
