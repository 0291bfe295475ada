"""How often each face is met, which decides between faces that fit about equally well."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from deepfont.engine.catalog.store import MAIN, Catalog
from deepfont.fonts.faces import Family
from deepfont.io.pixels import Floats

USUAL_STYLE_ODDS = 3.0  # Regular and Bold are this much likelier than a family's other faces.
OTHER_SCRIPT_ODDS = 0.4  # Latin text is seldom set in a family that was made for another script.
CUT_ODDS = 0.15  # The odds of another cut, against the first face of its weight and slope.
TWIN_ODDS = 0.1  # A twin may be an older release of a well-known family, with this of its odds.
UNSEEN_ODDS = 0.3  # The odds of a face that was never seen in a script, and may not have it.
LANGUAGES = "zh", "ja", "ko"
OTHER_LANGUAGE = 0.03  # The odds that CJK text is set in a font made for another language.
HAN_IN_JAPANESE = 3  # Japanese has about this many Han characters in a row.
NEVER = 1e-30  # The odds of a face that does not have the script.


def log_priors(catalog: Catalog, script: str) -> Floats:
    """Return (faces,) log probabilities of meeting each face in a script."""
    block, odds = catalog.blocks[script], np.full(len(catalog.faces), NEVER)
    names, _, weights, slopes = zip(
        *map(catalog.faces.__getitem__, block.faces.tolist()), strict=True
    )
    numbers = {name: number for number, name in enumerate(catalog.families)}
    family = np.fromiter(map(numbers.__getitem__, names), np.intp)
    weight, italic = (np.nan_to_num(np.array(column, float)) for column in (weights, slopes))
    is_usual = ((weight == 400) | (weight == 700)) & (italic == 0)
    firsts = np.unique((family * 2 + italic) * 2000 + weight, return_index=True)[1]
    cuts = np.full(len(family), CUT_ODDS)
    cuts[firsts] = 1
    shares = _family_odds(catalog.families)[family] / np.sqrt(np.bincount(family[firsts])[family])
    odds[block.faces] = shares * np.where(is_usual, USUAL_STYLE_ODDS, 1) * cuts
    if script != MAIN:
        odds[block.faces] *= np.where(block.guessed.mean(0) > 0.6, UNSEEN_ODDS, 1)
    return np.asarray(np.log(odds / odds.sum()), np.float32)


def _family_odds(families: dict[str, Family]) -> Floats:
    odds = [f.renown * (OTHER_SCRIPT_ODDS if f.other_script else 1) for f in families.values()]
    for number, family in enumerate(families.values()):
        for twin in family.twins:
            odds[number] = max(odds[number], TWIN_ODDS * families.get(twin, Family()).renown)
    return np.array(odds)


def language_odds(counts: Floats) -> dict[str | None, float]:
    """Return log odds for a family's language, given a text's counts of Han, kana and Hangul.

    Japanese seldom goes far without kana, nor Korean without Hangul, and Chinese has neither.
    """
    han, kana, hangul = counts.tolist()
    if max(kana, hangul) > max(1, 0.1 * han):
        odds = {"ja" if kana > hangul else "ko": 1.0}
    else:
        odds = {"zh": 1, "ja": math.exp(-han / HAN_IN_JAPANESE)}
    return {None: 0} | {key: math.log(OTHER_LANGUAGE + odds.get(key, 0)) for key in LANGUAGES}


def favored_priors(priors: Floats, faces: Sequence[int] | NDArray[np.intp] | None) -> Floats:
    """Return log priors by which some faces are met as often as all the others together."""
    if faces is None or priors[faces].max() < np.log(NEVER) / 2:
        return priors
    halves = priors.copy()
    halves[faces] -= np.logaddexp.reduce(priors[faces])
    return np.asarray(halves - np.logaddexp.reduce(halves))
