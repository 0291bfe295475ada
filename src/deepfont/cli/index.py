"""`deepfont index`."""

from pathlib import Path

import click

from deepfont.cli.common import EXISTING, NEW_FILE, model_option
from deepfont.report.progress import progress_bars, say


@click.command()
@click.argument("fonts", nargs=-1, type=EXISTING, metavar="[FONT_PDF_OR_DIR]...")
@click.option(
    "--pictures",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    multiple=True,
    metavar="DIR",
    help="Learn from the pictures in DIR/FAMILY. A picture or subfolder named as a style sets it.",
)
@click.option("--system", is_flag=True, help="Add the fonts that are installed on this computer.")
@click.option("-o", "--output", type=NEW_FILE, required=True, help="The catalog to make or update.")
@model_option
def index(
    fonts: tuple[Path, ...],
    pictures: tuple[Path, ...],
    system: bool,
    output: Path,
    model: Path | None,
) -> None:
    """Make a catalog of your own fonts, without training, for --catalog.

    It takes font files and folders of them, and learns the faces that a PDF embeds. Runs add up.
    """
    if not (fonts or pictures or system or output.exists()):
        raise click.UsageError("Give font files, folders or PDFs, or --pictures, or --system.")
    from deepfont.indexing.updating import index as index_fonts

    with progress_bars() as progress:
        bar = progress.add_task("Indexing", total=None)

        def advance(done: int, total: int) -> None:
            progress.update(bar, completed=done, total=total)

        report = index_fonts(
            fonts, output, pictures=pictures, system=system, model=model, on_face=advance
        )
    for message in report.skipped:
        say(f"Skipped {message}")
    for face in report.removed:
        say(f"Removed {face.name}: its file is gone, has changed, or has another name")
    for face, letters in report.lacking.items():
        lacks = f"it still lacks {letters}" if letters else "it lacks no letters"
        say(f"Learned {face.name}: {lacks}")
    families = len({face.family for face in report.faces})
    say(
        f"{output}: {len(report.faces):,} faces in {families:,} families "
        f"({report.added:,} new, {len(report.removed):,} removed, {len(report.skipped):,} skipped)"
    )
