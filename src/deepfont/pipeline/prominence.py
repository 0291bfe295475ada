"""The order of a page's fonts."""

from collections import Counter

from deepfont.results import Font

FURTHER_STYLE = 0.5  # Each further style of a family stands out less than another family would.


def by_prominence(fonts: list[Font]) -> tuple[Font, ...]:
    """Sort fonts so that the one which a reader sees first comes first."""
    seen, ranks = Counter[str](), []
    for font in sorted(fonts, key=_prominence, reverse=True):
        ranks.append((_prominence(font) * FURTHER_STYLE ** seen[font.matches[0].family], font))
        seen[font.matches[0].family] += 1
    return tuple(font for _, font in sorted(ranks, key=lambda rank: -rank[0]))


def _prominence(font: Font) -> float:
    """Weigh the area that a font covers by its size, so that a headline counts for more."""
    sides = [(ln.box[2] - ln.box[0], ln.box[3] - ln.box[1], ln.size_px) for ln in font.lines]
    return sum(
        max(width, height) * (size or min(width, height)) ** 2 for width, height, size in sides
    )
