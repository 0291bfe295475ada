"""The glyph matcher: each letter is compared with every face's own drawing of it."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from deepfont.engine.catalog.copies import find_copies
from deepfont.engine.catalog.describing import open_catalog
from deepfont.engine.catalog.namesakes import join_catalogs
from deepfont.engine.catalog.store import MAIN, Catalog
from deepfont.engine.matching.calibration import known_features, known_probability, log_likelihood
from deepfont.engine.matching.priors import favored_priors, language_odds, log_priors
from deepfont.engine.matching.search import Scores, Search
from deepfont.engine.model.folder import CATALOG_FILE, Model
from deepfont.engine.model.manifest import Thresholds
from deepfont.engine.reading.evidence import Evidence
from deepfont.io.pixels import Floats

BOLDER = 200  # Faces that differ by less in weight are not used to set words apart.
SHADOWED = -1000.0  # The log prior of a built-in face that the user has a copy of.


class Ranking(NamedTuple):
    """How well each face explains some evidence."""

    evidence: Evidence
    scores: Scores
    likelihood: Floats
    """(faces,) log odds, up to a constant, by the letters alone."""
    log_odds: Floats
    """(faces,) the same with each face's prior."""
    face: int
    """The number of the likeliest face."""

    @property
    def closeness(self) -> float:
        """The similarity of the nearest face."""
        return float(self.scores.similarity.max())


class Matcher:
    """Ranks the faces of a model's catalog, and of any catalog of the user's `own` after it."""

    def __init__(self, model: Model, catalog: Catalog, own: Catalog | None = None) -> None:
        self.model, self.catalog = model, join_catalogs(catalog, own) if own else catalog
        self.faces, self.families = self.catalog.faces, self.catalog.families
        self.own = range(len(catalog.faces), len(self.faces))
        """The numbers of the user's faces."""
        self.own_catalog = own
        self.scripts = [script for script in model.tunings if script in self.catalog.blocks]
        """The scripts in which fonts can be named."""
        self._shadowed = find_copies(catalog, own) if own else np.zeros(0, np.intp)
        self._favored: NDArray[np.intp] | None = None
        self._searches: dict[str, Search] = {}
        self._priors: dict[str, Floats] = {}
        self._family_priors: dict[str, Floats] = {}
        self._emphases: dict[int, list[int]] = {}

    @classmethod
    def open(cls, model: Model, own: Path | Catalog | None = None) -> Self:
        """Open a model's catalog, and a catalog from `deepfont index`."""
        catalog = open_catalog(model.folder / CATALOG_FILE, model)
        return cls(model, catalog, open_catalog(own, model) if isinstance(own, Path) else own)

    def favor(self, faces: Sequence[int]) -> None:
        """Expect these faces, which a user chose, as often as all the others together."""
        self._favored, self._priors, self._family_priors = np.array(faces), {}, {}

    def thresholds(self, script: str = MAIN) -> Thresholds:
        """Return the limits on similarity in a script."""
        return self.model.tunings[script].thresholds

    def search(self, script: str = MAIN) -> Search:
        """Return the search among the faces that have a script."""
        if script not in self._searches:
            self._searches[script] = Search(self.catalog, self.model.tunings[script].alphabet)
        return self._searches[script]

    def priors(self, script: str = MAIN) -> Floats:
        """Return (faces,) log probabilities of meeting each face in a script."""
        if script not in self._priors:
            priors = log_priors(self.catalog, script)
            priors[self._shadowed] += SHADOWED * (script == MAIN)
            self._priors[script] = favored_priors(priors, self._favored)
        return self._priors[script]

    def having(self, script: str) -> NDArray[np.int32] | None:
        """Return the faces that have a script; None stands for all that have Latin."""
        return None if script == MAIN else self.catalog.blocks[script].faces

    def emphases(self, face: int) -> list[int]:
        """Return the faces of its family that text in a face would turn to for bold or italic."""
        if face not in self._emphases:
            self._emphases[face] = self._find_emphases(face)
        return self._emphases[face]

    def _find_emphases(self, face: int) -> list[int]:
        _, _, weight, italic = self.faces[face]
        family = np.flatnonzero(self.family_numbers == self.family_numbers[face]).tolist()
        styles = {self.faces[number][2:]: number for number in reversed(family)}
        return [
            number
            for (other_weight, other_italic), number in styles.items()
            if other_italic != italic or abs((other_weight or 0) - (weight or 0)) >= BOLDER
        ]

    @cached_property
    def family_numbers(self) -> NDArray[np.intp]:
        """(faces,) the place of each face's family in `families`."""
        numbers = {name: number for number, name in enumerate(self.families)}
        return np.array([numbers[face.family] for face in self.faces])

    def family_priors(self, script: str) -> Floats:
        """Return (families,) probabilities of meeting each family in a script."""
        if script not in self._family_priors:
            sums = np.bincount(self.family_numbers, np.exp(self.priors(script)), len(self.families))
            self._family_priors[script] = np.maximum(sums, 1e-6)
        return self._family_priors[script]

    def rank(self, evidence: Evidence) -> Ranking:
        """Rank every face by its similarity and by how common it is."""
        script = evidence.alphabet.script
        scores = self.search(script).compare(evidence, self._favored)
        likelihood = log_likelihood(scores, self.model.tunings[script].calibration)
        log_odds = likelihood + self.priors(script)
        if not evidence.alphabet.spells:
            faces, odds = self.catalog.blocks[script].faces, language_odds(evidence.counts)
            log_odds[faces] += [odds[self.families[self.faces[n].family].language] for n in faces]
        return Ranking(evidence, scores, likelihood, log_odds, int(log_odds.argmax()))

    def known(self, ranking: Ranking) -> float:
        """Return the probability that the text's family is in the catalog at all."""
        evidence, face, script = ranking.evidence, ranking.face, ranking.evidence.alphabet.script
        unseen = self.search(script).unseen_share(evidence, face)
        features = known_features(ranking.scores, evidence, self.priors(script)[face], unseen)
        return known_probability(features, self.model.tunings[script].calibration)
