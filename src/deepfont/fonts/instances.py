"""The faces that a variable font stands for."""

import uharfbuzz as hb

from deepfont.fonts.faces import Axes
from deepfont.fonts.name_records import read_name
from deepfont.fonts.styles import style_name

WIDTH_NAMES = {
    50: "UltraCondensed",
    62.5: "ExtraCondensed",
    75: "Condensed",
    87.5: "SemiCondensed",
    100: "Normal",
    112.5: "SemiExpanded",
    125: "Expanded",
    150: "ExtraExpanded",
    200: "UltraExpanded",
}
MOST_INSTANCES = 400


def list_instances(font: hb.Font) -> list[tuple[str, Axes]]:
    """Return the name and place of each named instance.

    Many fonts name only their weights. Those are repeated at both ends of a width or optical size
    that no instance explores.
    """
    axes = {axis.tag: axis for axis in font.face.axis_infos}
    instances = [
        (name, dict(zip(axes, instance.design_coords, strict=True)))
        for instance in font.face.named_instances
        if (name := read_name(font, instance.subfamily_name_id))
    ]
    if not instances and (axis := axes.get("wght")):  # web fonts are often stripped of them
        weights = [w for w in range(100, 1000, 100) if axis.min_value <= w <= axis.max_value]
        italic = bool(font.get_style_value(hb.StyleTag.ITALIC))
        instances = [(style_name(weight, italic), {"wght": float(weight)}) for weight in weights]
    for tag in ("wdth", "opsz"):
        if (axis := axes.get(tag)) and len(used := {at.get(tag) for _, at in instances}) == 1:
            usual = used.pop() or axis.default_value
            instances += [
                (f"{axis_name(tag, end)} {name}".removesuffix(" Regular"), at | {tag: end})
                for end in (axis.min_value, axis.max_value)
                if abs(end - usual) > 0.08 * usual
                for name, at in instances
            ]
    return [(name, tuple(at.items())) for name, at in instances[:MOST_INSTANCES]]


def axis_name(tag: str, value: float) -> str:
    """Name a width or an optical size."""
    if tag == "opsz":
        return f"{value:g}pt"
    return WIDTH_NAMES[min(WIDTH_NAMES, key=lambda width: abs(width - value))]
