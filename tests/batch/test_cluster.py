"""`identify --ray`, on a local instance. Any HTTP request that it made would go to a mock."""

import json
import os
import subprocess
import sys
import time

import psutil
import pytest
from pyarrow import parquet

COMMAND = sys.executable, "-m", "deepfont", "identify"


@pytest.fixture(scope="module")
def folder(draw, article, tmp_path_factory):
    (folder := tmp_path_factory.mktemp("ray") / "scans").mkdir()
    for number in range(400):
        draw(size=20 + number % 30).save(folder / f"{number:03} Zoë.png")
    article[0].save(folder / "two.pdf", save_all=True, append_images=[draw()])
    (folder / "torn.png").write_bytes(b"torn")
    return folder


@pytest.fixture(scope="module")
def local_records(run, folder):
    return [json.loads(line) for line in run("identify", "--jsonl", folder).stdout.splitlines()]


@pytest.fixture
def start(registry):
    proxy = {
        "http_proxy": registry.url,
        "https_proxy": registry.url,
        "no_proxy": "127.0.0.1,localhost",
    }
    yield lambda *words: subprocess.Popen([*COMMAND, *words], env=os.environ | proxy)
    assert registry.requests == []


def test_a_killed_worker_loses_and_repeats_nothing(start, folder, local_records, tmp_path):
    output, journal = tmp_path / "fonts.jsonl", tmp_path / "fonts.jsonl.partial"
    with start("--ray", folder, "--jobs", "2", "-o", output) as process:
        while process.poll() is None and not (journal.exists() and journal.stat().st_size > 5000):
            time.sleep(0.005)
        family = psutil.Process(process.pid).children(recursive=True)
        commands = {" ".join(child.cmdline()): child for child in family}
        next(child for command, child in commands.items() if "_Actor" in command).kill()
        sockets = [s for child in family if child.is_running() for s in connections(child)]
    assert not any("dashboard.py" in command for command in commands)
    assert process.returncode == 1  # for the torn file
    assert [json.loads(line) for line in output.read_text().splitlines()] == local_records
    assert {s.laddr.ip.removeprefix("::ffff:") for s in sockets} == {"127.0.0.1"}


def connections(process):
    try:
        return process.net_connections()
    except psutil.Error:
        return []


def test_a_store_is_read_into_parquet(start, folder, local_records, tmp_path):
    gone = (folder / "gone.png").as_uri()
    assert start(folder.as_uri(), gone, "--ray", "-o", tmp_path / "fonts.parquet").wait() == 1
    *rows, last = parquet.read_table(tmp_path / "fonts.parquet").to_pylist()
    assert rows[0]["path"] == (folder / "000 Zoë.png").as_uri()
    assert [row | {"path": ""} for row in rows] == [r | {"path": ""} for r in local_records]
    assert (last["path"], last["error"]) == (gone, "no such file")
