"""A whole run: from a model's gray encoder and catalog to its two color encoders."""

from collections import Counter
from itertools import islice
from pathlib import Path
from random import Random

import cv2
import torch
from torch import Tensor, nn
from torch.export import Dim

from deepfont.engine.catalog.specimens import Specimen
from deepfont.engine.catalog.store import Catalog
from deepfont.engine.model.encoder import COLOR_OUTPUTS, FORMAT_KEY, FORMAT_VERSION
from deepfont.engine.model.folder import CATALOG_FILE, FULL_FILE, QUICK_FILE, Model
from deepfont.engine.model.strips import COLUMN_WIDTH
from deepfont.fonts.alphabets import LATIN
from deepfont.fonts.faces import Face, Family
from deepfont.fonts.families import known_families
from deepfont.fonts.folders import scan_folder
from deepfont.fonts.rendering.shaping import Typeface
from deepfont.training import checkpoints
from deepfont.training.catalog.references import read_references
from deepfont.training.clock import train_until
from deepfont.training.detector.run import other_scripts
from deepfont.training.encoder.trainer import stored_network
from deepfont.training.export import export_network
from deepfont.training.learner import Learner
from deepfont.training.samples.scenery import Scenery
from deepfont.training.students.batches import Batches
from deepfont.training.students.lines import Known, Typesetter
from deepfont.training.students.network import Objective, Outputs, Student, Students

REFERENCE_LINES = 40_000  # This many are drawn from the sheets, the well-known faces' more often.


class _Finished(nn.Module):
    def __init__(self, student: nn.Module) -> None:
        super().__init__()
        self.student = student

    def forward(self, strips: Tensor) -> tuple[Tensor, ...]:
        outputs: Outputs = self.student(strips)
        fill = (outputs.fill.sigmoid() * 255).to(torch.uint8)
        return tuple(outputs._replace(characters=outputs.characters.softmax(-1), fill=fill))


def open_batches(
    model: Model,
    fonts: Path,
    others: list[Path],
    pictures: Path,
    references: Path | None,
    cache: Path,
) -> Batches:
    """Open what the students learn from. Only the `fonts` that the model's catalog has are used."""
    catalog = Catalog.load(model.folder / CATALOG_FILE)
    numbers = {face: number for number, face in reversed([*enumerate(catalog.faces)])}
    faces = [
        Known(file.face, Typeface.open(file, cache), catalog.description(numbers[file.face]))
        for file in scan_folder(fonts, cache).files
        if file.face in numbers
    ]
    foreign = other_scripts(others, cache, [known.typeface for known in faces])
    typesetter = Typesetter(faces, _odds([known.face for known in faces]), foreign)
    lines: list[Specimen] = []
    if references and (sheets := list(read_references(references, LATIN.script))):
        rng = Random(0)
        chosen = rng.choices(sheets, _odds([sheet.face for sheet in sheets]), k=REFERENCE_LINES)
        lines = [rng.choice(sheet.lines).specimen for sheet in chosen]
    return Batches(typesetter, lines, Scenery.open(pictures), model.encoder)


def train_students(
    batches: Batches, start_from: Path, output: Path, minutes: float, rate: float = 1
) -> None:
    """Train for the time given, or for what is left of it, and write both encoders into `output`.

    `start_from` holds the weights of earlier students, or else the teacher's, which the full
    encoder then starts as.
    """
    cv2.setNumThreads(0)
    torch.manual_seed(0)
    students = Students()
    full: Student = students["full"]  # type: ignore[assignment]
    gentle = (
        w for part in (full.strokes, full.letters, full.descriptors) for w in part.parameters()
    )
    learner = Learner(students, Objective(), torch.device("cpu"), rate, gentle)
    checkpoint, position = output / "students-checkpoint.safetensors", checkpoints.Position("")
    tensors, earlier, size = checkpoints.read_weights(start_from)
    if checkpoint.exists():
        position = checkpoints.resume(checkpoint, learner, position.faces)
    elif size == Students.size:
        checkpoints.load_part(start_from, tensors, learner)
    else:
        full.start_as(stored_network(start_from))
    train_until(
        minutes * 60, learner, batches.endless(earlier.steps + position.steps), position, checkpoint
    )
    checkpoints.save_training(output / "students.safetensors", learner, position, optimizers=False)
    strips = torch.cat([batch.strips for batch in islice(batches.endless(0), 3)])
    export_students(students, strips, output)


def export_students(students: Students, strips: Tensor, folder: Path) -> None:
    """Write both encoders for strips of any width, given some typical `strips`."""
    free_axes = {0: Dim("strips"), 2: COLUMN_WIDTH * Dim("columns", min=2)}
    names, metadata = ["strips", *COLOR_OUTPUTS], {FORMAT_KEY: str(FORMAT_VERSION)}
    for size, name in (("quick", QUICK_FILE), ("full", FULL_FILE)):
        export_network(_Finished(students[size]), strips, folder / name, names, free_axes, metadata)


def _odds(faces: list[Face]) -> list[float]:
    """Favor well-known families and usual styles. One of 18 faces is not 18 times as likely."""
    sizes, families = Counter(face.family for face in faces), known_families()
    return [
        sizes[face.family] ** -0.5
        * (2.5 if face.weight in (400, 700) and not face.italic else 1)
        * families.get(face.family, Family()).renown ** 0.5
        for face in faces
    ]
