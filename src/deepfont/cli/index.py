"""`deepfont index`."""

from pathlib import Path

import click

from deepfont.cli.common import EXISTING, FOLDER, NEW_FILE, model_option
from deepfont.report.progress import progress_bars, say
from deepfont.report.text import counted


@click.command()
@click.argument("fonts", nargs=-1, type=EXISTING, metavar="[FONT_PDF_OR_DIR]...")
@click.option(
    "--pictures",
    type=FOLDER,
    multiple=True,
    metavar="DIR",
    help="Learn from the pictures in DIR/FAMILY. A picture or subfolder named as a style sets it.",
)
@click.option("--system", is_flag=True, help="Add the fonts that are installed on this computer.")
@click.option(
    "--keep",
    multiple=True,
    metavar="NAME",
    help="Take only this family or face from the inputs. Repeatable.",
)
@click.option(
    "--remove",
    multiple=True,
    metavar="NAME",
    help="Leave this family or face out of the catalog. Repeatable.",
)
@click.option("-o", "--output", type=NEW_FILE, required=True, help="The catalog to make or update.")
@model_option
def index(
    fonts: tuple[Path, ...],
    pictures: tuple[Path, ...],
    system: bool,
    keep: tuple[str, ...],
    remove: tuple[str, ...],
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
            fonts,
            output,
            pictures=pictures,
            system=system,
            keep=keep,
            remove=remove,
            model=model,
            on_face=advance,
        )
    for message in report.skipped:
        say(f"Skipped {message}")
    for face in report.removed:
        if face not in report.left_out:
            say(f"Removed {face.name}: its file is gone, has changed, or has another name")
    for face in dict.fromkeys([*report.shares, *report.lacking, *report.left_out]):
        share = f" ({report.shares[face]:.1%} of the text)" if face in report.shares else ""
        if face in report.left_out:
            say(f"Left out {face.name}{share}")
        elif (letters := report.lacking.get(face)) is not None:
            lacks = f"it still lacks {letters}" if letters else "it lacks no letters"
            say(f"Learned {face.name}{share}: {lacks}")
    count = len({face.family for face in report.faces})
    families = "1 family" if count == 1 else f"{count:,} families"
    say(
        f"{output}: {counted(len(report.faces), 'face')} in {families} "
        f"({report.added:,} new, {len(report.removed):,} removed, {len(report.skipped):,} skipped)"
    )
    if len({face.family for face in report.shares}) > 1 and not (keep or remove):
        say("`check` counts all of these as on-brand. To choose, add --keep NAME or --remove NAME.")
