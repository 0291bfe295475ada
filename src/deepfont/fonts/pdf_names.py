"""What a PDF's name for a font, such as "ABCDEF+Arial-BoldMT", says about its face."""

import re
from functools import cache

from deepfont.fonts.faces import Face, name_key
from deepfont.fonts.families import known_families
from deepfont.fonts.names import WEIGHT_WORDS, style_name

SUBSET_TAG = re.compile(r"^([A-Z]{6}\+)+")
# Programs number the fonts whose names they drop. A leading * marks Acrobat's guess at a scan.
MEANINGLESS = re.compile(
    r"\*.*|[\W\d_]*|\(?(unnamed|untitled|unknown)\b.*|cidfont\+.*|mstt[\da-f]+.*|tte?[\da-f]+[to]\d+"
    r"|([a-z]|tt|font|type)[\d_-]+|font",
    re.IGNORECASE,
)
ENDINGS = re.compile(r"(-Identity-[HV]|[-+_]\d{3,})+$")  # An encoding, or a serial number.
WORD_BREAK = re.compile(r"[\s,_-]+|(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z])")
VENDOR_TAGS = "MT", "PS", "PSMT"
SLOPE = r"italic|ital|it|oblique|obl|slanted|kursiv"
WEIGHTS = WEIGHT_WORDS | {"bd": 700, "medi": 500}
# Without a hyphen or a comma before them, these words belong to the family: "Times New Roman".
AFTER_HYPHEN = r"roman?|(semi|extra|ultra)? ?(condensed|cond|cn|narrow|expanded|extended)"
STYLE_WORD = "|".join((*WEIGHTS, SLOPE, "regular|regu|reg|normal"))


def face_from_pdf_name(name: str) -> Face | None:
    """Return the face that a name means, or None if it means nothing, as "CIDFont+F1" does."""
    family, style = _split(name)
    if not family:
        return None
    words = " ".join(style).lower()
    weight = next((w for word, w in WEIGHTS.items() if re.search(rf"\b({word})\b", words)), 400)
    italic = bool(re.search(rf"({SLOPE})\b", words))
    spelled = _spellings().get(name_key("".join(family)), " ".join(family))
    return Face(spelled, style_name(weight, italic), weight, italic)


def names_family(name: str, family: str) -> bool:
    """Say whether a name means a face of `family`. "Arial-Black" is in Arial and in Arial Black."""
    words, style = _split(name)
    keys = (name_key("".join(words + style[:count])) for count in range(len(style) + 1))
    return bool(words) and name_key("".join(_words(family))) in keys


def _split(name: str) -> tuple[list[str], list[str]]:
    """Return the words of the family, and the words of the style that follow them."""
    name = ENDINGS.sub("", SUBSET_TAG.sub("", name.strip()))
    if MEANINGLESS.fullmatch(name):
        return [], []
    words, hyphen = _words(name), len(_words(re.split("[-,]", name)[0]))
    end = len(words)
    while name_key("".join(words[:end])) not in _spellings():
        for start in range(max(end - 2, 1), end):  # "Extra Bold" is tried before "Bold".
            pattern = f"{STYLE_WORD}|{AFTER_HYPHEN}" if start >= hyphen else STYLE_WORD
            text = " ".join(words[start:end])
            # "LT" in capitals stands for Linotype, and "Lt" for Light.
            if text != "LT" and re.fullmatch(f"({pattern})({SLOPE})?", text, re.IGNORECASE):
                end = start
                break
        else:
            break
    return words[:end], words[end:]


def _words(name: str) -> list[str]:
    words = [word for word in WORD_BREAK.split(name) if word]
    return words[:1] + [word for word in words[1:] if word not in VENDOR_TAGS]


@cache
def _spellings() -> dict[str, str]:
    return {name_key(family): family for family in known_families()}
