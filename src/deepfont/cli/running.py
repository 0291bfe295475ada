"""Choosing the format of a command's output, and printing it."""

import sys
from collections.abc import Iterable
from pathlib import Path

import click

from deepfont.report.text import printable


def choose_format(flags: dict[str, bool], output: Path | None, files_only: str) -> str:
    """Return the format that a flag or the output's name asks for, or else "table".

    `files_only` is one more format, which has no flag.
    """
    names = sorted(flags)
    if sum(flags.values()) > 1:
        raise click.UsageError(f"Choose one of --{', --'.join(names[:-1])} and --{names[-1]}.")
    if any(flags.values()) or not output:
        return next(filter(flags.get, flags), "table")
    if (kind := output.suffix[1:].lower()) not in (*names, files_only):
        raise click.UsageError(f"End the output's name in .{', .'.join(names)} or .{files_only}.")
    return kind


def print_text(pieces: Iterable[str]) -> None:
    """Print each piece of a report in UTF-8, as soon as it comes."""
    for text in pieces:
        if sys.stdout.isatty():  # CSV keeps a path's control characters.
            text = "\n".join(map(printable, text.split("\n")))
        sys.stdout.buffer.write(text.encode())
        sys.stdout.buffer.flush()
