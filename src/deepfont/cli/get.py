"""`deepfont get`."""

from pathlib import Path

import click

from deepfont.cli.common import NEW_FOLDER
from deepfont.report.progress import say
from deepfont.report.text import printable


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="FAMILY")
@click.option(
    "-o",
    "--output",
    type=NEW_FOLDER,
    metavar="DIR",
    help="Where the family's folder goes.  [default: where `serve` finds it]",
)
def get(words: tuple[str, ...], output: Path | None) -> None:
    """Download an open family's web fonts and license from Fontsource's npm package."""
    from deepfont.fonts.downloads import download_family

    paths = download_family(" ".join(words), output)
    say(f"Saved {len(paths) - 1} web fonts and their license in:")
    print(printable(str(paths[0].parent)))
