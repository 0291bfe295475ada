"""`deepfont calibrate`."""

from pathlib import Path

import click

from deepfont.cli.common import FOLDER
from deepfont.report.progress import progress_bars, say


@click.command()
@click.argument("model", type=FOLDER, metavar="MODEL_DIR")
@click.argument("fonts", type=FOLDER, metavar="FONT_DIR")
@click.option("--references", type=FOLDER, metavar="DIR", help="Sheets of its pictured faces.")
def calibrate(model: Path, fonts: Path, references: Path | None) -> None:
    """Fit a trained encoder's thresholds and probabilities, and write its manifest.

    FONT_DIR holds the fonts that it was trained on. `train-encoder` ends with this step, so it is
    needed only for a folder without a manifest, or with new files.
    """
    from deepfont.engine.model.folder import Model
    from deepfont.engine.model.manifest import MANIFEST_FILE
    from deepfont.fonts.folders import scan_folder
    from deepfont.training.calibration import fitting
    from deepfont.training.calibration.lines import Material

    opened, cache = Model.open(model, check=False), model / "font-cache"
    with progress_bars() as progress:
        found = scan_folder(
            fonts, cache, lambda paths: progress.track(paths, description="Reading")
        )
        for message in found.skipped:
            say(f"Skipped {message}")
        fitting.calibrate(
            opened,
            Material(found.files, references=references, cache=cache),
            lambda lines: progress.track(lines, description="Calibrating"),
        )
    say(f"Wrote {model / MANIFEST_FILE}")
