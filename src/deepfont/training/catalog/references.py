"""Sheets of words in fonts that we have no files of. docs/formats.md describes their folder."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import cv2

from deepfont.engine.catalog.specimens import Specimen
from deepfont.errors import DataError
from deepfont.fonts.faces import Face
from deepfont.io.frames import Frame
from deepfont.io.loading import load_image
from deepfont.io.pixels import Gray

RECORDS_FILE = "faces.jsonl"
INK_LEVEL = 56
# PDFs name Arial Black both ways. It is a family of its own wherever it is installed.
RENAMED: dict[tuple[str, str | None], Face] = {
    ("Arial", "Black"): Face("Arial Black", "Regular", 400, False)
}
MISNAMED = {"Alcubierre"}  # Its sheet shows the font that a viewer put in its place.


class ReferenceLine(NamedTuple):
    """A line of words, with bright ink."""

    script: str
    specimen: Specimen
    baseline: float
    documents: list[int]
    """For each word, a number for the document that it was cut from."""

    def framed(self) -> Specimen:
        """Return the line cut to its ink, as a line in a picture is."""
        line = self.specimen
        left, top, width, height = cv2.boundingRect((line.pixels > INK_LEVEL).view("uint8"))
        frame = Frame.around((left, top, left + width, top + height))
        centers = [center - frame.x for center in line.centers]
        return line._replace(pixels=frame.cut(line.pixels, 0), centers=centers)


class Reference(NamedTuple):
    """All the lines of one face."""

    face: Face
    lines: list[ReferenceLine]


def read_references(folder: Path, script: str | None = None) -> Iterator[Reference]:
    """Read the faces of a folder, or only their lines in one `script`."""
    path = folder / RECORDS_FILE
    try:
        for record in map(json.loads, path.read_bytes().splitlines()):
            lines = [line for line in record["lines"] if script in (None, line["script"])]
            if lines and record["family"] not in MISNAMED:
                sheet = load_image(folder / record["file"])
                sheet = sheet if sheet.ndim == 2 else cv2.cvtColor(sheet, cv2.COLOR_RGB2GRAY)
                face = Face(*(record[field] for field in Face._fields))
                face = RENAMED.get(face[:2], face)
                yield Reference(face, [_line(sheet, line, record["em"]) for line in lines])
    except (OSError, LookupError, TypeError, ValueError) as error:
        raise DataError(f"{path}: not a list of sheets, or damaged ({error})") from error


def _line(sheet: Gray, record: dict[str, Any], em: float) -> ReferenceLine:
    left, top, right, bottom = record["box"]
    centers = [center - left for center in record["centers"]]
    specimen = Specimen(255 - sheet[top:bottom, left:right], record["text"], centers, em)
    return ReferenceLine(record["script"], specimen, record["baseline"] - top, record["documents"])
