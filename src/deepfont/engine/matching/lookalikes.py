"""The open faces that are nearest to some letters, or to a face."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deepfont.engine.catalog.blocks import best_places
from deepfont.engine.catalog.specimens import Description
from deepfont.engine.catalog.store import MAIN, Catalog
from deepfont.engine.matching.designs import SMALL_CAPITALS, Designs
from deepfont.engine.matching.priors import language_odds
from deepfont.engine.matching.search import Search
from deepfont.engine.reading.evidence import Evidence
from deepfont.fonts.alphabets import Alphabet
from deepfont.fonts.faces import Face, Family
from deepfont.fonts.styles import style_name
from deepfont.io.pixels import Floats

SHORT_LIST = 256
VOTERS = 5  # The faces that are nearest to an unknown font tell its kind and its slope.
PERFECT = 1.02  # A face's distance is this less its similarity, so it is never zero.
# A face is ranked by its distance, times its family's renown to this power and times these factors.
RENOWN_POWER = -0.055
STAND_IN = 0.6  # It is a copy of the font, or was drawn to replace it.
USUAL_STAND_IN = 0.6  # It is also the best-known one, which has the same widths if any has.
SAME_WEIGHT = 0.7  # It is a stand-in, and its weight has the same name.
LACKS_KIND = 2.2  # The font is rounded, for example, and this one is not.
ADDS_KIND = 1.4  # It is rounded, for example, and the font is plain.
OTHER_SLOPE = 1.3
OTHER_SCRIPT = 2.5  # It was made for another script, and the text is Latin.
OTHER_LANGUAGE = 4.0  # It was made for Japanese, for example, and the text is not Japanese.
NO_PACKAGE = 1.1


class Sample(NamedTuple):
    """What to find lookalikes for."""

    evidence: Evidence
    kind: str | None
    italic: bool
    language: str | None
    face: Face | None = None
    """The font, if it is known."""


class Lookalikes:
    """Ranks open faces by how well they would take a font's place."""

    def __init__(self, catalog: Catalog, designs: Designs) -> None:
        self._catalog, self._designs = catalog, designs
        self._searches: dict[str, Search] = {}
        self._factors: dict[tuple[str | None, str | None, bool], Floats] = {}

    def sample_of_letters(self, evidence: Evidence, similarity: Floats | None = None) -> Sample:
        """Take the letters of an unknown font, with their (faces,) `similarity` if it is known."""
        if similarity is None:
            similarity = self._search(evidence.alphabet).compare(evidence).similarity
        voters = [self._designs.faces[number] for number in best_places(similarity, VOTERS)]
        ((kind, _),) = Counter(self._designs.families[f.family].kind for f in voters).most_common(1)
        italic = 2 * sum(bool(face.italic) for face in voters) > len(voters)
        if evidence.alphabet.spells:
            return Sample(evidence, kind, italic, None)
        odds = language_odds(evidence.counts)
        return Sample(evidence, kind, italic, max(filter(None, odds), key=odds.__getitem__))

    def sample_of_face(self, number: int, alphabet: Alphabet) -> Sample:
        """Take one of the catalog's faces, in a script that it has."""
        block, face = self._catalog.blocks[alphabet.script], self._designs.faces[number]
        evidence = evidence_of(block.description(block.column(number) or 0), alphabet)
        family = self._designs.families[face.family]
        language = None if alphabet.spells else family.language
        return Sample(evidence, family.kind, bool(face.italic), language, face)

    def nearest(
        self, sample: Sample, top: int, *, to_download: bool = False
    ) -> list[tuple[int, float]]:
        """Return the best face of each of the `top` designs, with its similarity.

        The faces are those on offer that are open, or the user's own. With `to_download`, they are
        any that a package has.
        """
        designs, search = self._designs, self._search(sample.evidence.alphabet)
        faces = search.block.faces.astype(np.intp)
        if not len(faces := faces[(self._packaged if to_download else self._usable)[faces]]):
            return []
        factors = self._face_factors(sample)
        rough = (search.by_style(sample.evidence) - PERFECT) * factors
        faces = faces[best_places(rough[faces], max(SHORT_LIST, 20 * top))]
        similarity = search.compare(sample.evidence, among=faces).similarity
        leans = np.array([bool(designs.faces[number].italic) for number in faces.tolist()])
        slopes = np.where((leans != sample.italic) & (sample.kind != "script"), OTHER_SLOPE, 1)
        distances = (PERFECT - similarity[faces]) * factors[faces] * slopes
        found: list[tuple[int, float]] = []
        used: set[str] = set()
        for number in faces[distances.argsort()].tolist():
            family, style, weight, italic = designs.faces[number]
            # A package has only the usual width and optical size.
            is_cut = to_download and style != style_name(weight or 400, bool(italic))
            if family not in used and similarity[number] > 0 and not is_cut:
                used |= {family, *designs.families[family].twins}
                found.append((self._best_known(number, faces), float(similarity[number])))
                if len(found) == top:
                    break
        return found

    def _best_known(self, face: int, among: NDArray[np.intp]) -> int:
        """Return a face, or the same style of a better-known twin that is `among` some."""
        faces, families, own = self._designs.faces, self._designs.families, self._designs.own
        family = families[faces[face].family]
        # CJK twins have only their Latin letters in common.
        twins = [t for t in family.twins if not (family.language or t.endswith(SMALL_CAPITALS))]
        numbers = (number for twin in twins for number in self._designs.faces_of(twin))
        same = [face, *(n for n in numbers if faces[n][1:] == faces[face][1:] and n in among)]
        facts = {number: families[faces[number].family] for number in same}
        return max(same, key=lambda n: (n in own, not facts[n].other_script, facts[n].renown))

    def _search(self, alphabet: Alphabet) -> Search:
        if alphabet.script not in self._searches:
            self._searches[alphabet.script] = Search(self._catalog, alphabet)
        return self._searches[alphabet.script]

    def _face_factors(self, sample: Sample) -> Floats:
        """Return (faces,) what their distances are multiplied by."""
        designs, is_latin = self._designs, sample.evidence.alphabet.script == MAIN
        if (key := (sample.kind, sample.language, is_latin)) not in self._factors:
            self._factors[key] = np.array(
                [self._factor(f, *key) for f in designs.facts], np.float32
            )
        factors = self._factors[key][designs.family_of]
        if sample.face:
            self._favor_stand_ins(factors, sample.face, is_latin)
        return np.asarray(factors)

    def _favor_stand_ins(self, factors: Floats, original: Face, is_latin: bool) -> None:
        designs, families = self._designs, self._designs.families
        names = [
            name
            for name in designs.stand_ins(original.family)
            if families[name].is_open and not (is_latin and families[name].other_script)
        ]
        usual = max(names, key=lambda name: families[name].renown, default=None)
        for name in names:
            factor = STAND_IN * (USUAL_STAND_IN if usual in (name, *families[name].twins) else 1)
            for number in designs.faces_of(name):
                is_same = designs.faces[number].weight == original.weight
                factors[number] *= factor * (SAME_WEIGHT if is_same else 1)

    def _factor(
        self, family: Family, kind: str | None, language: str | None, is_latin: bool
    ) -> float:
        factor = OTHER_SCRIPT if is_latin and family.other_script else 1
        if family.kind != kind:
            factor *= LACKS_KIND if kind else ADDS_KIND
        if family.language != language:
            factor *= OTHER_LANGUAGE
        return float(factor * family.renown**RENOWN_POWER * (1 if family.package else NO_PACKAGE))

    @cached_property
    def _usable(self) -> NDArray[np.bool_]:
        usable = np.array([f.is_open for f in self._designs.facts])[self._designs.family_of]
        usable[list(self._designs.own)] = True
        return np.asarray(usable & self._designs.is_offered)

    @cached_property
    def _packaged(self) -> NDArray[np.bool_]:
        return np.array([bool(f.package) for f in self._designs.facts])[self._designs.family_of]


def evidence_of(face: Description, alphabet: Alphabet) -> Evidence:
    """Return the evidence that ordinary text in a face would give."""
    counts = alphabet.prominence * face.seen_glyphs.any(1)
    return Evidence(alphabet, counts, face.glyphs * counts[:, None], face.styles[0])
