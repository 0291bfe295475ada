"""The glyph matcher: each letter is compared with every face's own drawing of it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from deepfont.catalog.store import CATALOG_FILE, STEPS, Catalog
from deepfont.encoder.columns import Columns
from deepfont.encoder.reading import Reading, read_line
from deepfont.encoder.runtime import ENCODER_FILE, Encoder
from deepfont.encoder.words import Span, find_words
from deepfont.errors import ModelError
from deepfont.imaging.crops import Crop
from deepfont.imaging.frames import bounds
from deepfont.imaging.ink import ink_color
from deepfont.imaging.pixels import Floats
from deepfont.matching.calibration import log_odds, log_priors
from deepfont.matching.engine import Group, Ranking, Sighting
from deepfont.matching.evidence import Evidence
from deepfont.matching.grouping import group_runs
from deepfont.matching.runs import split_faces, split_scripts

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

    def read(self, crop: Crop) -> list[Sighting[Evidence]]:
        """Read the runs of the line in a crop; none if it has no text."""
        if not (line := read_line(self.encoder, crop)):
            return []
        sightings = []
        for words in split_scripts(line.columns, find_words(line.columns)):
            columns = line.columns.part(words[0].start, words[-1].end)
            if not columns.has_text:
                continue
            runs, whole = [words], _sighting(crop, line, words, columns)
            if len(words) > 1 and columns.script == "latin":
                whole = replace(whole, ranking=(ranking := self.score(whole.evidence)))
                face = int(ranking.log_odds.argmax())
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
        capitals = evidence.capitals > ALL_CAPITALS
        return Ranking(
            log_odds(*scores, self._priors), scores.similarity, capitals, evidence.surely_latin
        )

    def group(self, sightings: Sequence[Sighting[Evidence]]) -> list[Group]:
        """Gather the runs of a page by face, and leave out stray marks."""
        return group_runs(sightings, self.score)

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

    def _best_face(self, evidence: Evidence) -> int:
        return int(self.score(evidence).log_odds.argmax())

    def _glyphs_of(self, face: int) -> Floats:
        return np.multiply(self.catalog.glyphs[:, face], 1 / STEPS, dtype=np.float32)

    def _block(self, character: int) -> Floats:
        if character not in self._glyphs:
            self._glyphs[character] = self.catalog.glyphs[character].astype(np.float32)
        return self._glyphs[character]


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
