"""Make a validation set with Chromium, whose drawing and filters training never uses.

usage: python benchmarks/validation_set.py FONT_DIR VARIABLE_DIR OUTPUT_DIR
VARIABLE_DIR holds variable fonts of families in FONT_DIR, named as Fontsource names them, such as
fraunces-latin-full-normal.woff2. They give weights, widths and optical sizes between its faces.
"""

import csv
import html
import io
import os
import shutil
import sys
from pathlib import Path
from random import Random

import numpy as np
from matplotlib.cbook import get_sample_data
from PIL import Image
from playwright.sync_api import sync_playwright

from deepfont.fonts.files import open_font, read_font
from deepfont.fonts.folders import scan_folder
from deepfont.fonts.offers import package_name
from deepfont.matching.priors import log_priors
from deepfont.synthesis.text import phrase

LINES_A_KIND, LINES_A_SHEET = 400, 20
CELL_WIDTH, CELL_HEIGHT = 1300, 190
CACHE = Path("runs/encoder/font-cache")
PHOTO = Path(get_sample_data("grace_hopper.jpg", asfileobj=False)).as_uri()
rng = Random("validation")
between = rng.uniform


def colors() -> tuple[str, str]:
    pair = [
        f"hsl({between(0, 360)} {between(0, 60)}% {between(*r)}%)" for r in ((0, 35), (75, 100))
    ]
    return (pair[0], pair[1]) if rng.random() < 0.7 else (pair[1], pair[0])


def screenshot(_: int) -> tuple[float, str, str, str]:
    """Return the em in pixels, CSS for the cell and for the text, and any SVG filter."""
    ink, ground = colors()
    return rng.randint(10, 18) * rng.choice([1, 1, 2]), f"background:{ground}", f"color:{ink}", ""


def scan(number: int) -> tuple[float, str, str, str]:
    size = between(9, 14) * rng.choice([150, 200, 300]) / 72
    steep, level = rng.choice([2, 4, 60]), between(0.42, 0.68)
    tone = f'type="linear" slope="{steep}" intercept="{0.5 - steep * level}"'
    effect = f"""
        <feTurbulence baseFrequency="{between(0.2, 0.6)}" seed="{number}" result="grain"/>
        <feDisplacementMap in="SourceGraphic" scale="{size * between(0.01, 0.05)}"
          xChannelSelector="R" yChannelSelector="G" in2="grain"/>
        <feGaussianBlur stdDeviation="{size * between(0.008, 0.025)}"/>
        <feComponentTransfer>
          <feFuncR {tone}/><feFuncG {tone}/><feFuncB {tone}/>
        </feComponentTransfer>"""
    leading = size * between(1.15, 1.4)
    text = f"rotate:{between(-0.8, 0.8)}deg;text-shadow:2em {leading}px,-3em -{leading}px"
    return size, f"background:#fff;filter:url(#f{number})", text, effect


def photo(number: int) -> tuple[float, str, str, str]:
    size, (ink, ground) = between(20, 64), colors()
    veil = ground.replace(")", f" / {between(0.6, 1)})")
    light = f"linear-gradient({between(0, 360)}deg,#0000,rgb(0 0 0/{between(0, 0.4)}))"
    picture = f"url({PHOTO}) {between(0, 99)}% {between(0, 99)}%/{between(300, 2500)}px"
    cell = f"background:{light},linear-gradient({veil},{veil}),{picture};filter:url(#f{number})"
    turns = f"rotateY({between(-35, 35)}deg) rotateX({between(-35, 35)}deg)"
    text = f"color:{ink};transform:perspective({size * 25}px) {turns} rotate({between(-4, 4)}deg)"
    text += ";text-shadow:.03em .04em .04em #0009" * (rng.random() < 0.25)
    noise = between(0, 0.3)
    effect = f"""
        <feGaussianBlur stdDeviation="{size * between(0.01, 0.04)} {size * between(0.01, 0.03)}"
          result="soft"/>
        <feTurbulence type="fractalNoise" baseFrequency="0.7" seed="{number}"/>
        <feComposite in2="soft" operator="arithmetic" k2="{noise}" k3="1" k4="{-noise / 2}"/>"""
    return size, cell, text, effect


