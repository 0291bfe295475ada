"""Time every feature through the API, the command line and HTTP, beside its baseline.

usage: python benchmarks/speed.py LINES_DIR PAGES_DIR SCREEN FONT_DIR [SECTION]...
PAGES_DIR holds real pages, and SCREEN is one screenshot.
Run it on an idle machine, with the [dev] extra installed, and tesseract and trdg on the PATH.
"""

import http.client
import itertools
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from random import Random

os.environ |= {"OPENBLAS_NUM_THREADS": "1", "OMP_THREAD_LIMIT": "1", "ORT_DISABLE_TELEMETRY": "1"}

import cv2
import numpy as np
from baselines import deepfont_paper, resnet18
from matplotlib import get_data_path
from PIL import Image, ImageDraw, ImageFont
from timing import DEEPFONT, command_ms, median_ms, peak_megabytes, request, run, server

from deepfont import FontIdentifier
from deepfont.engine.model.encoder import open_session
from deepfont.fonts.opening import find_fonts, read_font
from deepfont.fonts.rendering.text import phrase

IMPORTS = sys.executable, "-c", "import numpy, onnxruntime, cv2, PIL.Image"


def row(work: str, time: float, baseline: str = "", its_time: float = 0) -> None:
    def shown(ms: float) -> str:
        return f"{ms / 1000:.2f} s" if ms >= 1000 else f"{ms:.3g} ms"

    other = f"{baseline}: {shown(its_time)} | {its_time / time:.2f}" if baseline else " |"
    print(f"| {work} | {shown(time)} | {other} |", flush=True)


def forward(model: bytes) -> Callable[[object], object]:
    session = open_session(model)
    feed = {"image": np.zeros(session.get_inputs()[0].shape, np.float32)}
    return lambda _: session.run(None, feed)


def api_ms(files: list[bytes]) -> float:
    identifier = FontIdentifier()
    list(identifier.identify_many(files[:100]))
    return median_ms(identifier.identify, files)


def http_ms(path: str, files: list[bytes | None]) -> float:
    with server() as (port, _):
        connection = http.client.HTTPConnection("127.0.0.1", port)
        assert all(request(connection, path, file) == 200 for file in files[:100])
        return median_ms(lambda file: request(connection, path, file), files)


def time_lines() -> None:
    files, identifier = [path.read_bytes() for path in lines[::2]], FontIdentifier()
    list(identifier.identify_many(lines[1::2][:50]))
    resnet = forward(resnet18())
    pairs = [[median_ms(work, [file]) for work in (identifier.identify, resnet)] for file in files]
    line, baseline = np.median(pairs, axis=0)
    row("A line, API", line, "ResNet-18's forward pass", baseline)
    row("The same", line, "DeepFont's 15 patches", median_ms(forward(deepfont_paper()), range(3)))
    row("A line, HTTP", http_ms("/v1/identify", files), "API", api_ms(files))
    command = *DEEPFONT, "identify", lines[0]
    work = f"A line, whole command ({peak_megabytes(*command):.0f} MB)"
    row(work, command_ms(*command, repeats=7), "Its imports", command_ms(*IMPORTS, repeats=7))


def against_tesseract(work: str, paths: list[Path], repeats: int = 1) -> None:
    (listing := scratch / "list.txt").write_text("".join(f"{path}\n" for path in paths))
    ours = command_ms(*DEEPFONT, "identify", "--jsonl", "--jobs", 1, *paths, repeats=repeats)
    row(work, ours, "`tesseract`", command_ms("tesseract", listing, "-", repeats=repeats))


def time_pages() -> None:
    against_tesseract(f"{len(pages)} real pages, one whole command", pages)
    against_tesseract("One screenshot, whole command", [screen], repeats=5)
    files = [path.read_bytes() for path in pages[::15]]
    row("A real page, HTTP", http_ms("/v1/identify", files), "API", api_ms(files))


def time_large_pages() -> None:
    large = Image.open(pages[0]).convert("RGB").resize((3000, 4000), Image.Resampling.BICUBIC)
    grainy = np.asarray(large) + np.random.default_rng(0).normal(0, 4, (4000, 3000, 1))
    Image.fromarray(grainy.clip(0, 255).astype("u1")).save(photo := scratch / "photo.jpg")
    megabytes = peak_megabytes(*DEEPFONT, "identify", photo)
    against_tesseract(f"A 12-megapixel photo ({megabytes:.0f} MB)", [photo])


