"""`deepfont retype`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from deepfont.cli.common import FILE, NEW_FILE, POSITIVE
from deepfont.report.progress import say
from deepfont.report.text import counted, printable, shortened

if TYPE_CHECKING:
    from deepfont.retype.runs import Run


@click.command()
@click.argument("picture", type=FILE)
@click.option(
    "-o", "--output", type=NEW_FILE, required=True, metavar="OUT.svg|OUT.png", help="Write here."
)
@click.option(
    "--replace", nargs=2, multiple=True, metavar="OLD NEW", help="Change these words. Repeatable."
)
@click.option("--ocr", type=FILE, help="Take the words from hOCR, ALTO or Tesseract's TSV.")
@click.option("--download", is_flag=True, help="Download the open fonts that are missing.")
@click.option("--catalog", type=FILE, help="Use your own fonts too, from `deepfont index`.")
@click.option("--page", type=POSITIVE, default=1, metavar="N", help="The page of a PDF or a TIFF.")
def retype(picture: Path, output: Path, **options: Any) -> None:
    """Set a picture's text again in its own fonts, and change its words.

    An SVG has live text over the erased ground. In a PNG, only the changed lines are drawn again.
    """
    from deepfont.retype import retyping

    runs = retyping.retype(picture, output, **options).runs
    is_svg = output.suffix.lower() == ".svg"
    for run in runs:
        print(printable(_described(run, is_svg)))
    if is_svg:
        live = sum(bool(run.live) for run in runs)
        say(f"Wrote {output}, with {live} of {counted(len(runs), 'run')} as live text.")
    else:
        changed = sum(run.changed for run in runs)
        advice = "" if changed else " Change words with --replace, or write an SVG."
        say(f"Wrote {output}, with {counted(changed, 'run')} drawn again.{advice}")


def _described(run: "Run", is_svg: bool) -> str:
    from deepfont.retype.svg import may_embed

    name = f'"{shortened(run.text, 40)}"' if run.text else f"At {','.join(map(str, run.line.box))}"
    if not (own := run.live):
        return f"{name} stays as pixels: {run.problem}"
    facts = [
        f"{own.font.face.name} {run.note}".strip(),
        f"{own.size:.1f} px",
        round(own.letter_spacing, 3) and f"spacing {own.letter_spacing:.3f} em",
        own.color,
        f"overlap {run.overlap:.0%}",
        is_svg and not may_embed(own.typeface) and "not embedded, as its license forbids that",
    ]
    return f"{name}: " + ", ".join(fact for fact in facts if isinstance(fact, str))
