"""Training by the clock, so that a run ends on time and can go on after an interruption."""

import time
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from deepfont.report.progress import say
from deepfont.training import team
from deepfont.training.checkpoints import Position, save_training
from deepfont.training.learner import Learner

SAVE_EVERY = 60  # A crash can lose at most this many seconds of training.


def train_until(
    seconds: float,
    learner: Learner,
    batches: Iterable[Any],
    position: Position,
    checkpoint: Path,
    after_step: Callable[[float], object] = lambda before: None,
) -> None:
    """Train until `position` has reached some `seconds`, saving and printing now and then.

    `after_step` is given the seconds at which each step began. Its own time is not counted.
    """
    if position.seconds >= seconds:
        return
    losses, clock, first = Counter[str](), None, team.rank() == 0
    try:
        for batch in batches:
            clock = clock or time.monotonic()  # Opening the fonts is not training.
            losses.update(learner.step(batch, position.steps, position.seconds / seconds), steps=1)
            before = position.seconds
            position.steps += 1
            position.seconds += team.agree(time.monotonic() - clock, learner.device)
            if position.seconds >= seconds:
                break
            if first and position.seconds // SAVE_EVERY > before // SAVE_EVERY:
                save_training(checkpoint, learner, position, optimizers=True)
                steps = losses.pop("steps")
                means = "  ".join(f"{name} {sum_ / steps:.3f}" for name, sum_ in losses.items())
                say(f"{position.seconds / 60:.0f} min, step {position.steps:,}:  {means}")
                losses.clear()
            after_step(before)
            clock = time.monotonic()
    finally:
        if first:
            save_training(checkpoint, learner, position, optimizers=True)
