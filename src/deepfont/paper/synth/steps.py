"""The names of the DeepFont paper's augmentations."""

from enum import StrEnum


class Step(StrEnum):
    """Steps 1 to 6, in the paper's order."""

    NOISE = "noise"
    BLUR = "blur"
    PERSPECTIVE = "perspective"
    SHADING = "shading"
    SPACING = "spacing"
    ASPECT = "aspect"
