"""The `deepfont` command."""

import io
import sys
from typing import Any

import click

from deepfont.cli.check import check
from deepfont.cli.compress import compress
from deepfont.cli.evaluate import evaluate
from deepfont.cli.get import get
from deepfont.cli.identify import identify
from deepfont.cli.index import index
from deepfont.cli.serve import serve
from deepfont.cli.similar import similar
from deepfont.cli.synth import synth
from deepfont.cli.train import train
from deepfont.cli.train_encoder import train_encoder
from deepfont.errors import DeepFontError
from deepfont.report.text import printable


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Click ends quietly when a reader such as `head` has had enough
        except (DeepFontError, OSError) as error:
            raise click.ClickException(printable(str(error))) from error


@click.group(
    cls=_Commands,
    commands=[
        identify,
        index,
        check,
        similar,
        get,
        serve,
        synth,
        train,
        compress,
        evaluate,
        train_encoder,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(package_name="deepfont")
def main() -> None:
    """Name the font in a picture of text, offline."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name may not fit the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
