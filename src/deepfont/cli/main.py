"""The `deepfont` command."""

import gc
import io
import os
import sys
from importlib import import_module
from typing import Any

import click

from deepfont.errors import DeepFontError
from deepfont.report.text import printable

GROUPS = {
    "Identify fonts": {
        "identify": "Name the fonts in pictures, PDFs and folders.",
        "serve": "Start the web page and the HTTP API.",
        "annotate": "Add fonts to the words of hOCR, ALTO or Tesseract's TSV.",
        "check": "Check that all text is set in a brand's fonts.",
        "similar": "List a font's lookalikes, or its free alternatives.",
        "get": "Download and install an open family.",
        "retype": "Set a picture's text again, and change its words.",
    },
    "Your own fonts": {
        "index": "Make a catalog from font files, PDFs or pictures.",
        "catalog": "List a catalog's faces, or remove some.",
    },
    "The DeepFont paper": {
        "synth": "Draw labelled pictures of text in your fonts.",
        "train": "Train the paper's classifier.",
        "compress": "Make a trained classifier smaller.",
        "evaluate": "Measure any model on labelled pictures.",
    },
    "Training an encoder": {
        "train-encoder": "Train a model like the built-in one.",
        "build-catalog": "Make or extend a model's catalog.",
        "calibrate": "Fit its thresholds and probabilities.",
    },
}
COMMANDS = [name for group in GROUPS.values() for name in group]
EXAMPLES = """\b
Examples:
  deepfont identify screenshot.png
  deepfont get "Poppins Bold" --install
  deepfont index fonts -o mine.catalog
  deepfont identify screenshot.png --catalog mine.catalog

`deepfont COMMAND --help` lists a command's options."""


class _Commands(click.Group):
    """Imports only the command that is run, and lists the commands in groups."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = cmd_name.replace("-", "_")
        return (
            getattr(import_module(f"deepfont.cli.{name}"), name) if cmd_name in COMMANDS else None
        )

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for title, group in GROUPS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(width), text) for name, text in group.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Click ends quietly when a reader such as `head` has had enough
        except (DeepFontError, OSError) as error:
            raise click.ClickException(printable(_message(error))) from error


def _message(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename and error.strerror:
        return f"{error.filename}: {error.strerror.lower()}"
    return str(error)


@click.group(
    cls=_Commands,
    epilog=EXAMPLES,
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(package_name="deepfont")
def main() -> None:
    """Name the fonts in a picture of text, offline."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name may not fit the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")


def run() -> None:
    """Run the command as a process of its own."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its threads only spin on work this small
    gc.set_threshold(50_000)  # imports make many objects and no garbage
    try:
        main(prog_name="deepfont")
    finally:
        gc.freeze()  # or the exit would search them all once more