def time_dense_pages() -> None:
    font, rng = Path(get_data_path(), "fonts/ttf/STIXGeneral.ttf"), Random(0)
    for work, columns, rows, width, size, letters in (
        ("A spreadsheet of 4,000 cells", 25, 160, 150, 16, 10),
        ("A screenshot of 1,080 x 20,000", 1, 800, 1080, 19, 110),
    ):
        sheet = Image.new("L", (columns * width, 25 * rows), 255)
        draw, sized = ImageDraw.Draw(sheet), ImageFont.truetype(font, size)
        for column, row_ in itertools.product(range(columns), range(rows)):
            text = phrase(rng, letters)[:letters].capitalize()
            draw.text((12 + width * column, 3 + 25 * row_), text, 0, sized)
        sheet.save(path := scratch / "dense.png")
        command = *DEEPFONT, "identify", path
        row(f"{work} ({peak_megabytes(*command):.0f} MB)", command_ms(*command, repeats=1))


def time_learning() -> None:
    (folder := scratch / "pictures" / "Family").mkdir(parents=True)
    plain = command_ms(*DEEPFONT, "identify", page := shutil.copy(pages[3], folder), repeats=3)
    catalogs = (scratch / f"learned-{number}.catalog" for number in range(3))
    learn = median_ms(
        lambda path: run(*DEEPFONT, "index", "--pictures", folder.parent, "-o", path), catalogs
    )
    row("`index --pictures` on a page", learn, "`identify`", plain)
    run("tesseract", page, scratch / "page", "hocr")
    annotate = *DEEPFONT, "annotate", scratch / "page.hocr", page, "-o", scratch / "fonts.hocr"
    row("`annotate` on it", command_ms(*annotate, repeats=3), "`identify`", plain)
    check = *DEEPFONT, "check", page, "--family", "Arial"
    row("`check` on it", command_ms(*check, repeats=3), "`identify`", plain)


def time_batches() -> None:
    (folder := scratch / "crops").mkdir()
    for number, path in zip(range(2000), itertools.cycle(lines)):
        shutil.copy(path, folder / f"{number}{path.suffix}")
    command = *DEEPFONT, "identify", "--jsonl", folder
    one, two = (command_ms(*command, "--jobs", jobs, repeats=1) for jobs in (1, 2))
    row("2,000 lines, `--jobs 2`", two, "`--jobs 1`", one)
    ray = command_ms(*DEEPFONT, "identify", "--jsonl", folder, "--ray", repeats=1)
    row("2,000 lines, `--ray`, with its start", ray)


def time_fonts() -> None:
    for size in (12, len(fonts)):
        catalogs = (scratch / f"{size}-{n}.catalog" for n in range(3))
        first = median_ms(
            lambda path, n=size: run(*DEEPFONT, "index", *fonts[:n], "-o", path), catalogs
        )
        row(f"`index` on {size} faces, two cores ({1000 * size / first:.0f} a second)", first)
    row(
        "The same again, unchanged",
        command_ms(*DEEPFONT, "index", *fonts, "-o", scratch / f"{size}-0.catalog"),
    )
    row("`similar`, API", median_ms(FontIdentifier().similar, ["Lora", "Inter", "Arial"] * 5))
    row("The same, HTTP", http_ms("/v1/similar?font=Lora", [None] * 15))
    row("The same, whole command", command_ms(*DEEPFONT, "similar", "Lora"))


def time_synthesis() -> None:
    for height in (32, 105):
        options = "-f", height, "-ft", fonts[0], "-t", 1, "--output_dir"
        ours = command_ms(
            *DEEPFONT, "synth", "-c", 10_000, *options, scratch / f"a{height}", repeats=1
        )
        theirs = command_ms("trdg", "-c", 1000, *options, scratch / f"b{height}", repeats=1)
        row(
            f"`synth` to disk at height {height}, an image",
            ours / 10_000,
            "trdg 1.8.0",
            theirs / 1000,
        )


SECTIONS = {
    name.removeprefix("time_"): f for name, f in globals().items() if name.startswith("time_")
}
lines, pages = (sorted(Path(folder).iterdir()) for folder in sys.argv[1:3])
screen = Path(sys.argv[3])
cv2.setNumThreads(0)
with tempfile.TemporaryDirectory() as name:
    scratch, fonts = Path(name), []
    for path in find_fonts(Path(sys.argv[4]))[::20]:
        fonts.append(scratch / f"{path.stem}.ttf")
        fonts[-1].write_bytes(read_font(path, Path("runs/encoder/font-cache")))
    print("| Work | Time | Baseline | Times faster |\n|---|---|---|---|")
    for section in sys.argv[5:] or SECTIONS:
        SECTIONS[section]()
