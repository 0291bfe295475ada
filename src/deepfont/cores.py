"""Pools of worker processes."""

import multiprocessing
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor

MOST_WINDOWS_WORKERS = 61  # Python refuses a larger pool on Windows.


def process_pool(workers: int, start: Callable[[], object]) -> ProcessPoolExecutor:
    """Make a pool of up to `workers` new processes, each of which first calls `start`."""
    if sys.platform == "win32":
        workers = min(workers, MOST_WINDOWS_WORKERS)
    return ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), start)
