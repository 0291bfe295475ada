"""Keras's `fit` with the paper's schedule, early stopping, and checkpoints to resume from."""

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import keras
from rich.progress import Progress

from deepfont.errors import DeepFontError, ModelError
from deepfont.hardware import has_bfloat16
from deepfont.io.files import replacing, write_bytes
from deepfont.paper.training.options import SIZES, Options
from deepfont.report.progress import say

CHECKPOINTS = "deepfont-checkpoints"  # deleted at the end, so no user's folder may have its name
FREE_TO_CHANGE = ("epochs", "patience")  # when a run is resumed
MOMENTUM = 0.9
# The paper's 0.0005 is added to the gradient, where momentum multiplies it; Keras's is not.
WEIGHT_DECAY = 0.0005 / (1 - MOMENTUM)
LONGEST_GRADIENT = 1.0  # unclipped, the first steps on 36,864 inputs can kill the paper's fc6
PLATEAU = 4  # epochs without a better held-out loss, after which the rate is divided by 10
LAST_SHARE = 0.25  # of the epochs run at a tenth of the rate even if no plateau came

History = list[dict[str, float]]


def compute_type() -> str:
    """Return the Keras dtype policy to train with. Weights are float32 in either."""
    fast = keras.backend.backend() == "torch" and has_bfloat16()
    return "mixed_bfloat16" if fast else "float32"


def begin_run(folder: Path, record: dict[str, Any]) -> None:
    """Note what this run is, or check that the checkpoints there are of the same run."""
    path, now = folder / "run.json", json.loads(json.dumps(record))
    if path.exists() and any(folder.glob("*.h5")):
        before = json.loads(path.read_bytes())
        changed = [key for key in now if key not in FREE_TO_CHANGE and now[key] != before.get(key)]
        if changed:
            raise ModelError(
                f"{folder.parent} holds an unfinished run with another {changed[0]!r}; "
                "repeat its command, or choose another folder"
            )
    write_bytes(path, json.dumps(record).encode())


def best_epoch(history: History) -> int:
    """Return the epoch with the lowest held-out loss, counted from 0."""
    return min(range(len(history)), key=lambda epoch: history[epoch]["val_loss"])


def finished(history: History, epochs: int, patience: int) -> bool:
    """Tell whether all epochs are done, or the last `patience` of them brought no gain."""
    stale = len(history) - 1 - best_epoch(history) if history else 0
    return len(history) >= epochs or stale >= patience


def rate_factor(history: History, epochs: int) -> float:
    """Return the share of the first learning rate for the epoch after `history`."""
    plateaus, waited, best = 0, 0, math.inf
    for record in history:
        waited = 0 if record["val_loss"] < best else waited + 1
        best = min(best, record["val_loss"])
        plateaus += waited > 0 and waited % PLATEAU == 0
    return 0.1 ** max(plateaus, len(history) >= max(1, int((1 - LAST_SHARE) * epochs)))


@dataclass(frozen=True)
class Stage:
    """One stage of training. Its checkpoints are kept in `folder`, under its `name`."""

    name: str
    folder: Path
    epochs: int
    rate: float
    options: Options
    progress: Progress

    def fit(
        self,
        model: keras.Model,
        training: Callable[[int], keras.utils.PyDataset],
        held_out: keras.utils.PyDataset,
        callbacks: Sequence[keras.callbacks.Callback] = (),
    ) -> History:
        """Train from the last finished epoch, and leave the model with its best epoch's weights."""
        classifies = len(model.output_shape) == 2
        limit = None if SIZES[self.options.size].quick else LONGEST_GRADIENT
        model.compile(
            keras.optimizers.SGD(
                self.rate, MOMENTUM, self.options.nesterov, WEIGHT_DECAY, global_clipnorm=limit
            ),
            "sparse_categorical_crossentropy" if classifies else "mse",
            metrics=["accuracy"] if classifies else None,
        )
        model.optimizer.build(model.trainable_variables)
        history = self._resume(model)
        steps = len(training(0))
        task = self.progress.add_task(
            self.name, total=self.epochs * steps, completed=len(history) * steps
        )
        advance = keras.callbacks.LambdaCallback(
            on_train_batch_end=lambda batch, logs: self.progress.advance(task)
        )
        while not finished(history, self.epochs, self.options.patience):
            model.optimizer.learning_rate = self.rate * rate_factor(history, self.epochs)
            logs = model.fit(
                training(len(history)),
                validation_data=held_out,
                callbacks=[*callbacks, advance],
                shuffle=False,
                verbose=0,
            ).history
            history.append({name: float(values[0]) for name, values in logs.items()})
            if not math.isfinite(history[-1]["loss"]):
                raise DeepFontError(f"{self.name} diverged; begin again with a lower --rate")
            self._save(model, history)
            figures = "  ".join(f"{name} {value:.4f}" for name, value in history[-1].items())
            say(f"{self.name}, epoch {len(history)} of {self.epochs}:  {figures}")
        self.progress.remove_task(task)
        model.load_weights(self._weights(best_epoch(history)))
        return history

    def _weights(self, epoch: int) -> Path:
        return self.folder / f"{self.name}-{epoch}.weights.h5"

    def _resume(self, model: keras.Model) -> History:
        record = self.folder / f"{self.name}.json"
        if not record.exists():
            return []
        try:
            history: History = json.loads(record.read_bytes())
            model.load_weights(self._weights(len(history) - 1))
        except (OSError, ValueError) as error:
            raise ModelError(f"{self.folder}: the checkpoint is damaged") from error
        say(f"{self.name}: resuming after epoch {len(history)}")
        return history

    def _save(self, model: keras.Model, history: History) -> None:
        """The history is written last, so it never names weights that are not there."""
        last = len(history) - 1
        with replacing(self._weights(last)) as draft:
            model.save_weights(draft)
        write_bytes(self.folder / f"{self.name}.json", json.dumps(history).encode())
        for epoch in set(range(last)) - {best_epoch(history)}:
            self._weights(epoch).unlink(missing_ok=True)
