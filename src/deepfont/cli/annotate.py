"""`deepfont annotate`."""

import sys
from pathlib import Path
from typing import Any

import click

from deepfont.batch.tasks import PageRanges
from deepfont.cli.common import (
    EXISTING,
    catalog_option,
    family_option,
    model_option,
    with_builtin_option,
)
from deepfont.cli.inputs import jobs_option, pages_option
from deepfont.cli.running import print_text
from deepfont.report.progress import progress_bars, say


@click.command()
@click.argument("ocr", type=EXISTING, metavar="OCR_FILE")
@click.argument("image", type=EXISTING, metavar="IMAGE_OR_PDF")
@click.option(
    "-o", "--output", type=Path, metavar="FILE_OR_DIR", help="Write here, and not to stdout."
)
@pages_option
@jobs_option
@catalog_option
@with_builtin_option
@family_option
@model_option
def annotate(
    ocr: Path,
    image: Path,
    output: Path | None,
    pages: PageRanges | None,
    jobs: int | None,
    **options: Any,
) -> None:
    """Add fonts to the words of hOCR, ALTO or Tesseract's TSV.

    With two folders, each OCR file goes with the picture or PDF of the same name. It then exits
    with 1 if a file failed; the others are still done.
    """
    if ocr.is_dir() != image.is_dir():
        raise click.UsageError("Give an OCR file and its image or PDF, or two folders.")
    if ocr.is_dir() and (not output or output.is_file()):
        raise click.UsageError("Give -o a folder for the annotated files.")
    from deepfont.annotate import annotator as files
    from deepfont.annotate import folders
    from deepfont.batch.job import Job

    job = Job(**options)
    if ocr.is_dir() and output:
        pairs, failed = folders.pair_files(ocr, image, output, pages), 0
        with progress_bars() as progress:
            for error in progress.track(folders.annotate_pairs(job, pairs, jobs or 1), len(pairs)):
                if error:
                    failed += 1
                    say(f"Error: {error}")
        say(f"Annotated {len(pairs) - failed:,} of {len(pairs):,} files in {output}")
        raise SystemExit(int(failed > 0))
    if output and output.is_dir():
        output /= ocr.name
    data = files.annotate(ocr, image, output, identifier=job.identifier, pages=pages)
    if not output and sys.stdout.isatty():
        print_text([data.decode(errors="replace").expandtabs(4)])
    elif not output:
        sys.stdout.buffer.write(data)
