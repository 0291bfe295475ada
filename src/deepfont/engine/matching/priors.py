"""How often each face is met, which decides between faces that fit about equally well."""

import math
from collections import Counter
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
    faces = [catalog.faces[number] for number in block.faces.tolist()]
    usual = np.array([face.weight in (400, 700) and not face.italic for face in faces])
    firsts: dict[tuple[str, int | None, bool | None], int] = {}
    first = [firsts.setdefault((f.family, f.weight, f.italic), n) == n for n, f in enumerate(faces)]
    sizes = Counter(name for name, *_ in firsts)
    shares = {name: _family_odds(catalog.families, name) / n**0.5 for name, n in sizes.items()}
    odds[block.faces] = [shares[face.family] for face in faces]
    odds[block.faces] *= np.where(usual, USUAL_STYLE_ODDS, 1) * np.where(first, 1, CUT_ODDS)
    if script != MAIN:
        odds[block.faces] *= np.where(block.guessed.mean(0) > 0.6, UNSEEN_ODDS, 1)
    return np.asarray(np.log(odds / odds.sum()), np.float32)


def _family_odds(families: dict[str, Family], name: str) -> float:
    family = families[name]
    own = family.renown * (OTHER_SCRIPT_ODDS if family.other_script else 1)
    return max([own, *(TWIN_ODDS * families[t].renown for t in family.twins if t in families)])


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
