"""Pictures without text. Any font that is named for one is a mistake."""

from itertools import product
from random import Random

from scenes.markup import block, canvas, clutter, icon, photograph, svg
from scenes.materials import BRIGHT, DEEP, colors

SIZE = 720, 480


def photo(rng: Random) -> str:
    return canvas(photograph(rng), "#000", "#fff", SIZE)


def shapes(rng: Random) -> str:
    return canvas(clutter(rng), "#888", "#fff", SIZE)


def texture(rng: Random) -> str:
    """A rough surface, such as plaster or bark, is lit from the side."""
    grain = " ".join(f"{rng.uniform(0.005, 0.12):.3f}" for _ in "xy")
    relief = f"""<filter id="relief">
        <feTurbulence baseFrequency="{grain}" numOctaves="3" seed="{rng.randrange(999)}"/>
        <feDiffuseLighting surfaceScale="{rng.randint(2, 9)}" lighting-color="{rng.choice(BRIGHT)}">
          <feDistantLight azimuth="{rng.randint(0, 360)}" elevation="40"/></feDiffuseLighting>
        </filter><rect width="720" height="480" filter="url(#relief)"/>"""
    return _drawing(rng, relief)


def icons(rng: Random) -> str:
    """Icons stand in rows, as in a toolbar."""
    ground, ink, _ = colors(rng)
    css = f"display:flex;font-size:{rng.randint(22, 64)}px;gap:{rng.uniform(0.2, 1):.1f}em"
    rows = [block("".join(icon(rng) for _ in range(5)), css) for _ in range(rng.randint(1, 3))]
    return canvas("".join(rows), ground, ink, SIZE)


def bar_chart(rng: Random) -> str:
    count, color = rng.randint(5, 24), rng.choice([*DEEP, "currentColor"])
    step, fill = 600 / count, rng.uniform(0.4, 0.85)
    path = "".join(f"M{70 + step * (n + 0.5)} 420v{-rng.randint(30, 340)}" for n in range(count))
    return _chart(rng, f'<path d="{path}" stroke="{color}" stroke-width="{step * fill}"/>')


def line_chart(rng: Random) -> str:
    marks = ""
    for color in rng.sample(DEEP, 2):
        level, step = rng.randint(150, 320), rng.choice([15, 30, 60])
        points = [(x, level + rng.randint(-50, 50)) for x in range(80, 670, step)]
        path = " ".join(f"{x},{y}" for x, y in points)
        marks += f'<polyline points="{path}" stroke="{color}" stroke-width="2" fill="none"/>'
        marks += "".join(f'<circle cx="{x}" cy="{y}" r="4" fill="{color}"/>' for x, y in points)
    return _chart(rng, marks)


def qr_code(rng: Random) -> str:
    """Random modules lie between the three squares that a scanner looks for."""
    count, path = rng.choice([21, 25, 33]), ""
    corners = (3, 3), (3, count - 4), (count - 4, 3)
    for x, y in product(range(count), repeat=2):
        ring = min(max(abs(x - a), abs(y - b)) for a, b in corners)
        if ring in (0, 1, 3) or (ring > 4 and rng.random() < 0.5):
            path += f"M{x} {y}h1v1h-1z"
    place = f"translate(200 60) scale({rng.randint(140, 360) // count})"
    return _drawing(rng, f'<path d="{path}" transform="{place}" fill="currentColor"/>')


def barcode(rng: Random) -> str:
    x, height, path = 140, rng.randint(40, 180), ""
    while x < 560:
        width = 3 * rng.randint(1, 4)
        path += f"M{x} 160h{width}v{height}h{-width}z"
        x += width + 3 * rng.randint(1, 3)
    return _drawing(rng, f'<path d="{path}" fill="currentColor"/>')


def _chart(rng: Random, marks: str) -> str:
    ticks = "".join(f"M54 {y}h6" for y in range(60, 421, 60))
    axes = f'<path d="M60 50V420H680{ticks}" stroke="currentColor" fill="none"/>'
    return _drawing(rng, axes + marks)


def _drawing(rng: Random, marks: str) -> str:
    ground, ink, _ = colors(rng)
    return canvas(svg(marks, *SIZE), ground, ink, SIZE)


SCENES = photo, shapes, texture, icons, bar_chart, line_chart, qr_code, barcode
