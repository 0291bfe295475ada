"""Timing calls, commands and requests."""

import http.client
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

DEEPFONT = sys.executable, "-m", "deepfont"
MULTIPART = {"Content-Type": "multipart/form-data; boundary=deepfont-benchmark"}


def median_ms(work: Callable[[Any], object], inputs: Iterable[Any]) -> float:
    times = []
    for item in inputs:
        start = time.perf_counter()
        work(item)
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def run(*command: object) -> None:
    done = subprocess.run(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    if done.returncode not in (0, 3):
        sys.exit(done.stderr.decode())


def command_ms(*command: object, repeats: int = 5) -> float:
    return median_ms(lambda _: run(*command), range(repeats))


def peak_megabytes(*command: object) -> float:
    """Run a command from a new, small process, whose own memory the child would count too."""
    program = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], capture_output=True); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    return int(subprocess.check_output([sys.executable, "-c", program, *map(str, command)])) / 1000


@contextmanager
def server() -> Iterator[tuple[int, int]]:
    """Run `deepfont serve`, and yield its port and its process id."""
    with subprocess.Popen([*DEEPFONT, "serve", "--port", "0"], stdout=subprocess.PIPE) as process:
        try:
            yield int(process.stdout.readline().rpartition(b":")[2]), process.pid
        finally:
            process.terminate()


def request(connection: http.client.HTTPConnection, path: str, image: bytes | None = None) -> int:
    """Get a path, or post an image to it. Return the status."""
    if image is None:
        connection.request("GET", path)
    else:
        head = b'Content-Disposition: form-data; name="image"; filename="image"\r\n\r\n'
        body = b"--deepfont-benchmark\r\n%b%b\r\n--deepfont-benchmark--\r\n" % (head, image)
        connection.request("POST", path, body, MULTIPART)
    response = connection.getresponse()
    response.read()
    return response.status
