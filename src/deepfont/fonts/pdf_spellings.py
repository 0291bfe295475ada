"""Spellings of font names in PDFs that no rule can undo: TeX's, and some vendors' short ones."""

import re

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
