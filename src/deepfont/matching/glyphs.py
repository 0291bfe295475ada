"""The glyph matcher: each letter is compared with every face's own drawing of it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from deepfont.catalog.build import open_catalog
from deepfont.catalog.namesakes import join_catalogs
from deepfont.catalog.store import CATALOG_FILE, Catalog
from deepfont.encoder.columns import Columns
from deepfont.encoder.reading import Reading, read_line
from deepfont.encoder.runtime import ENCODER_FILE, Encoder
from deepfont.encoder.views import VIEWS, other_views
from deepfont.encoder.words import Span, find_words
from deepfont.imaging.crops import Crop
from deepfont.imaging.frames import bounds
from deepfont.imaging.ink import ink_color, inks_on_colors
from deepfont.imaging.pixels import Floats
from deepfont.matching.calibration import (
    NOISE,
    favored_priors,
    known_probability,
    log_likelihood,
    log_priors,
)
from deepfont.matching.engine import Group, Ranking, Sighting
from deepfont.matching.evidence import Evidence
from deepfont.matching.grouping import group_runs
from deepfont.matching.runs import split_faces, split_scripts
from deepfont.matching.similarity import Comparer, Scores

ALL_CAPITALS = 0.85  # not 1, since "O", "S" and "V" are also read as lowercase
WELL_FITTED = 0.88  # a line with no face this similar gets a second look
# Under this, the ink may be something else: the fill within an outline, or white on many colors.
ILL_FITTED, BETTER_INK = 0.82, 0.02
SHADOWED = -1000.0  # the log prior of a face that the user has a copy of


class GlyphMatcher:
    """An encoder, a catalog that it made, and any catalog of the user's `own` after it."""

    def __init__(self, encoder: Encoder, catalog: Catalog, own: Catalog | None = None) -> None:
        self.encoder, self.catalog = encoder, join_catalogs(catalog, own) if own else catalog
        self.faces, self.families = self.catalog.faces, self.catalog.families
        self.own = range(len(catalog.faces), len(self.faces))
        """The numbers of the user's faces."""
        self.own_catalog = own
        self.comparer = Comparer(self.catalog)
        self._priors = log_priors(self.faces, self.families)
        self._favored: NDArray[np.intp] | None = None
        if own:
            self._priors[Comparer(catalog).copies(own)] = SHADOWED

    @classmethod
    def load(cls, folder: Path, own: Path | Catalog | None = None) -> "GlyphMatcher":
        """Open a folder from `deepfont train-encoder`, and a catalog from `deepfont index`."""
        encoder = Encoder(folder / ENCODER_FILE)
        catalog = open_catalog(folder / CATALOG_FILE, encoder)
        return cls(encoder, catalog, open_catalog(own, encoder) if isinstance(own, Path) else own)

    def favor(self, faces: Sequence[int]) -> None:
        """Expect these faces, which a user chose, as often as all the others together."""
        self._favored = np.array(faces)
        self._priors = favored_priors(self._priors, faces)

    def read(self, crop: Crop, *, closely: bool = True) -> list[Sighting[Evidence]]:
        """Read the runs of the line in a crop; none if it has no text."""
        line = read_line(self.encoder, crop)
        runs = self._runs(crop, line) if line else []
        if closely and line and (best := self._fit(runs)) < ILL_FITTED:
            for ink in (cv2.bitwise_not(line.ink), *inks_on_colors(crop.pixels)):
                other = read_line(self.encoder, Crop(crop.pixels, ink), sure_of_ink=True)
                if not other or other.columns.clarity < line.columns.clarity:
                    continue
                if (fit := self._fit(found := self._runs(crop, other))) > best + BETTER_INK:
                    line, runs, best = other, found, fit
        ranking = runs[0].ranking if closely and len(runs) == 1 else None
        if line and ranking and ranking.closeness < WELL_FITTED:
            views = tuple(map(Evidence.of, other_views(self.encoder, line)))
            return [replace(runs[0], evidence=replace(runs[0].evidence, views=views), ranking=None)]
        return runs

    def _fit(self, runs: list[Sighting[Evidence]]) -> float:
        """Return how well the longest run fits its best face; less if it has very few letters."""
        if not runs:
            return 0.0
        run = max(runs, key=lambda run: run.span[1] - run.span[0])
        if run.script != "latin":
            return ILL_FITTED
        closeness = (run.ranking or self.score(run.evidence)).closeness
        return closeness - 0.2 / (run.evidence.letters + 1)

    def _runs(self, crop: Crop, line: Reading) -> list[Sighting[Evidence]]:
        sightings = []
        for words in split_scripts(line.columns, find_words(line.columns)):
            columns = line.columns.part(words[0].start, words[-1].end)
            if not columns.has_text:
                continue
            runs, whole = [words], _sighting(crop, line, words, columns)
            if columns.script == "latin":
                whole = replace(whole, ranking=(ranking := self.score(whole.evidence)))
                face = int(ranking.log_odds.argmax())
                if len(words) > 1:
                    runs = split_faces(columns, words, face, self._best_face, self._glyphs_of)
            if len(runs) == 1:
                sightings.append(whole)
                continue
            for run in runs:
                part = line.columns.part(run[0].start, run[-1].end)
                sightings.append(_sighting(crop, line, run, part, "latin"))
        return sightings

    def score(self, evidence: Evidence) -> Ranking:
        """Rank every face by its similarity, and by how common it is."""
        scores = self.compare(evidence)
        likelihood = log_likelihood(scores)
        log_odds = likelihood + self._priors
        return Ranking(
            log_odds,
            scores.similarity,
            likelihood,
            evidence.capitals > ALL_CAPITALS,
            evidence.surely_latin,
            known_probability(scores, evidence, float(self._priors[log_odds.argmax()])),
        )

    def compare(self, evidence: Evidence) -> Scores:
        """Compare evidence with every face, each in the view of the text that suits it best."""
        similarity, strength = self.comparer.compare(evidence, self._favored)
        for view, other in zip(VIEWS, evidence.views, strict=False):
            distance = 1 + NOISE - self.comparer.compare(other, self._favored).similarity
            similarity = np.maximum(similarity, 1 + NOISE - view.handicap * distance)
        return Scores(similarity, strength)

    def group(self, sightings: Sequence[Sighting[Evidence]]) -> list[Group]:
        """Gather the runs of a page by face, and leave out stray marks."""
        return group_runs(sightings, self.score)

    def em_scale(self, face: int) -> float:
        """Return the true em over the encoder's estimate, as it was on this face's alphabets."""
        return float(self.catalog.em_scales[face])

    def _best_face(self, evidence: Evidence) -> int:
        return int(self.score(evidence).log_odds.argmax())

    def _glyphs_of(self, face: int) -> Floats:
        return self.catalog.description(face).glyphs


def _sighting(
    crop: Crop, line: Reading, run: list[Span], columns: Columns, script: str | None = None
) -> Sighting[Evidence]:
    frame = line.frame
    words = tuple((w.ink[0] * frame.width, w.ink[1] * frame.width, w.text) for w in run)
    span = words[0][0], words[-1][1]
    color = ink_color(crop.pixels, line.ink, bounds(frame.corners(*span), line.ink.shape))
    em, script = columns.em * frame.height, script or columns.script
    readable = words if script == "latin" else ()
    return Sighting(Evidence.of(columns), frame, span, color, line.angle, em, script, readable)
