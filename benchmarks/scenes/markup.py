"""The pieces of HTML that scenes are built from."""

from collections.abc import Sequence
from random import Random

from scenes.materials import (
    BRIGHT,
    CAPITALS_ONLY,
    DARK,
    DEEP,
    ICON_NAMES,
    ICONS,
    LIGHT,
    faces,
    photographs,
)


def labelled(text: str, kind: str, css: str = "") -> str:
    """Mark text to get one label, which is read from its computed style."""
    return f'<span data-kind="{kind}" style="{css}">{text}</span>'


def words(text: str, kind: str = "plain", css: str = "") -> str:
    """Mark each word to get a label."""
    return " ".join(labelled(word, kind, css) for word in text.split())


def block(content: str, css: str = "", *, fit: bool = False) -> str:
    """Wrap content. With `fit` its lines stay whole, and its type shrinks until they fit."""
    return f'<div {"class=fit " * fit}style="{css}">{content}</div>'


def font(family: str, size: int, weight: int = 400) -> str:
    """Return CSS for the family's real face that is nearest to a weight."""
    weights = [real for real, style in faces(family) if style == "normal"]
    nearest = min(weights, key=lambda real: abs(real - weight))
    case = "text-transform:uppercase;" * (family in CAPITALS_ONLY)
    return f"font-family:'{family}';font-size:{size}px;font-weight:{nearest};{case}"


def any_font(rng: Random, families: Sequence[str], least: int, most: int) -> str:
    """Return CSS for one of the families, at a size between two and in a headline's weight."""
    weight = rng.choice([400, 400, 600, 700, 700, 900])
    return font(rng.choice(families), rng.randint(least, most), weight)


def icon(rng: Random, css: str = "") -> str:
    """Return an icon as large as the type around it."""
    style = f"font:normal 400 1em/1 '{ICONS}';text-transform:none;vertical-align:-.14em;{css}"
    return f'<i style="{style}">{rng.choice(ICON_NAMES)}</i>'


def svg(shapes: str, width: int, height: int) -> str:
    """Stretch a drawing over the whole picture, behind everything else."""
    css = "position:absolute;inset:0;width:100%;height:100%;z-index:-1"
    view = f'viewBox="0 0 {width} {height}" preserveAspectRatio="xMidYMid slice"'
    return f'<svg {view} style="{css}">{shapes}</svg>'


def photograph(rng: Random) -> str:
    """Return a part of a photograph, in other hues, as the picture's ground."""
    place = f"{rng.randint(0, 100)}% {rng.randint(0, 100)}%/{rng.randint(100, 220)}%"
    picture = f"background:url({rng.choice(photographs()).as_uri()}) {place};"
    change = f"filter:hue-rotate({rng.choice([0, rng.randint(0, 360)])}deg);"
    mirror = f"scale:{rng.choice([1, -1])} 1;"
    return block("", f"position:absolute;inset:0;z-index:-1;{picture}{change}{mirror}")


def clutter(rng: Random) -> str:
    """Return overlapping ellipses of all sizes, whose edges are as busy as a photograph's."""
    palette, shapes = rng.sample([*DARK, *DEEP, *BRIGHT, *LIGHT], 7), ""
    for radius in sorted((6 / rng.random() ** 0.6 for _ in range(900)), reverse=True):
        place = (
            f"translate({rng.randint(0, 900)} {rng.randint(0, 600)}) rotate({rng.randint(0, 180)})"
        )
        radii = f'rx="{radius:.1f}" ry="{radius * rng.uniform(0.3, 1):.1f}"'
        shapes += (
            f'<ellipse {radii} transform="{place}" fill="{rng.choice(palette)}" opacity=".8"/>'
        )
    return svg(f'<g style="filter:blur({rng.uniform(0, 2):.1f}px)">{shapes}</g>', 900, 600)


def canvas(content: str, ground: str, ink: str, size: tuple[int, int], css: str = "") -> str:
    """Return a whole picture of a fixed size, with its content in the middle."""
    shape = f"width:{size[0]}px;height:{size[1]}px;padding:20px;gap:18px;"
    middle = "display:flex;flex-direction:column;align-items:center;justify-content:center;"
    return block(content, f"{shape}{middle}text-align:center;background:{ground};color:{ink};{css}")


def sheet(content: str, ground: str, ink: str, width: int, css: str = "") -> str:
    """Return a whole picture that is as tall as its content."""
    return block(content, f"width:{width}px;padding:28px;background:{ground};color:{ink};{css}")
