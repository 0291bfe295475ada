"""The glyph matcher: each letter is compared with every face's own drawing of it."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from deepfont.catalog.store import CATALOG_FILE, STEPS, Catalog
from deepfont.encoder.reading import read_line
from deepfont.encoder.runtime import ENCODER_FILE, Encoder
from deepfont.errors import ModelError
from deepfont.imaging.pixels import Floats, Pixels
from deepfont.matching.calibration import log_odds, log_priors
from deepfont.matching.engine import Ranking, Sighting
from deepfont.matching.evidence import Evidence

STYLE_WEIGHT = 0.03  # beside the glyphs' mean cosine; more is worse on held-out renders
ALL_CAPITALS = 0.85  # not 1, since "O", "S" and "V" are also read as lowercase
FAINTEST_LETTER = 0.15  # a smaller count is the doubt about some other letter


class Scores(NamedTuple):
    """How well each face of the catalog explains some evidence."""

    similarity: Floats
    """(faces,) mean cosines, at most 1."""
    strength: float
    """Grows with the number of different letters, and with how clear they are."""


class GlyphMatcher:
    """An encoder and a catalog that it made."""

    def __init__(self, encoder: Encoder, catalog: Catalog) -> None:
        self.encoder, self.catalog = encoder, catalog
        self.faces, self.families = catalog.faces, catalog.families
        self._priors = log_priors(catalog.faces, catalog.families)
        self._styles = catalog.styles.astype(np.float32)
        self._glyphs: dict[int, Floats] = {}

    @classmethod
    def load(cls, folder: Path) -> "GlyphMatcher":
        """Open a folder that `deepfont train-encoder` wrote."""
        encoder, catalog = Encoder(folder / ENCODER_FILE), Catalog.load(folder / CATALOG_FILE)
        if catalog.encoder != encoder.fingerprint:
            raise ModelError(f"{folder}: {CATALOG_FILE} was not made by this {ENCODER_FILE}")
        return cls(encoder, catalog)

    def read(self, crop: Pixels) -> Sighting[Evidence] | None:
        """Read the line in a crop, if it has one."""
        if not (line := read_line(self.encoder, crop)):
            return None
        evidence, em = Evidence.of(line.columns), line.columns.em * line.frame.height
        capitals = evidence.capitals > ALL_CAPITALS
        return Sighting(evidence, line.box, line.ink, line.angle, em, line.columns.script, capitals)

    def score(self, evidence: Evidence) -> Ranking:
        """Rank every face by its similarity, and by how common it is."""
        scores = self.compare(evidence)
        return Ranking(log_odds(*scores, self._priors), scores.similarity)

    def em_scale(self, face: int) -> float:
        """Return the true em over the encoder's estimate, as it was on this face's alphabets."""
        return float(self.catalog.em_scales[face])

    def compare(self, evidence: Evidence) -> Scores:
        """Compare the evidence with every face."""
        query, counts = evidence.query, evidence.counts
        seen = np.flatnonzero(counts >= min(FAINTEST_LETTER, counts.max()))
        strength = float(np.linalg.norm(query[seen], axis=1).sum()) + 1e-6
        glyphs = sum(self._block(character) @ query[character] for character in seen.tolist())
        lowercase, capitals = (
            self._styles @ evidence.style / (np.linalg.norm(evidence.style) + 1e-9)
        )
        style = lowercase + evidence.capitals * (capitals - lowercase)
        similarity = (glyphs / strength + STYLE_WEIGHT * style) / ((1 + STYLE_WEIGHT) * STEPS)
        return Scores(similarity, strength)

    def _block(self, character: int) -> Floats:
        if character not in self._glyphs:
            self._glyphs[character] = self.catalog.glyphs[character].astype(np.float32)
        return self._glyphs[character]
