"""How well `retype` recovers the size, the spacing and the ink of headlines that Chromium drew.

usage: python benchmarks/retype.py [SEED]
It downloads 20 popular families as `deepfont get` does, and needs Chromium on the PATH. Chromium
draws both the headline and the SVG's text. A headline that is not set as one live text is a miss.
"""

import base64
import colorsys
import io
import os
import random
import re
import shutil
import sys
import time
from html import escape

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

from deepfont import FontIdentifier, retype
from deepfont.fonts.faces import Face
from deepfont.fonts.families import known_families
from deepfont.io.files import DATA
from deepfont.retype.font_files import FontFiles

FAMILIES, LINES_A_FAMILY, WIDTH, HEIGHT = 20, 5, 1400, 240
SPACINGS = 0, 0, 0, -0.03, -0.015, 0.02, 0.05, 0.1, 0.2  # These are in ems.

chance = random.Random(sys.argv[1] if sys.argv[1:] else 0)
words = [word for word in (DATA / "words.txt").read_text("utf-8").split() if len(word) > 2]
known = {name: f for name, f in known_families().items() if f.package and not f.other_script}
families = sorted(known, key=lambda name: -known[name].popularity)[: 4 * FAMILIES : 4]
files, identifier = FontFiles(download=True), FontIdentifier()


def color(lightness):
    rgb = colorsys.hls_to_rgb(chance.random(), lightness, chance.uniform(0.3, 0.9))
    return "#" + bytes(round(255 * value) for value in rgb).hex()


def headline(family, name):
    """Return a headline's text, size and spacing, its HTML, and the CSS of its ground."""
    weights = files.weights_of(Face(family, None, 400, False))
    font = chance.choice([w for w in weights if 300 <= w.face.weight <= 900] or weights)
    size, spacing = chance.randint(36, 130), chance.choice(SPACINGS)
    text = chance.choice([str.title, str.upper, str.capitalize])(" ".join(chance.sample(words, 3)))
    typeface = font.open(text)
    while typeface.shape(text, spacing).ink[2] * size > WIDTH - 120:
        text = text.rpartition(" ")[0] or text[:-1]
    ink, *ground = map(color, chance.choice([(0.92, 0.15, 0.4), (0.12, 0.65, 0.9)]))
    source = f"url(data:font/ttf;base64,{base64.b64encode(typeface.data).decode()})"
    html = (
        f"<style>@font-face {{font-family: {name}; src: {source}}}</style>"
        f"<div style='font: {size}px/{HEIGHT}px {name}; letter-spacing: {spacing}em; "
        f"color: {ink}; padding-left: 50px; white-space: nowrap'>{escape(text)}</div>"
    )
    gradient = f"linear-gradient({chance.randrange(360)}deg, {ground[0]}, {ground[1]})"
    return text, size, spacing, html, gradient


def screenshots(page, cells):
    """Draw some pieces of HTML, each on its own ground, and return their RGBA pixels."""
    box = f"height: {HEIGHT}px; overflow: hidden"
    body = "".join(f"<div style='{box}; background: {css}'>{html}</div>" for html, css in cells)
    page.set_content(f"<body style='margin: 0'>{body}")
    page.evaluate("Promise.all([...document.fonts].map(font => font.load()))")
    sheet = Image.open(io.BytesIO(page.screenshot(omit_background=True))).convert("RGBA")
    return np.split(np.asarray(sheet), len(cells))


def text_alone(svg):
    without_ground = re.sub(rb"<image .*?/>", b"", svg)
    return f"<img src='data:image/svg+xml;base64,{base64.b64encode(without_ground).decode()}'>"


def measure(page, family):
    """Yield for each headline its errors in size and spacing, its overlap, and its CPU time."""
    files.fetch(family)
    lines = [headline(family, f"f{number}") for number in range(LINES_A_FAMILY)]
    results, seconds = [], []
    for picture in screenshots(page, [line[3:] for line in lines]):
        start = time.process_time()
        retyping = retype(picture[..., :3], identifier=identifier)
        results.append(([run.live for run in retyping.runs if run.live], retyping.svg()))
        seconds.append(time.process_time() - start)
    before = screenshots(page, [(line[3], "none") for line in lines])
    after = screenshots(page, [(text_alone(svg), "none") for _, svg in results])
    for (text, size, spacing, *_), (live, _), old, new, took in zip(
        lines, results, before, after, seconds, strict=True
    ):
        old, new = old[..., 3] > 127, new[..., 3] > 127
        row = [np.inf, np.inf, (old & new).sum() / (old | new).sum(), False, took]
        if len(live) == 1:
            row[:2] = abs(live[0].size / size - 1), abs(live[0].letter_spacing - spacing)
            row[3] = live[0].text == text
        if row[0] > 0.02 or row[1] > 0.01 or row[2] < 0.85 or not row[3]:
            got = [
                f"{n.text!r} {n.font.face.name} {n.size:.1f} {n.letter_spacing:.3f}" for n in live
            ]
            print(f"{text!r} {family} {size} {spacing}: {got}, {row[2]:.2f}", file=sys.stderr)
        yield row


with sync_playwright() as playwright:
    browser = playwright.chromium.launch(
        executable_path=shutil.which("chromium"),
        chromium_sandbox=not (hasattr(os, "geteuid") and os.geteuid() == 0),
        args=["--disable-background-networking"],
    )
    page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT * LINES_A_FAMILY})
    rows = np.array([row for family in families for row in measure(page, family)])
sizes, spacings, overlaps, texts, seconds = rows.T
passes = {
    "Size within 2%": sizes <= 0.02,
    "Letter spacing within 0.01 em": spacings <= 0.01,
    "Ink overlaps by 0.85 or more": overlaps >= 0.85,
}
passes |= {"All three": np.all(list(passes.values()), axis=0), "Text exactly right": texts}
print(f"| Of {len(rows)} headlines | |\n|---|---|")
for name, passed in passes.items():
    print(f"| {name} | {passed.mean():.0%} |")
print(f"| Median overlap | {np.median(overlaps):.2f} |")
print(f"| Median CPU time | {np.median(seconds):.2f} s |")
