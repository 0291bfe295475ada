"""The words that name a weight, a width, a slope or an optical size."""

WEIGHT_NAMES = [
    "Thin",
    "ExtraLight",
    "Light",
    "Regular",
    "Medium",
    "SemiBold",
    "Bold",
    "ExtraBold",
    "Black",
]
WEIGHT_WORDS = {  # the compounds come first, or "Light" would be found in "Extra Light"
    r"(extra|ultra|ex|x)[ -]?(light|lt)": 200,
    r"(semi|demi)[ -]?light": 350,
    r"(semi|demi)[ -]?(bold|bd)|demi|smbd": 600,
    r"(extra|ultra|ex|x)[ -]?(bold|bd)": 800,
    r"((extra|ultra)[ -]?)?(black|heavy|blk)": 900,
    r"((extra|ultra)[ -]?)?thin|hairline": 100,
    r"light|lt": 300,
    r"medium|med|md": 500,
    r"bold": 700,
    r"book": 400,
}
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


def style_name(weight: int, italic: bool) -> str:
    """Return the usual name of a weight and slope, such as "Bold Italic"."""
    name = WEIGHT_NAMES[min(max(round(weight / 100), 1), 9) - 1]
    return f"{name} Italic".removeprefix("Regular ") if italic else name


def axis_name(tag: str, value: float) -> str:
    """Name a width or an optical size."""
    if tag == "opsz":
        return f"{value:g}pt"
    return WIDTH_NAMES[min(WIDTH_NAMES, key=lambda width: abs(width - value))]
