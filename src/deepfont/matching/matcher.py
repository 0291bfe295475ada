"""The glyph matcher: each letter is compared with every face's own drawing of it."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from deepfont.catalog.describing import open_catalog
from deepfont.catalog.namesakes import join_catalogs
from deepfont.catalog.store import Catalog
from deepfont.imaging.pixels import Floats
from deepfont.matching.calibration import known_probability, log_likelihood
from deepfont.matching.priors import favored_priors, log_priors
from deepfont.matching.search import Scores, Search
from deepfont.model.folder import CATALOG_FILE, Model
from deepfont.reading.evidence import Evidence
from deepfont.reading.runs import Run
from deepfont.reading.views import VIEWS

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


class Ranked(NamedTuple):
    """A run, and the ranking by its own letters."""

    run: Run
    ranking: Ranking


class Matcher:
    """Ranks the faces of a model's catalog, and of any catalog of the user's `own` after it."""

    def __init__(self, model: Model, catalog: Catalog, own: Catalog | None = None) -> None:
        self.model, self.catalog = model, join_catalogs(catalog, own) if own else catalog
        self.thresholds = model.manifest.thresholds
        self.faces, self.families = self.catalog.faces, self.catalog.families
        self.own = range(len(catalog.faces), len(self.faces))
        """The numbers of the user's faces."""
        self.own_catalog = own
        self.search = Search(self.catalog, model.alphabet)
        self.priors = log_priors(self.faces, self.families)
        self._favored: NDArray[np.intp] | None = None
        if own:
            self.priors[Search(catalog, model.alphabet).copies(own)] = SHADOWED

    @classmethod
    def open(cls, model: Model, own: Path | Catalog | None = None) -> Self:
        """Open a model's catalog, and a catalog from `deepfont index`."""
        catalog = open_catalog(model.folder / CATALOG_FILE, model)
        return cls(model, catalog, open_catalog(own, model) if isinstance(own, Path) else own)

    def favor(self, faces: Sequence[int]) -> None:
        """Expect these faces, which a user chose, as often as all the others together."""
        self._favored = np.array(faces)
        self.priors = favored_priors(self.priors, faces)

    def rank(self, evidence: Evidence) -> Ranking:
        """Rank every face by its similarity, and by how common it is."""
        scores = self._compare(evidence)
        likelihood = log_likelihood(scores, self.model.manifest.calibration)
        log_odds = likelihood + self.priors
        return Ranking(evidence, scores, likelihood, log_odds, int(log_odds.argmax()))

    def ranked(self, run: Run) -> Ranked:
        """Rank every face by one run's letters."""
        return Ranked(run, self.rank(run.evidence))

    def known(self, ranking: Ranking) -> float:
        """Return the probability that the text's family is in the catalog at all."""
        prior, calibration = float(self.priors[ranking.face]), self.model.manifest.calibration
        return known_probability(ranking.scores, ranking.evidence, prior, calibration)

    def _compare(self, evidence: Evidence) -> Scores:
        """Compare evidence with every face, each in the view of the text that suits it best."""
        similarity, strength = self.search.compare(evidence, self._favored)
        perfect = 1 + self.model.manifest.calibration.noise
        for view, other in zip(VIEWS, evidence.views, strict=False):
            distance = perfect - self.search.compare(other, self._favored).similarity
            similarity = np.maximum(similarity, perfect - view.handicap * distance)
        return Scores(similarity, strength)
