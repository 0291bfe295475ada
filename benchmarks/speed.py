"""Time identification and sample drawing on one thread, beside their baselines.

usage: python benchmarks/speed.py IMAGE_DIR FONT_DIR
Run it on an idle machine, with the [train] extra installed.
"""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from resnet18 import resnet18

from deepfont import FontIdentifier
from deepfont.fonts.folders import scan_folder
from deepfont.sessions import open_session
from deepfont.training.encoder.batches import Batches
from deepfont.training.encoder.lookalikes import Planner


def median_ms(work: Callable[[Any], object], inputs: Iterable[Any]) -> float:
    times = []
    for item in inputs:
        start = time.perf_counter()
        work(item)
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def process_ms(*command: object, repeats: int = 7) -> float:
    words = [sys.executable, *map(str, command)]
    return median_ms(lambda _: subprocess.check_output(words), range(repeats))


def time_identifying(paths: list[Path]) -> None:
    session, image = open_session(resnet18()), np.zeros((1, 3, 224, 224), np.float32)
    baseline = median_ms(lambda _: session.run(None, {"image": image}), range(50))
    print(f"ResNet-18, forward pass alone: {baseline:.1f} ms")
    identifier, files = FontIdentifier(), [path.read_bytes() for path in paths]
    list(identifier.identify_many(files[:50]))
    line = median_ms(identifier.identify, files)
    print(f"A line, from bytes to result: {line:.2f} ms, {baseline / line:.1f} times faster")

    imports = process_ms("-c", "import deepfont, numpy, onnxruntime, cv2, PIL.Image")
    one = process_ms("-m", "deepfont", "identify", paths[0])
    print(f"The command on one line: {one:.0f} ms; importing its libraries: {imports:.0f} ms")
    every = process_ms("-m", "deepfont", "identify", "--jsonl", *paths, repeats=3)
    print(f"The command on {len(paths)} lines: {every:.0f} ms")


def time_drawing(folder: Path) -> None:
    cache = Path("runs/encoder/font-cache")
    fonts = scan_folder(folder, cache)
    batches, planner = Batches(fonts.files, [], cache), Planner(fonts, groups=3, seed=0)
    planner.observe(torch.randn(len(fonts.files), 8))
    plans = [planner.plan(step) for step in range(200)]
    size = len(batches[plans[0]].strips)
    rate = 1000 * size / median_ms(batches.__getitem__, plans)
    print(f"Training samples from {len(fonts.files)} faces: {rate:.0f} a second")


if __name__ == "__main__":
    cv2.setNumThreads(0)
    torch.set_num_threads(1)
    time_identifying(sorted(Path(sys.argv[1]).iterdir()))
    time_drawing(Path(sys.argv[2]))
