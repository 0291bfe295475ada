"""Load a server of its own on loopback: 32 clients, with bad files mixed in.

usage: python benchmarks/load.py LINES_DIR [SECONDS]
"""

import http.client
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from pathlib import Path

import cv2
import psutil
from timing import request, server

from deepfont import FontIdentifier

CLIENTS = 32
BAD_EVERY = 10

seconds = float(sys.argv[2]) if sys.argv[2:] else 60
files = [path.read_bytes() for path in sorted(Path(sys.argv[1]).iterdir())]
for number in range(0, len(files), BAD_EVERY):
    files[number] = [b"", b"not an image", files[number][:300], b"%PDF-1.7 torn"][number // 10 % 4]

cv2.setNumThreads(0)
identifier = FontIdentifier()
list(identifier.identify_many(files))
start = time.perf_counter()
api_rate = len(list(identifier.identify_many(files * 3))) / (time.perf_counter() - start)


def client(number: int) -> Counter[int]:
    connection, statuses = http.client.HTTPConnection("127.0.0.1", port, timeout=30), Counter[int]()
    for file in islice(cycle(files), number * 17, None):
        statuses[request(connection, "/v1/identify", file)] += 1
        if time.perf_counter() > start + seconds:
            return statuses
    raise AssertionError


with server() as (port, pid), ThreadPoolExecutor(CLIENTS) as pool:
    start, memory = time.perf_counter(), []
    clients = pool.map(client, range(CLIENTS))
    for _ in range(6):
        time.sleep(seconds / 6)
        memory.append(psutil.Process(pid).memory_info().rss // 10**6)
    statuses = sum(clients, Counter())
    rate = statuses.total() / (time.perf_counter() - start)
print(f"Statuses: {dict(statuses)}")
print(f"{rate:.0f} requests a second: {rate / api_rate:.0%} of the Python API's {api_rate:.0f}")
print(f"The server's memory, at each sixth of the run: {memory} MB")
sys.exit(not set(statuses) <= {200, 422})
