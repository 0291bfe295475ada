"""The open faces that are nearest to some letters, or to a face."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deepfont.engine.catalog.specimens import Description
from deepfont.engine.catalog.store import MAIN, Catalog
from deepfont.engine.matching.designs import Designs
from deepfont.engine.matching.priors import language_odds
from deepfont.engine.matching.search import Search, best_places
from deepfont.engine.reading.evidence import Evidence
from deepfont.fonts.alphabets import Alphabet
from deepfont.fonts.styles import style_name
from deepfont.io.pixels import Floats

SHORTLIST = 150
# These are added to a face's similarity, or taken from it.
RENOWN_BONUS = 0.015  # A family gains this by being e times as well known.
STAND_IN_BONUS = 0.15  # It was drawn after the font.
OTHER_SCRIPT_COST = 0.06  # It was made for another script or language than the text's.


class Sample(NamedTuple):
    """What to find lookalikes for."""

    evidence: Evidence
    language: str | None = None
    face: int | None = None
    """The catalog's face, if the font is known."""


class Lookalikes:
    """Ranks open faces by how well they would take a font's place."""

    def __init__(self, catalog: Catalog, designs: Designs) -> None:
        self._catalog, self._designs = catalog, designs
        self._searches: dict[str, Search] = {}

    def sample_of_letters(self, evidence: Evidence, similarity: Floats | None = None) -> Sample:
        """Take letters in an unknown font, which have this (faces,) `similarity`."""
        if evidence.alphabet.spells:
            return Sample(evidence)
        odds = language_odds(evidence.counts)
        return Sample(evidence, max(filter(None, odds), key=odds.__getitem__))

    def sample_of_face(self, face: int, alphabet: Alphabet) -> Sample:
        """Take one of the catalog's faces, in a script that it has."""
        block, family = self._catalog.blocks[alphabet.script], self._designs.faces[face].family
        column = block.column(face) or 0
        evidence = evidence_of(block.description(column), alphabet, block.guessed[:, column])
        language = None if alphabet.spells else self._designs.families[family].language
        return Sample(evidence, language, face)

    def nearest(
        self, sample: Sample, top: int, *, to_download: bool = False
    ) -> list[tuple[int, float]]:
        """Return the best face of each of the `top` designs, with its similarity.

        The faces are open ones on offer, or the user's own. With `to_download`, they are any open
        ones that have a package.
        """
        designs, alphabet = self._designs, sample.evidence.alphabet
        if alphabet.script not in self._searches:
            self._searches[alphabet.script] = Search(self._catalog, alphabet)
        search = self._searches[alphabet.script]
        allowed = self._downloadable if to_download else self._usable
        faces = search.block.faces[allowed[search.block.faces]]
        bonus = self._bonus(sample)
        rough = search.roughly(sample.evidence) + bonus
        faces = np.sort(faces[best_places(rough[faces], max(SHORTLIST, 20 * top))])
        if not len(faces):
            return []
        similarity = search.compare(sample.evidence, among=faces).similarity
        found: list[tuple[int, float]] = []
        used: set[str] = set()
        for number in faces[np.argsort(-(similarity + bonus)[faces])].tolist():
            if (name := designs.faces[number].family) not in used and similarity[number] > 0:
                used |= {name, *designs.families[name].twins}
                found.append((number, float(similarity[number])))
                if len(found) == top:
                    break
        return found

    def _bonus(self, sample: Sample) -> Floats:
        designs = self._designs
        facts = designs.facts
        original = None if sample.face is None else designs.faces[sample.face].family
        is_latin = sample.evidence.alphabet.script == MAIN
        bonus = RENOWN_BONUS * np.log([f.renown for f in facts])
        bonus += STAND_IN_BONUS * np.array([original in f.stands_in_for for f in facts])
        bonus -= OTHER_SCRIPT_COST * np.array(
            [f.language != sample.language or (is_latin and f.other_script) for f in facts]
        )
        return np.asarray(bonus[designs.family_of])

    @cached_property
    def _usable(self) -> NDArray[np.bool_]:
        usable = np.array([f.is_open for f in self._designs.facts])[self._designs.family_of]
        usable[self._designs.own] = True
        return np.asarray(usable & self._designs.is_offered)

    @cached_property
    def _downloadable(self) -> NDArray[np.bool_]:
        designs = self._designs
        packaged = np.array([bool(f.package) for f in designs.facts])[designs.family_of]
        plain = [f.style == style_name(f.weight or 400, bool(f.italic)) for f in designs.faces]
        return np.asarray(packaged & plain)


def evidence_of(
    face: Description, alphabet: Alphabet, guessed: NDArray[np.bool_] | None = None
) -> Evidence:
    """Return the evidence that ordinary text in a face would give."""
    counts = alphabet.prominence * face.glyphs.any(1) * (True if guessed is None else ~guessed)
    return Evidence(alphabet, counts, face.glyphs * counts[:, None], face.styles[0])
