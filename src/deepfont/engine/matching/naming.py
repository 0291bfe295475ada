"""Naming a font: its verdict, its matches and its open alternatives."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from deepfont.engine.catalog.store import MAIN, Catalog
from deepfont.engine.matching.calibration import LIKELY, verdict
from deepfont.engine.matching.designs import CANDIDATE, Designs
from deepfont.engine.matching.lookalikes import Lookalikes, Sample
from deepfont.engine.reading.evidence import Evidence
from deepfont.fonts.alphabets import Alphabet
from deepfont.fonts.pdf_names import STYLE_WORD
from deepfont.fonts.styles import style_name
from deepfont.io.pixels import Floats
from deepfont.results import Alternative, Match, Verdict

ALTERNATIVES = 3
REMEMBERED = 256  # The alternatives of this many faces are kept.


class Naming(NamedTuple):
    """What is said of one font."""

    verdict: Verdict
    matches: tuple[Match, ...]
    alternatives: tuple[Alternative, ...]
    face: int
    """The number of the best match's face."""


class Namer:
    """Turns what the matcher found into the answer, among the `designs` on offer.

    With `open_only`, open lookalikes take the places of the fonts that are left out.
    """

    def __init__(self, catalog: Catalog, designs: Designs, *, open_only: bool = False) -> None:
        self._catalog, self._designs, self._open_only = catalog, designs, open_only
        self.lookalikes = Lookalikes(catalog, designs)
        self._known: dict[tuple[int, str], tuple[Sample, tuple[Alternative, ...]]] = {}

    def name(
        self, probabilities: Floats, similarity: Floats, evidence: Evidence, top: int
    ) -> Naming:
        """Name the font of some letters, with up to `top` matches.

        Both arrays are (faces,), for the whole catalog, whatever is on offer. The probabilities
        add up to the probability that the font is in the catalog at all.
        """
        designs, script = self._designs, evidence.alphabet.script
        capitals = evidence.all_capitals or not evidence.alphabet.spells
        able = None if script == MAIN else self._catalog.blocks[script].faces
        ranked = designs.rank(
            probabilities, top, capitals=capitals, among=able, is_latin=able is None
        )
        best, face = ranked[0]
        judgement = verdict(best.probability, evidence.shows_its_script)
        is_open = judgement != "closest" and designs.families[best.family].is_open
        if is_open and not self._open_only:
            return Naming(judgement, tuple(match for match, _ in ranked), (), face)

        totals = np.bincount(designs.family_of, probabilities)
        original = face if judgement != "closest" else None
        if original is None and totals.max() >= LIKELY:  # The font is known, but not on offer.
            original = int(
                np.where(designs.family_of == totals.argmax(), probabilities, -1).argmax()
            )
        if original is None:
            sample = self.lookalikes.sample_of_letters(evidence, similarity)
            alternatives = self._alternatives(sample)
        else:
            sample, alternatives = self._of_face(original, evidence.alphabet)
        if self._open_only:
            ranked = self._with_lookalikes(ranked, sample, totals, top, capitals)
        matches = tuple(match for match, _ in ranked)
        return Naming(judgement, matches, () if is_open else alternatives, ranked[0][1])

    def _of_face(self, face: int, alphabet: Alphabet) -> tuple[Sample, tuple[Alternative, ...]]:
        """Return a face's sample and its alternatives, which are the same for any text."""
        if (found := self._known.get(key := (face, alphabet.script))) is None:
            sample = self.lookalikes.sample_of_face(face, alphabet)
            if len(self._known) >= REMEMBERED:
                self._known.clear()
            found = self._known[key] = sample, self._alternatives(sample)
        return found

    def _alternatives(self, sample: Sample) -> tuple[Alternative, ...]:
        nearest = self.lookalikes.nearest(sample, ALTERNATIVES, to_download=True)
        return tuple(Alternative(*self._designs.faces[number]) for number, _ in nearest)

    def _with_lookalikes(
        self,
        ranked: list[tuple[Match, int]],
        sample: Sample,
        totals: Floats,
        top: int,
        capitals: bool,
    ) -> list[tuple[Match, int]]:
        """Keep the matches that may be the font itself, and follow them with its lookalikes."""
        designs = self._designs
        kept = [pair for pair in ranked if pair[0].probability >= CANDIDATE]
        taken = {name for match, _ in kept for name in (match.family, *match.same_design)}
        for number, _ in self.lookalikes.nearest(sample, top + len(kept)):
            if designs.faces[number].family not in taken:
                probability = float(totals[designs.family_of[number]])
                kept.append((designs.match(number, probability, capitals=capitals), number))
        return kept[:top] or ranked


def restyled(match: Match, weight: int | None, italic: bool) -> Match:
    """Give a match the weight and the slope that were asked for, or faked, apart from its face."""
    if match.style is None or match.weight is None:
        return match
    if not weight or 400 <= weight < match.weight:  # A heavier face stays as it is.
        weight = match.weight
    italic = italic or bool(match.italic)
    if (weight, italic) == (match.weight, match.italic):
        return match
    width = [word for word in match.style.split() if not re.fullmatch(STYLE_WORD, word.lower())]
    style = " ".join([*width, style_name(weight, italic)])
    return replace(match, style=style, weight=weight, italic=italic)
