"""Time every feature through the API, the command line and HTTP, beside its baseline.

usage: python benchmarks/speed.py LINES_DIR PAGES_DIR FONT_DIR PDF [SECTION]...
Run it on an idle machine, with the [dev] extra installed, and tesseract and trdg on the PATH.
"""

import http.client
import io
import itertools
import os
import shutil
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

os.environ |= {"OPENBLAS_NUM_THREADS": "1", "OMP_THREAD_LIMIT": "1", "ORT_DISABLE_TELEMETRY": "1"}

import cv2
import numpy as np
from baselines import deepfont_paper, resnet18
from PIL import Image
from timing import DEEPFONT, command_ms, median_ms, peak_megabytes, request, run, server

from deepfont import FontIdentifier
from deepfont.catalog.store import Catalog
from deepfont.files import DATA
from deepfont.fonts.files import find_fonts, read_font
from deepfont.io.documents import open_document
from deepfont.model.folder import CATALOG_FILE, ENCODER_FILE
from deepfont.model.sessions import open_session

IMPORTS = sys.executable, "-c", "import numpy, onnxruntime, cv2, PIL.Image"


def row(work: str, time: float, baseline: str = "", its_time: float = 0) -> None:
    def shown(ms: float) -> str:
        return f"{ms / 1000:.2f} s" if ms >= 1000 else f"{ms:.3g} ms"

    other = f"{baseline}: {shown(its_time)} | {its_time / time:.2f}" if baseline else " |"
    print(f"| {work} | {shown(time)} | {other} |", flush=True)


def forward_ms(model: bytes, repeats: int) -> float:
    session = open_session(model)
    feed = {"image": np.zeros(session.get_inputs()[0].shape, np.float32)}
    return median_ms(lambda _: session.run(None, feed), range(repeats))


def api_ms(files: list[bytes], model: Path | None = None) -> float:
    identifier = FontIdentifier(model)
    list(identifier.identify_many(files[:100]))
    return median_ms(identifier.identify, files)


def http_ms(path: str, files: list[bytes | None]) -> float:
    with server() as (port, _):
        connection = http.client.HTTPConnection("127.0.0.1", port)
        assert all(request(connection, path, file) == 200 for file in files[:100])
        return median_ms(lambda file: request(connection, path, file), files)


def time_lines() -> None:
    files = [path.read_bytes() for path in lines]
    line = api_ms(files)
    row("A line, API", line, "ResNet-18's forward pass", forward_ms(resnet18(), 50))
    row("The same", line, "DeepFont's 15 patches", forward_ms(deepfont_paper(), 5))
    row("A line, HTTP", http_ms("/v1/identify", files), "API", line)
    command = *DEEPFONT, "identify", lines[0]
    work = f"A line, whole command ({peak_megabytes(*command):.0f} MB)"
    row(work, command_ms(*command, repeats=15), "Its imports", command_ms(*IMPORTS, repeats=15))

    # A catalog of shuffled faces: each letter is from another one, so none ties with a real face.
    catalog, rng = Catalog.load(DATA / CATALOG_FILE), np.random.default_rng(0)
    picks = rng.integers(len(catalog.faces), size=(62, 60_000 - len(catalog.faces)))
    faces = [catalog.faces[n]._replace(family=f"F{k // 4}") for k, n in enumerate(picks[0])]
    glyphs = catalog.glyphs[np.arange(62)[:, None], picks]
    families = dict.fromkeys((face.family for face in faces), catalog.families["Lora"])
    rest = catalog.styles[:, picks[0]], catalog.em_scales[picks[0]]
    (catalog + replace(catalog, faces=faces, families=families, glyphs=glyphs, styles=rest[0],
                       em_scales=rest[1])).save(scratch / CATALOG_FILE)  # fmt: skip
    shutil.copy(DATA / ENCODER_FILE, scratch)
    row(
        "A line against 60,000 faces, API",
        api_ms(files, scratch),
        f"{len(catalog.faces):,} faces",
        line,
    )


def time_pages() -> None:
    files = [path.read_bytes() for path in pages]
    page, ocr = api_ms(files), median_ms(lambda path: run("tesseract", path, "-"), pages)
    row("A page of ten lines, API", page, "`tesseract`", ocr)
    row("The same, HTTP", http_ms("/v1/identify", files), "API", page)
    whole = median_ms(lambda path: run(*DEEPFONT, "identify", path), pages)
    row("The same, whole command", whole, "`tesseract`", ocr)

    identifier, numbers = FontIdentifier(), range(11, 21)
    dense = median_ms(lambda number: identifier.identify(pdf, page=number), numbers)
    for number in numbers:
        with open_document(pdf) as document:
            Image.fromarray(document.page(number).pixels).save(scratch / f"{number}.png")
    ocr = median_ms(lambda number: run("tesseract", scratch / f"{number}.png", "-"), numbers)
    row("A full page of a PDF, API", dense, "`tesseract`", ocr)
    large = Image.open(pages[0]).convert("RGB").resize((4000, 3000), Image.Resampling.BICUBIC)
    grain = np.random.default_rng(0).normal(0, 4, (3000, 4000, 1))
    Image.fromarray((large + grain).clip(0, 255).astype("u1")).save(photo := io.BytesIO(), "JPEG")
    row("A page as a 12-megapixel JPEG, API", api_ms([photo.getvalue()] * 3))


def time_batches() -> None:
    (folder := scratch / "crops").mkdir()
    for number, path in zip(range(2000), itertools.cycle(lines)):
        shutil.copy(path, folder / f"{number}{path.suffix}")
    command = *DEEPFONT, "identify", "--jsonl", folder
    one, two = (command_ms(*command, "--jobs", jobs, repeats=3) for jobs in (1, 2))
    row("2,000 lines, `--jobs 2`", two, "`--jobs 1`", one)
    command = *DEEPFONT, "identify", "--jsonl", pdf, "--pages", "11-70"
    one, two = (command_ms(*command, "--jobs", jobs, repeats=1) for jobs in (1, 2))
    row("60 pages of a PDF, `--jobs 2`", two, "`--jobs 1`", one)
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
    own = "--catalog", scratch / "12-0.catalog"
    plain = command_ms(*DEEPFONT, "identify", pages[0])
    row("`check` on a page", command_ms(*DEEPFONT, "check", pages[0], *own), "`identify`", plain)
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
pdf = Path(sys.argv[4])
cv2.setNumThreads(0)
with tempfile.TemporaryDirectory() as name:
    scratch, fonts = Path(name), []
    for path in find_fonts(Path(sys.argv[3]))[::20]:
        fonts.append(scratch / f"{path.stem}.ttf")
        fonts[-1].write_bytes(read_font(path, Path("runs/encoder/font-cache")))
    print("| Work | Time | Baseline | Times faster |\n|---|---|---|---|")
    for section in sys.argv[5:] or SECTIONS:
        SECTIONS[section]()
