"""`deepfont get`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from deepfont.cli.common import NEW_FOLDER
from deepfont.report.progress import progress_bars, say
from deepfont.report.text import counted, printable

if TYPE_CHECKING:
    from deepfont.fonts.faces import Face
    from deepfont.get.offers import Choice


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="FAMILY")
@click.option(
    "-o",
    "--output",
    type=NEW_FOLDER,
    metavar="DIR",
    help="Where the family's folder goes.  [default: where `serve` finds it]",
)
@click.option("--install", is_flag=True, help="Also put the fonts in your font folder.")
def get(words: tuple[str, ...], output: Path | None, install: bool) -> None:
    """Download an open family, as fonts to install and for the web.

    FAMILY is any name that `identify` prints, such as "Poppins Bold".
    """
    from deepfont.get.downloads import download_family

    with progress_bars() as bars:
        task = bars.add_task("Getting the fonts", total=None)
        choice, folder, fonts = download_family(
            " ".join(words), output, progress=lambda faces: bars.track(faces, task_id=task)
        )
    _explain(choice)
    family = next(iter(fonts)).family
    say(f"Saved {counted(len(fonts), 'face')} of {family}, with web fonts and CSS, in:")
    print(printable(str(folder)), flush=True)
    if install:
        _install(fonts)


def _explain(choice: "Choice") -> None:
    """Say how the download differs from what was asked for."""
    from deepfont.fonts.families import known_families
    from deepfont.get.offers import namesake_of

    facts = known_families().get(choice.family)
    home = f" For that, see {facts.url}" if facts else ""
    if choice.offer.family != choice.family:
        twin = f"its twin {choice.offer.family}, which has the same Latin letters"
        say(f"Fontsource has no {choice.family}, so this is {twin}.")
    if other := namesake_of(choice.family):
        say(f'{choice.family} is a family of its own. For a style of {other}, get "{other}".')
    if choice.offer.family == "Caladea":
        say("This release of Caladea does not have Cambria's widths, so lines may break elsewhere.")
    if choice.cut:
        say(f"The package has only the usual width and optical size, not {choice.cut}.{home}")


def _install(fonts: "dict[Face, Path]") -> None:
    from deepfont.fonts.system import user_folder
    from deepfont.get.installing import install_fonts

    kept = install_fonts(fonts)
    for face, path in kept.items():
        say(f"Did not install {face.name}: you already have {path}")
    if len(kept) < len(fonts):
        say(f"Installed {counted(len(fonts) - len(kept), 'face')} in {user_folder()}")