def other_cut(_: int) -> tuple[float, str, str, str]:
    ink, ground = colors()
    return between(22, 64), f"background:{ground}", f"color:{ink}", ""


def choose_font(kind: str) -> tuple[str, Path, str]:
    """Return a family, its file, and CSS for a place in a variable font."""
    if kind != "other_cut":
        (file,) = rng.choices(fonts.files, weights)
        return file.face.family, file.path, ""
    path = rng.choice(sorted(variable))
    axes = [a for a in variable[path] if a.tag in ("wght", "wdth", "opsz")]
    place = ",".join(f"'{a.tag}' {between(a.min_value, a.max_value):.0f}" for a in axes)
    return by_package[path.name.partition("-latin")[0]], path, f"font-variation-settings:{place}"


def draw_sheet(page, effect, first: int) -> list[dict]:
    rows, parts = [], [f"<body style='margin:0;width:{CELL_WIDTH}px'>"]
    for number in range(first, first + LINES_A_SHEET):
        family, path, place = choose_font(effect.__name__)
        size, cell, style, svg = effect(number)
        text = phrase(rng, rng.randint(2, 20), held_out=True)
        parts.append(f"""<style>@font-face{{font-family:f{number};src:url({path.resolve().as_uri()})}}</style>
            <svg style="position:absolute" height="0"><filter id="f{number}" x="0" y="0" width="1"
              height="1" color-interpolation-filters="sRGB">{svg}</filter></svg>
            <div style="height:{CELL_HEIGHT}px;display:grid;place-items:center;overflow:hidden;
              {cell}">
            <span style="font:{size}px/1.15 f{number};white-space:pre;{place};{style}"
              >{html.escape(text)}</span></div>""")
        sizes = {"size_px": round(size), "letters": sum(map(str.isalnum, text))}
        rows.append({"file": f"{number:04}.png", "family": family, "kind": effect.__name__} | sizes)
    (sheet := output / "sheet.html").write_text("".join(parts), "utf-8")
    page.goto(sheet.resolve().as_uri())
    page.evaluate("document.fonts.ready")
    image = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    boxes = page.locator("span").evaluate_all("all => all.map(s => s.getBoundingClientRect())")
    for row, box in zip(rows, boxes, strict=True):
        pad = row["size_px"] * between(0.1, 0.25)
        left, right = max(box["left"] - pad, 0), min(box["right"] + pad, CELL_WIDTH)
        crop = image.crop((left, box["top"] - pad / 2, right, box["bottom"] + pad / 2))
        if row["kind"] == "photo" or rng.random() < 0.3:
            crop.save(lossy := io.BytesIO(), "JPEG", quality=rng.randint(50, 92))
            crop = Image.open(lossy)
        crop.save(output / "images" / row["file"])
    sheet.unlink()
    return rows


fonts, output = scan_folder(Path(sys.argv[1]), CACHE), Path(sys.argv[3])
weights = np.exp(0.7 * log_priors([file.face for file in fonts.files], fonts.families)).tolist()
by_package = {package_name(name): name for name in fonts.families}
variable = {p: open_font(read_font(p)).face.axis_infos for p in Path(sys.argv[2]).glob("*.woff2")}
(output / "images").mkdir(parents=True, exist_ok=True)
labels: list[dict] = []
with sync_playwright() as playwright:
    browser = playwright.chromium.launch(
        executable_path=shutil.which("chromium"),
        chromium_sandbox=not (hasattr(os, "geteuid") and os.geteuid() == 0),
        args=["--disable-background-networking", "--font-render-hinting=slight"],
    )
    page = browser.new_page(viewport={"width": CELL_WIDTH, "height": CELL_HEIGHT * LINES_A_SHEET})
    for effect in (screenshot, scan, photo, other_cut):
        for _ in range(LINES_A_KIND // LINES_A_SHEET):
            labels += draw_sheet(page, effect, len(labels))
with (output / "labels.csv").open("w", encoding="utf-8", newline="") as file:
    writer = csv.DictWriter(file, labels[0])
    writer.writeheader()
    writer.writerows(labels)
