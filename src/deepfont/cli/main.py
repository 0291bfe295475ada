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

COMMANDS = (
    *("identify", "annotate", "index", "check", "similar", "get", "serve"),
    *("synth", "train", "compress", "evaluate", "train-encoder", "calibrate"),
)


class _Commands(click.Group):
    """Imports only the command that is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = cmd_name.replace("-", "_")
        return (
            getattr(import_module(f"deepfont.cli.{name}"), name) if cmd_name in COMMANDS else None
        )

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Click ends quietly when a reader such as `head` has had enough
        except (DeepFontError, OSError) as error:
            raise click.ClickException(printable(str(error))) from error


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True}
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
