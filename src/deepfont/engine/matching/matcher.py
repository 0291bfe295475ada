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
from deepfont.engine.reading.runs import Run
from deepfont.engine.reading.views import VIEWS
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
    is_whole: bool = True
    """Whether every face was tried."""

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

    @classmethod
    def open(cls, model: Model, own: Path | Catalog | None = None) -> Self:
        """Open a model's catalog, and a catalog from `deepfont index`."""
        catalog = open_catalog(model.folder / CATALOG_FILE, model)
        return cls(model, catalog, open_catalog(own, model) if isinstance(own, Path) else own)

    def favor(self, faces: Sequence[int]) -> None:
        """Expect these faces, which a user chose, as often as all the others together."""
        self._favored, self._priors = np.array(faces), {}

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
        family, _, weight, italic = self.faces[face]
        return [
            number
            for (other_weight, other_italic), number in self._styles[family].items()
            if other_italic != italic or abs((other_weight or 0) - (weight or 0)) >= BOLDER
        ]

    @cached_property
    def family_numbers(self) -> NDArray[np.intp]:
        """(faces,) the place of each face's family in `families`."""
        numbers = {name: number for number, name in enumerate(self.families)}
        return np.array([numbers[face.family] for face in self.faces])

    @cached_property
    def _styles(self) -> dict[str, dict[tuple[int | None, bool | None], int]]:
        styles: dict[str, dict[tuple[int | None, bool | None], int]] = {}
        for number, face in enumerate(self.faces):
            styles.setdefault(face.family, {}).setdefault(face[2:], number)
        return styles

    def rank(self, evidence: Evidence, among: NDArray[np.intp] | None = None) -> Ranking:
        """Rank every face, or only `among` some, by its similarity and by how common it is."""
        script, scores = evidence.alphabet.script, self._compare(evidence, among)
        likelihood = log_likelihood(scores, self.model.tunings[script].calibration)
        log_odds = likelihood + self.priors(script)
        if not evidence.alphabet.spells:
            faces, odds = self.catalog.blocks[script].faces, language_odds(evidence.counts)
            log_odds[faces] += [odds[self.families[self.faces[n].family].language] for n in faces]
        return Ranking(
            evidence, scores, likelihood, log_odds, int(log_odds.argmax()), among is None
        )

    def ranked(self, run: Run) -> Ranked:
        """Rank every face by one run's letters."""
        return Ranked(run, self.rank(run.evidence))

    def known(self, ranking: Ranking) -> float:
        """Return the probability that the text's family is in the catalog at all."""
        evidence, face, script = ranking.evidence, ranking.face, ranking.evidence.alphabet.script
        unseen = self.search(script).unseen_share(evidence, face)
        features = known_features(ranking.scores, evidence, self.priors(script)[face], unseen)
        return known_probability(features, self.model.tunings[script].calibration)

    def _compare(self, evidence: Evidence, among: NDArray[np.intp] | None = None) -> Scores:
        """Compare evidence with every face, each in the view of the text that suits it best."""
        search = self.search(evidence.alphabet.script)
        similarity, strength = search.compare(evidence, self._favored, among)
        perfect = 1 + self.model.tunings[evidence.alphabet.script].calibration.noise
        for view, other in zip(VIEWS, evidence.views, strict=False):
            distance = perfect - search.compare(other, self._favored, among).similarity
            similarity = np.maximum(similarity, perfect - view.handicap * distance)
        return Scores(similarity, strength)
