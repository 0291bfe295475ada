"""Drawing scenes in Chromium, and saving them as a set that `deepfont evaluate` reads."""

import io
import json
import os
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from deepfont.io.files import write_bytes
from deepfont.paper.evaluation.labels import LABELS_FILE
from deepfont.report.progress import say
from scenes.materials import FAMILIES, faces, photographs

JPEG_SHARE = 0.4
SHOW_AND_LABEL = Path(__file__).with_name("label.js").read_text("utf-8")
STYLE = """
* { box-sizing: border-box }
body { margin: 0 }
body > div { position: relative; isolation: isolate; overflow: hidden }
.fit { white-space: nowrap; width: max-content }
"""


@contextmanager
def open_page() -> Iterator[Page]:
    """Yield an empty page that has the benchmark's fonts and photographs."""
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
    if not chromium:
        sys.exit("Put chromium on the PATH, or set CHROMIUM to the path of Chromium or Chrome.")
    rules = [rule for family in FAMILIES for rule in _font_rules(family)]
    photos = "".join(f'<link rel="preload" as="image" href="{p.as_uri()}">' for p in photographs())
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium,
            chromium_sandbox=not (hasattr(os, "geteuid") and os.geteuid() == 0),
            args=["--disable-lcd-text", "--font-render-hinting=slight"],
        )
        page = browser.new_page(viewport={"width": 1000, "height": 900})
        html = Path(folder, "page.html")  # Only a page that is a file may load other files.
        html.write_text(f"<!doctype html>{photos}<style>{STYLE}{''.join(rules)}</style>", "utf-8")
        page.goto(html.as_uri())
        yield page


def _font_rules(family: str) -> Iterator[str]:
    """Declare a family's faces, and its regular face alone as the family "NAME/regular"."""
    named = [(family, *face) for face in faces(family)] + [(f"{family}/regular", 400, "normal")]
    for name, weight, style in named:
        face = f"font-family:'{name}';font-weight:{weight};font-style:{style}"
        yield f'@font-face{{{face};src:url("{faces(family)[weight, style].as_uri()}")}}'


def draw_set(page: Page, scenes: Iterable[tuple[str, str]], folder: Path) -> None:
    """Draw scenes, each a kind and its HTML, and write their pictures and labels."""
    pictures, counts = {}, Counter[str]()
    for kind, html in scenes:
        counts[kind] += 1
        stem = f"{kind}-{counts[kind]:02}"
        if not (shown := page.evaluate(SHOW_AND_LABEL, html)):
            say(f"Skipped {stem}: Chromium refused its font")
            continue
        clip = {"x": 0, "y": 0, "width": shown["width"], "height": shown["height"]}
        suffix, data = _compressed(page.screenshot(clip=clip, full_page=True), Random(stem))
        write_bytes(folder / "images" / (stem + suffix), data)
        pictures[stem + suffix] = {"kind": kind, "complete": True, "words": shown["words"]}
    write_bytes(folder / LABELS_FILE, json.dumps(pictures, ensure_ascii=False).encode())


def _compressed(png: bytes, rng: Random) -> tuple[str, bytes]:
    if rng.random() >= JPEG_SHARE:
        return ".png", png
    image = Image.open(io.BytesIO(png)).convert("RGB")
    image.save(file := io.BytesIO(), "JPEG", quality=rng.randint(65, 92))
    return ".jpg", file.getvalue()
