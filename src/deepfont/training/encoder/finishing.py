"""From a trained network to a complete model: whitening, indexing and calibrating."""

from dataclasses import dataclass
from pathlib import Path

from rich.progress import Progress

from deepfont.catalog.cuts import describe_cuts, with_needed_cuts
from deepfont.catalog.describing import build_catalog
from deepfont.catalog.store import Catalog
from deepfont.fonts.faces import FontSet
from deepfont.matching.matcher import Matcher
from deepfont.model.defaults import DEFAULT_MANIFEST
from deepfont.model.encoder import Encoder
from deepfont.model.folder import CATALOG_FILE, ENCODER_FILE, Model
from deepfont.training.calibration.fitting import calibrate
from deepfont.training.calibration.trials import rendered_lines
from deepfont.training.encoder.batches import Batches, sample_plan
from deepfont.training.encoder.export import export_encoder
from deepfont.training.encoder.network import Network
from deepfont.training.encoder.whitening import whiten

WHITENING_LINES_A_FACE, MOST_WHITENING_LINES = 40, 2000
WHITENING_LENGTHS = 8, 24


@dataclass(frozen=True, slots=True)
class Finisher:
    """Writes a network into a folder as a model of some fonts, and of their other `cuts`."""

    fonts: FontSet
    cuts: FontSet | None
    cache: Path
    progress: Progress

    def draft(self, network: Network, folder: Path) -> tuple[Model, Catalog]:
        """Write the encoder and a catalog of the fonts, which is enough to try the network."""
        strips = Batches(self.fonts.files, [], self.cache)[
            sample_plan(len(self.fonts.files))
        ].strips
        export_encoder(network, strips, folder / ENCODER_FILE)
        model = Model(folder, DEFAULT_MANIFEST, Encoder(folder / ENCODER_FILE))
        task = self.progress.add_task("Indexing", total=len(self.fonts.files))
        catalog = build_catalog(self.fonts, model, self.cache, lambda: self.progress.advance(task))
        self.progress.remove_task(task)
        catalog.save(folder / CATALOG_FILE)
        return model, catalog

    def whiten(self, network: Network, folder: Path) -> None:
        """Whiten the network's glyph descriptors, using `folder` for a draft of the model."""
        model, catalog = self.draft(network, folder)
        matcher = Matcher(model, catalog)
        count = min(WHITENING_LINES_A_FACE * len(self.fonts.files), MOST_WHITENING_LINES)
        lines = rendered_lines(matcher, self.fonts, count, self.cache, WHITENING_LENGTHS)
        cuts = describe_cuts(self.cuts, model, self.cache) if self.cuts else None
        whiten(network, matcher, lines, cuts)

    def finish(self, network: Network, folder: Path) -> None:
        """Write the encoder, the whole catalog and the manifest."""
        model, catalog = self.draft(network, folder)
        if self.cuts:
            cuts = describe_cuts(self.cuts, model, self.cache)
            with_needed_cuts(catalog, cuts, model).save(folder / CATALOG_FILE)
        calibrate(
            model,
            self.fonts,
            self.cache,
            lambda lines: self.progress.track(lines, description="Calibrating"),
        )
