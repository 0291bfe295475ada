"""`deepfont build-catalog`."""

import shutil
from functools import partial
from pathlib import Path

import click

from deepfont.cli.common import FOLDER, NEW_FOLDER
from deepfont.report.progress import progress_bars, say

folder_option = partial(click.option, type=FOLDER, metavar="DIR")


@click.command("build-catalog")
@click.argument("fonts", type=FOLDER, metavar="FONT_DIR")
@click.option(
    "-o",
    "--output",
    type=NEW_FOLDER,
    default="runs/model",
    metavar="DIR",
    help="A model's folder. If it has no model yet, the built-in one is copied there.",
)
@folder_option("--cuts", multiple=True, help="The families' other releases and widths. Repeatable.")
@folder_option("--scripts", multiple=True, help="Their Cyrillic, Greek and CJK fonts. Repeatable.")
@folder_option("--references", help="Sheets of words in faces that have no font files.")
@folder_option("--specimens", help="Pictures of further faces, as for index --pictures.")
@click.option("--extend", is_flag=True, help="Keep the model's faces, and add those it lacks.")
@click.option(
    "--calibrate/--no-calibrate", default=True, help="Fit the manifest to the new catalog."
)
def build_catalog(
    fonts: Path,
    output: Path,
    cuts: tuple[Path, ...],
    scripts: tuple[Path, ...],
    references: Path | None,
    specimens: Path | None,
    extend: bool,
    calibrate: bool,
) -> None:
    """Make a model's catalog and manifest from folders of fonts and pictures, without training."""
    from deepfont.engine.catalog.describing import open_catalog
    from deepfont.engine.model.folder import CATALOG_FILE, ENCODER_FILE, Model, file_hashes
    from deepfont.engine.model.manifest import MANIFEST_FILE
    from deepfont.fonts.faces import FontSet
    from deepfont.fonts.families import known_families
    from deepfont.fonts.folders import scan_folder
    from deepfont.io.files import DATA
    from deepfont.training.calibration import fitting
    from deepfont.training.calibration.lines import Material
    from deepfont.training.catalog.building import Sources, make_catalog
    from deepfont.training.catalog.listing import find_cuts, find_scripts

    if not (output / ENCODER_FILE).exists():
        output.mkdir(parents=True, exist_ok=True)
        # The encoder is last, so that an interrupted copy is made again.
        for name in sorted([*file_hashes(DATA), MANIFEST_FILE], key=ENCODER_FILE.__eq__):
            shutil.copyfile(DATA / name, output / name)
    model, cache = Model.open(output, check=False), output / "font-cache"
    start = open_catalog(output / CATALOG_FILE, model) if extend else None
    with progress_bars() as progress:
        found = scan_folder(fonts, cache, partial(progress.track, description="Reading"))
        for message in found.skipped:
            say(f"Skipped {message}")
        families = (start.families if start else {}) | found.families
        # A CJK family may have no Latin letters of its own, and so be in no other folder.
        with_files = {*found.families, *(n for n, f in known_families().items() if f.is_open)}
        other_cuts = FontSet(find_cuts(families, cuts, cache), families, [])
        other_scripts = find_scripts(with_files, scripts, cache)
        sources = Sources(found, other_cuts, other_scripts, references, specimens)
        catalog = make_catalog(sources, model, cache, start=start, progress=progress)
        catalog.save(output / CATALOG_FILE)
        model.save_manifest()
        if calibrate:
            material = Material(found.files, other_scripts, references, cache)
            fitting.calibrate(model, material, partial(progress.track, description="Calibrating"))
    say(f"{output}: {len(catalog.faces):,} faces in {len(catalog.families):,} families")
