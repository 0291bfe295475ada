"""From a trained network to a complete model: whitening, indexing and calibrating."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path

from rich.progress import Progress

from deepfont.engine.catalog.store import MAIN, Catalog
from deepfont.engine.matching.matcher import Matcher
from deepfont.engine.model.encoder import Encoder
from deepfont.engine.model.folder import CATALOG_FILE, ENCODER_FILE, Model
from deepfont.engine.model.manifest import Manifest
from deepfont.engine.model.manifest_defaults import DEFAULT_MANIFEST, DEFAULT_TUNING
from deepfont.fonts.alphabets import OTHER_ALPHABETS
from deepfont.fonts.faces import FaceFile, FontSet
from deepfont.training.calibration.fitting import calibrate
from deepfont.training.calibration.lines import Material, draw_lines
from deepfont.training.catalog.building import Sources, index_fonts, make_catalog
from deepfont.training.catalog.cuts import describe_cuts
from deepfont.training.encoder.batches import Batches, sample_plan
from deepfont.training.encoder.export import export_encoder
from deepfont.training.encoder.network import Network
from deepfont.training.encoder.whitening import whiten

WHITENING_LINES_A_FACE, MOST_WHITENING_LINES = 40, 2000
WHITENING_LENGTHS = 8, 24


@dataclass(frozen=True, slots=True)
class Finisher:
    """Writes a network into a folder as a model of some fonts, and of what else is given."""

    fonts: FontSet
    cache: Path
    progress: Progress
    cuts: FontSet | None = None
    scripts: Sequence[FaceFile] = ()
    references: Path | None = None

    def export(self, network: Network, folder: Path) -> None:
        """Write the encoder."""
        batch = Batches(self.fonts.files, [], self.cache)[sample_plan(len(self.fonts.files))]
        export_encoder(network, batch.strips, folder / ENCODER_FILE)

    def draft(self, network: Network, folder: Path) -> tuple[Model, Catalog]:
        """Write the encoder and a catalog of the fonts, which is enough to try the network."""
        self.export(network, folder)
        model = Model(folder, DEFAULT_MANIFEST, Encoder(folder / ENCODER_FILE))
        catalog = index_fonts(self.fonts, model, self.cache, self.progress)
        catalog.save(folder / CATALOG_FILE)
        return model, catalog

    def whiten(self, network: Network, folder: Path) -> None:
        """Whiten the network's glyph descriptors, using `folder` for a draft of the model."""
        model, catalog = self.draft(network, folder)
        matcher, material = Matcher(model, catalog), Material(self.fonts.files, cache=self.cache)
        count = min(WHITENING_LINES_A_FACE * len(self.fonts.files), MOST_WHITENING_LINES)
        lines = islice(draw_lines(matcher, material, MAIN, WHITENING_LENGTHS), count)
        cuts = describe_cuts(self.cuts, model, self.cache) if self.cuts else None
        whiten(network, matcher, lines, cuts)

    def finish(self, folder: Path) -> None:
        """Write the whole catalog and the manifest, for the two encoders that are in a folder."""
        known = Model.open().tunings
        others = (known.get(a.script, replace(DEFAULT_TUNING, alphabet=a)) for a in OTHER_ALPHABETS)
        model = Model(folder, Manifest((DEFAULT_TUNING, *others)), Encoder(folder / ENCODER_FILE))
        sources = Sources(self.fonts, self.cuts, self.scripts, self.references)
        make_catalog(sources, model, self.cache, progress=self.progress).save(folder / CATALOG_FILE)
        material = Material(self.fonts.files, self.scripts, self.references, self.cache)
        calibrate(model, material, partial(self.progress.track, description="Calibrating"))
