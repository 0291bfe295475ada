"""Drawings that stand in rows as letters do, and are no text: charts and codes."""

from random import Random

import cv2
import numpy as np

from deepfont.io.pixels import Gray, resize

BULLETS = "•▪◦–■●○□✓➢►"


def figure(width: int, height: int, rng: Random) -> Gray:
    """Return the ink of a chart or a code that fits in some size."""
    if rng.random() < 0.25:
        return _square_code(min(width, height), rng)
    ink = np.zeros((2 * height, 2 * width), np.uint8)
    rng.choices([_bars, _curves, _points, _pie, _bar_code], [5, 3, 3, 1, 2])[0](ink, rng)
    if rng.random() < 0.7:  # These are the axes, and perhaps a grid.
        ink[-2:] = ink[:, :2] = level = rng.randint(90, 255)
        step = max(4, len(ink) // rng.choice([1, 1, 4, 6]))
        ink[step::step] |= level
    return resize(ink, height, width)


def _bars(ink: Gray, rng: Random) -> None:
    ink = ink if rng.random() < 0.8 else ink.T[::-1]
    step = max(3.0, ink.shape[1] / rng.randint(4, 45))
    width, least = max(1, round(step * rng.uniform(0.3, 0.92))), rng.uniform(0, 0.5)
    for left in np.arange(step / 2, ink.shape[1], step).astype(int).tolist():
        ink[round(len(ink) * (1 - rng.uniform(least, 1))) :, left : left + width] = 255


def _bar_code(ink: Gray, rng: Random) -> None:
    left, unit = 0, rng.randint(2, 7)
    while left < ink.shape[1]:
        ink[:, left : (left := left + unit * rng.randint(1, 4))] = 255
        left += unit * rng.randint(1, 3)


def _curves(ink: Gray, rng: Random) -> None:
    count, calm = rng.randint(6, 60), rng.choice([0, 0, 0.5, 0.85])
    for _ in range(rng.choice([1, 1, 2, 3])):
        level, points = rng.random(), []
        for x in np.linspace(0, ink.shape[1], count).tolist():
            level = calm * level + (1 - calm) * rng.random()
            points.append((round(x), round(level * len(ink))))
        cv2.polylines(ink, [np.array(points)], False, (255,), rng.randint(1, 6))


def _points(ink: Gray, rng: Random) -> None:
    size, thickness = rng.randint(2, 10), rng.choice([-1, -1, 2])
    for _ in range(rng.randint(10, 90)):
        place = rng.randrange(ink.shape[1]), rng.randrange(len(ink))
        cv2.circle(ink, place, size + rng.randint(0, 3), (255,), thickness)


def _pie(ink: Gray, rng: Random) -> None:
    radius, start = min(ink.shape) // 2, 0
    while start < 360:
        sweep = start + 2, min(360, start := start + rng.randint(20, 140))
        cv2.ellipse(ink, (radius, radius), (radius, radius), 0, *sweep, (rng.randint(90, 255),), -1)
    cv2.circle(ink, (radius, radius), round(radius * rng.choice([0, 0.6])), (0,), -1)


def _square_code(side: int, rng: Random) -> Gray:
    """Draw something like a QR code."""
    count = rng.choice([21, 25, 29, 33, 45])
    cells = np.frombuffer(rng.randbytes(count**2), np.uint8).reshape(count, count) > 127
    ring = np.maximum(*np.abs(np.indices((8, 8)) - 3))
    for corner in (cells, cells[::-1], cells[:, ::-1]):
        corner[:8, :8] = (ring != 2) & (ring != 4)
    return resize(np.kron(cells, np.full((8, 8), 255)).astype(np.uint8), side)
