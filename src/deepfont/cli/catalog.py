"""`deepfont catalog`."""

import json
from pathlib import Path

import click

from deepfont.cli.common import FILE, json_option
from deepfont.report.progress import say

KINDS = {"font": "a font file", "pictures": "pictures", "pdf": "a PDF"}


@click.command()
@click.argument("file", type=FILE)
@click.option(
    "--remove",
    multiple=True,
    metavar="FAMILY_OR_FACE",
    help="Take this out of the catalog first. Repeatable.",
)
@json_option
def catalog(file: Path, remove: tuple[str, ...], as_json: bool) -> None:
    """List a catalog's faces, their sources and the letters that they lack."""
    from deepfont.indexing.contents import list_catalog, remove_faces
    from deepfont.report.table import print_table

    removed = remove_faces(file, remove) if remove else []
    for face in removed:
        say(f"Removed {face.name}")
    listed = list_catalog(file)
    if as_json:
        faces = [
            {**x.face._asdict(), "source": x.source, "files": x.files, "lacking": x.lacking}
            for x in listed
        ]
        print(json.dumps({"faces": faces, "removed": [f._asdict() for f in removed]}, indent=2))
        return
    rows = (
        (
            x.face.family,
            x.face.style or "",
            ", ".join(x.files) or KINDS.get(x.source or "", ""),
            x.lacking or "",
        )
        for x in listed
    )
    print_table(("Family", "Style", "From", "Lacks"), rows, left=range(4))
