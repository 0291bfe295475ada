"""The order in which a page's lines are read."""

from collections.abc import Sequence

from deepfont.imaging.frames import Frame, Point


def reading_order(outlines: Sequence[Sequence[Point]], angle: float) -> list[int]:
    """Sort lines from the top and then from the left, on a page that is turned by `angle`.

    Each outline is a line's four corners, from its top left. The result is their numbers.
    """
    upright, places = Frame(0, 0, 1, 1, -angle), []
    for number, outline in enumerate(outlines):
        (left, top), *_, (_, bottom) = (upright.point(*corner) for corner in outline)
        places.append(((top + bottom) / 2, bottom, left, number))
    rows: list[tuple[float, float, int]] = []
    foot = float("-inf")
    for middle, bottom, left, number in sorted(places):
        foot = bottom if middle > foot else foot
        rows.append((foot, left, number))
    return [number for *_, number in sorted(rows)]
