"""The words that name a weight and a slope."""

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


def style_name(weight: int, italic: bool) -> str:
    """Return the usual name of a weight and slope, such as "Bold Italic"."""
    name = WEIGHT_NAMES[min(max(round(weight / 100), 1), 9) - 1]
    return f"{name} Italic".removeprefix("Regular ") if italic else name
