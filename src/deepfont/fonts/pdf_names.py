"""What a PDF's name for a font, such as "ABCDEF+Arial-BoldMT", says about its face."""

import re
from functools import cache

from deepfont.fonts.faces import Face, name_key
from deepfont.fonts.families import known_families
from deepfont.fonts.styles import WEIGHT_WORDS, style_name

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
# These words name a vendor's edition of a family. "Pro" can also be part of a family's own name.
EDITION = re.compile(r"LT|Std|Com|BT|PT|EF|W1G|LTStd|LTPro|LTCom")
SLOPE = r"italic|ital|it|oblique|obli|obl|slanted|kursiv"
WEIGHTS = WEIGHT_WORDS | {"bd": 700, "medi": 500, "hv": 900, "th": 100, "ligh": 300, "bk": 400}
WIDTH = r"(semi|extra|ultra)? ?(?:(condensed|cond|cn)|(narrow|expanded|extended))"
# Without a hyphen or a comma before them, these words belong to the family: "Times New Roman".
AFTER_HYPHEN = rf"roman?|{WIDTH}"
STYLE_WORD = "|".join((*WEIGHTS, SLOPE, "regular|regu|reg|normal"))
# Computer Modern and its European form name a face by a few letters, and then by its size.
TEX_NAME = re.compile(r"(?:cm|sf|ec)([a-z]+)\d+", re.IGNORECASE)
TEX_FACES = {
    "CMUSerif-Regular": "r rm",
    "CMUSerif-Bold": "b bx rb",
    "CMUSerif-Italic": "ti sl mi",
    "CMUSerif-BoldItalic": "bxti bxsl bi bl mib",
    "CMUSansSerif-Regular": "ss",
    "CMUSansSerif-Bold": "ssbx sx",
    "CMUSansSerif-Italic": "ssi si",
    "CMUSansSerif-BoldItalic": "so",
    "CMUTypewriterText-Regular": "tt",
    "CMUTypewriterText-Italic": "itt sltt it st",
    "LatinModernRomanCaps-Regular": "csc cc",
}
BY_TEX_LETTERS = {letters: name for name, row in TEX_FACES.items() for letters in row.split()}
RESPELLINGS = {
    r"^LM([A-Z][A-Za-z]+)\d+": r"LatinModern\1",
    r"^(NimbusRomNo9L-)Medi": r"\1Bold",  # URW called the bold of its Times "Medium".
    r"^NimbusRomNo9L": "NimbusRoman",
    r"^NimbusSanL": "NimbusSans",
    r"^NimbusMonL": "NimbusMonoPS",
    r"^URWPalladioL": "P052",
    r"^CenturySchL": "C059",
    r"^URWChanceryL": "Z003",
    r"^URW(Bookman|Gothic)L": r"URW\1",
    r"^A(Garamond|Caslon)": r"Adobe\1",
    r"^(ITC)?AvantGarde(Gothic)?(ITC)?": "ITCAvantGardeGothic",
}


def respelled(name: str) -> str:
    """Spell out a name, so that "CMBX10" is "CMUSerif-Bold". Most names stay as they are."""
    if tex := TEX_NAME.fullmatch(name):
        return BY_TEX_LETTERS.get(tex[1].lower(), name)
    for pattern, spelling in RESPELLINGS.items():
        name = re.sub(pattern, spelling, name)
    return name


def face_from_pdf_name(name: str) -> Face | None:
    """Return the face that a name means, or None if it means nothing, as "CIDFont+F1" does."""
    family, style = _split(respelled(_bare(name)))
    return _face(_family_name(family), style) if family else None


def face_from_style(family: str, style: str) -> Face | None:
    """Return the face that words such as "bold-italic" mean; None if they are not a style's."""
    words = [word for word in WORD_BREAK.split(style) if word]
    one = f"({STYLE_WORD}|{AFTER_HYPHEN})"
    is_style = re.fullmatch(f"({one} ?){{1,4}}", " ".join(words), re.IGNORECASE)
    parted = re.sub(r"(?i)(?<=[a-z])(?=italic|oblique|condensed)", " ", " ".join(words))
    return _face(family, parted.split()) if is_style else None


def names_family(name: str, family: str) -> bool:
    """Say whether a name means a face of `family`. "Arial-Black" is in Arial and in Arial Black."""
    keys = {
        name_key(_family_name(words + style[:count]))
        for words, style in map(_split, {_bare(name), respelled(_bare(name))})
        for count in range(len(style) + 1)
        if words
    }
    return name_key(_family_name(_words(family))) in keys


def _face(family: str, style: list[str]) -> Face:
    words = " ".join(style).lower()
    weight = next((w for word, w in WEIGHTS.items() if re.search(rf"\b({word})\b", words)), 400)
    italic = bool(re.search(rf"({SLOPE})\b", words))
    name = style_name(weight, italic)
    if width := re.search(rf"\b{WIDTH}\b", words):
        spelled = (width[1] or "").title() + (width[3] or "condensed").title()
        name = f"{spelled} {name}".removesuffix(" Regular")
    return Face(family, name, weight, italic)


def _family_name(words: list[str]) -> str:
    """Return the table's spelling of a family, or else its words, without a vendor's edition."""
    plain = words[:1] + [word for word in words[1:] if not EDITION.fullmatch(word)]
    without_pro = plain[:1] + [word for word in plain[1:] if word != "Pro"]
    known = (_spellings().get(name_key("".join(each))) for each in (words, plain, without_pro))
    return next(filter(None, known), " ".join(plain if plain == words else without_pro))


def _bare(name: str) -> str:
    return ENDINGS.sub("", SUBSET_TAG.sub("", name.strip()))


def _split(name: str) -> tuple[list[str], list[str]]:
    """Return the words of the family, and the words of the style that follow them."""
    if MEANINGLESS.fullmatch(name) and name_key(name) not in _spellings():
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
    return {name_key("".join(_words(family))): family for family in known_families()} | {
        name_key(family): family for family in known_families()
    }
