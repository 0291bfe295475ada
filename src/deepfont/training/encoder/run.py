"""A whole training run: from a folder of fonts to an encoder and its catalog."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from random import Random

import cv2
import torch
from rich.progress import Progress
from torch.utils.data import DataLoader

from deepfont.engine.catalog.namesakes import confirm_families
from deepfont.engine.model.folder import CATALOG_FILE, ENCODER_FILE, SCRIPTS_FILE
from deepfont.engine.model.manifest import MANIFEST_FILE
from deepfont.errors import DataError, DeepFontError, FontError
from deepfont.fonts.faces import FontSet
from deepfont.fonts.folders import scan_folder
from deepfont.fonts.opening import find_fonts, open_font, read_font
from deepfont.io.files import DATA, write_bytes
from deepfont.paper.evaluation.scoring import Accuracy
from deepfont.report.progress import progress_bars, say
from deepfont.training import checkpoints, team
from deepfont.training.catalog.cuts import read_cuts
from deepfont.training.checkpoints import CHECKPOINT_FILE, WEIGHTS_FILE, Position
from deepfont.training.clock import train_until
from deepfont.training.encoder.batches import Batch, Batches, Plan
from deepfont.training.encoder.finishing import Finisher
from deepfont.training.encoder.lookalikes import OBSERVE_EVERY, Planner
from deepfont.training.encoder.replay import with_replays
from deepfont.training.encoder.trainer import Trainer, stored_network
from deepfont.training.encoder.validation import validate
from deepfont.training.face_lists import read_face_list

VALIDATE_EVERY = 600
TRIAL_FACES, TRIAL_LINES = 200, 300  # validation during the run must take seconds
FINAL_LINES_A_FACE, MOST_FINAL_LINES = 20, 1000
GROUPS = {"cpu": 3, "cuda": 24}  # of lookalike faces in a batch
REPLAYS = {"cpu": 0, "cuda": 2}  # earlier batches that join each new one
REPORT_FILE = "report.json"


@dataclass(frozen=True, slots=True)
class Settings:
    """The options of `deepfont train-encoder`."""

    fonts: Path
    output: Path
    minutes: float = 60
    other_scripts: tuple[Path, ...] = ()
    cuts: Path | None = None
    scripts: Path | None = None
    references: Path | None = None
    start_from: Path | None = None
    size: str | None = None
    rate: float = 1.0
    device: str | None = None
    workers: int | None = None
    seed: int = 0


def train_encoder(settings: Settings) -> Accuracy | None:
    """Train for the time given, or for what is left of it, then write the model and validate it.

    Under `torchrun`, only the first process writes, and the others return None.
    """
    device = _device(settings.device)
    with progress_bars() as progress:
        with team.joined(device):
            run, first = _Run(settings, device, progress), team.rank() == 0
            run.train()
        return run.finish() if first else None


class _Run:
    def __init__(self, settings: Settings, device: torch.device, progress: Progress) -> None:
        self.settings, self.progress = settings, progress
        self.cache = settings.output / "font-cache"
        self.checkpoint = settings.output / CHECKPOINT_FILE
        self.processes = team.size()
        self.other_fonts = [path for f in settings.other_scripts for path in self._readable(f)]
        self.fonts = scan_folder(
            settings.fonts, self.cache, lambda paths: progress.track(paths, description="Reading")
        )
        for message in self.fonts.skipped:
            say(f"Skipped {message}")
        faces = [file.face for file in self.fonts.files]
        if len(faces) < 2:
            raise FontError(f"{settings.fonts}: training needs at least two faces to tell apart")
        say(f"{len(faces):,} faces in {len(self.fonts.families):,} families, on {device}")
        self.cuts = read_cuts(settings.cuts, self.fonts.families) if settings.cuts else None
        self.scripts = read_face_list(settings.scripts) if settings.scripts else []

        torch.manual_seed(settings.seed)
        torch.backends.cudnn.benchmark = True  # all batches have one shape
        if not (settings.minutes or settings.start_from or self.checkpoint.exists()):
            raise DataError("with --minutes 0, there must be --start-from or an earlier run")
        size = settings.size or "small"
        if self.checkpoint.exists():
            size = stored_network(self.checkpoint).size
        elif settings.start_from and not settings.size:
            size = stored_network(settings.start_from).size
        self.trainer = Trainer(faces, size, device, settings.rate)
        self.position = Position(checkpoints.digest(faces))
        if self.checkpoint.exists():
            self.position = checkpoints.resume(self.checkpoint, self.trainer, self.position.faces)
            say(f"Resuming after {self.position.seconds / 60:.1f} minutes")
        elif settings.start_from:
            self.trainer.start_from(settings.start_from, self.position.faces)

    def finish(self) -> Accuracy:
        """Write the model. If nothing was trained, an encoder that the folder has is kept."""
        output, network = self.settings.output, self.trainer.network
        fonts = replace(self.fonts, families=confirm_families(self.fonts, self.cache))
        finisher = Finisher(
            fonts, self.cache, self.progress, self.cuts, self.scripts, self.settings.references
        )
        lines = min(FINAL_LINES_A_FACE * len(fonts.files), MOST_FINAL_LINES)
        with tempfile.TemporaryDirectory(dir=output) as folder:
            draft = Path(folder)
            if self.position.steps:
                finisher.whiten(network, draft)
            if self.position.steps or not (output / ENCODER_FILE).exists():
                finisher.export(network, draft)
            else:  # Catalogs that were made with it then stay valid.
                shutil.copy(output / ENCODER_FILE, draft)
            shutil.copy(
                (output if (output / SCRIPTS_FILE).exists() else DATA) / SCRIPTS_FILE, draft
            )
            checkpoints.save_training(
                draft / WEIGHTS_FILE, self.trainer, self.position, optimizers=False
            )
            finisher.finish(draft)
            accuracy = self._validate(draft, fonts, lines)
            # The files move together, so that an earlier model in the folder stays whole till now.
            for name in (WEIGHTS_FILE, ENCODER_FILE, SCRIPTS_FILE, CATALOG_FILE, MANIFEST_FILE):
                (draft / name).replace(output / name)
        report = {
            "faces": len(self.fonts.files),
            "minutes": round(self.position.seconds / 60, 1),
            "processes": self.processes,
            "steps": self.position.steps,
            "validation": {"lines": lines, **accuracy._asdict()},
        }
        write_bytes(output / REPORT_FILE, json.dumps(report, indent=2).encode())
        return accuracy

    def train(self) -> None:
        position, budget = self.position, self.settings.minutes * 60
        task = self.progress.add_task("Training", total=budget)

        def after_step(before: float) -> None:
            self.progress.update(task, completed=position.seconds)
            if team.rank() == 0 and position.seconds // VALIDATE_EVERY > before // VALIDATE_EVERY:
                self._trial()

        train_until(budget, self.trainer, self._batches(), position, self.checkpoint, after_step)
        if self.processes > 1:
            total = sum(float(weight.detach().sum()) for weight in self.trainer.parameters())
            say(f"Process {team.rank()} of {self.processes}: the weights sum to {total:.6f}")

    def _batches(self) -> Iterator[Batch]:
        cores = team.cores()
        workers = self.settings.workers
        if workers is None:  # a core draws for about four that train, and a GPU takes all it gets
            workers = max(1, cores - 1 if self.trainer.device.type == "cuda" else cores // 4)
        dataset = Batches(self.fonts.files, self.other_fonts, self.cache)
        loader = DataLoader(
            dataset,
            None,
            sampler=self._plans(),
            num_workers=workers,
            worker_init_fn=_one_thread,
            pin_memory=self.trainer.device.type == "cuda",
        )
        return with_replays(loader, REPLAYS[self.trainer.device.type], self.trainer.device)

    def _plans(self) -> Iterator[Plan]:
        planner = Planner([file.face for file in self.fonts.files], self.fonts.families)
        for done, step in enumerate(count(self.position.steps)):
            if done % OBSERVE_EVERY == 0:
                planner.observe(self.trainer.objective.styles().detach())
            seed = f"{self.settings.seed} {step * self.processes + team.rank()}"
            rng, groups = Random(f"faces {seed}"), GROUPS[self.trainer.device.type]
            yield Plan(f"batch {seed}", [planner.group(rng) for _ in range(groups)])

    def _trial(self) -> None:
        files = Random(0).sample(self.fonts.files, min(TRIAL_FACES, len(self.fonts.files)))
        finisher = Finisher(replace(self.fonts, files=files), self.cache, self.progress)
        with tempfile.TemporaryDirectory(dir=self.settings.output) as folder:
            finisher.draft(self.trainer.network, Path(folder))
            self._validate(Path(folder), finisher.fonts, TRIAL_LINES)

    def _validate(self, folder: Path, fonts: FontSet, lines: int) -> Accuracy:
        accuracy = validate(folder, fonts, lines, self.cache)
        figures = "  ".join(f"{name} {share:.1%}" for name, share in accuracy._asdict().items())
        say(f"{lines:,} held-out lines, among {len(fonts.files):,} faces:  {figures}")
        return accuracy

    def _readable(self, folder: Path) -> Iterator[Path]:
        for path in find_fonts(folder):
            try:
                open_font(read_font(path, self.cache))
            except FontError as error:
                say(f"Skipped {path}: {error}")
            else:
                yield path


def _device(name: str | None) -> torch.device:
    if name == "cuda" and not torch.cuda.is_available():
        raise DeepFontError("PyTorch finds no CUDA device")
    return torch.device(name or ("cuda" if torch.cuda.is_available() else "cpu"))


def _one_thread(_worker: int) -> None:
    cv2.setNumThreads(0)
