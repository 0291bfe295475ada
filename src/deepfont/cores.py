"""Pools of worker processes."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from itertools import chain, islice
from typing import TypeVar

Item = TypeVar("Item")
Answer = TypeVar("Answer")

MOST_WINDOWS_WORKERS = 61  # Python refuses a larger pool on Windows.
ITEMS_AHEAD = 4  # Each worker has so many in line, so that none waits behind one slow item.
KILLED = "its worker was killed, and may have run out of memory"


def process_pool(workers: int, start: Callable[[], object]) -> ProcessPoolExecutor:
    """Make a pool of up to `workers` new processes, each of which first calls `start`."""
    if sys.platform == "win32":
        workers = min(workers, MOST_WINDOWS_WORKERS)
    return ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), start)


def map_on_cores(
    function: Callable[[Item], Answer],
    items: Iterable[Item],
    workers: int,
    on_killed: Callable[[Item], Answer],
) -> Iterator[Answer]:
    """Yield `function(item)` for each item, in order and in constant memory.

    If a worker dies, the unfinished items are done again one at a time. One that kills its worker
    even then gets the answer of `on_killed`, and the rest go on. The workers end with this process.
    """
    rest = iter(items)
    while True:
        waiting: deque[Item] = deque()
        futures: deque[Future[Answer]] = deque()
        with suppress(BrokenProcessPool), _started_pool(workers) as pool:
            while True:
                for item in islice(rest, ITEMS_AHEAD * workers - len(waiting)):
                    waiting.append(item)
                    futures.append(pool.submit(function, item))
                if not waiting:
                    return
                yield futures.popleft().result()
                waiting.popleft()
        if workers > 1:
            yield from map_on_cores(function, waiting, 1, on_killed)
        else:
            yield on_killed(waiting.popleft())
            rest = chain(waiting, rest)


@contextmanager
def _started_pool(workers: int) -> Iterator[ProcessPoolExecutor]:
    pool = process_pool(workers, _start_worker)
    try:
        if workers == 1 and (error := pool.submit(int).exception()):  # No item is to blame.
            raise ChildProcessError("a worker process could not be started") from error
        yield pool
    finally:
        # A second Ctrl-C, while the workers finish what they hold, would leave them waiting.
        is_main = threading.current_thread() is threading.main_thread()
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN) if is_main else None
        pool.shutdown(cancel_futures=True)
        if handler is not None:
            signal.signal(signal.SIGINT, handler)


def use_one_core() -> None:
    """Keep OpenCV from starting threads in this process."""
    import cv2

    cv2.setNumThreads(0)


def _start_worker() -> None:
    use_one_core()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The main process ends the run.
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
