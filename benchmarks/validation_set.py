"""Make a validation set with Chromium, whose drawing and filters training never uses.

usage: python benchmarks/validation_set.py FONT_DIR VARIABLE_DIR OUTPUT_DIR
   or: python benchmarks/validation_set.py --scripts FACE_LIST OUTPUT_DIR
VARIABLE_DIR holds variable fonts of families in FONT_DIR, named as Fontsource names them, such as
fraunces-latin-full-normal.woff2. They give weights, widths and optical sizes between its faces.
FACE_LIST is from tools/list_scripts.py. Each of its families gets a line in each of its scripts.
"""

import csv
import html
import io
import os
import shutil
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from matplotlib.cbook import get_sample_data
from PIL import Image
from playwright.sync_api import sync_playwright

from deepfont.fonts.faces import FaceFile, FontSet
from deepfont.fonts.families import known_families
from deepfont.fonts.folders import scan_folder
from deepfont.fonts.opening import open_font, read_font
from deepfont.fonts.rendering.shaping import Typeface
from deepfont.fonts.rendering.text import phrase
from deepfont.get.offers import package_name
from deepfont.training.face_lists import read_face_list

LINES_A_KIND, LINES_A_SHEET = 400, 20
CELL_WIDTH, CELL_HEIGHT = 1300, 190
CACHE = Path("runs/encoder/font-cache")
PHOTO = Path(get_sample_data("grace_hopper.jpg", asfileobj=False)).as_uri()
AXES = "wght", "wdth", "opsz"
SENTENCES = {
    "cyrillic": [
        ("ru", t)
        for t in (
            "Поезд отправляется утром",
            "Свежие новости города",
            "Добро пожаловать домой",
            "Книга лежит на столе",
            "ЛЕТНЯЯ РАСПРОДАЖА",
        )
    ],
    "greek": [
        ("el", t)
        for t in (
            "Το τρένο φεύγει νωρίς",
            "Καλώς ήρθατε στην πόλη",
            "Φρέσκο ψωμί κάθε μέρα",
            "Η θάλασσα είναι ήρεμη",
            "ΘΕΡΙΝΕΣ ΠΡΟΣΦΟΡΕΣ",
        )
    ],
    "cjk": [
        ("zh", "欢迎来到我们的城市"),
        ("zh", "今天的会议改到下午"),
        ("zh", "歡迎來到我們的城市"),
        ("zh", "請先閱讀使用說明"),
        ("ja", "明日の朝に駅で会いましょう"),
        ("ja", "新しいメニューを始めました"),
        ("ko", "우리 동네에 오신 것을 환영합니다"),
        ("ko", "내일 아침 기차가 출발합니다"),
    ],
}
rng = Random("validation")
between = rng.uniform


class Line(NamedTuple):
    kind: str
    effect: Callable[[int], tuple[float, str, str, str]]
    family: str
    path: Path
    css: str
    text: str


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


def latin_lines(fonts: FontSet, variable: list[Path]) -> Iterator[Line]:
    """Yield lines of each kind, in the well-known families more often."""
    sizes = Counter(file.face.family for file in fonts.files)
    odds = [
        (fonts.families[f.face.family].renown / sizes[f.face.family] ** 0.5) ** 0.7
        for f in fonts.files
    ]
    by_package = {package_name(name): name for name in fonts.families}
    for effect in (screenshot, scan, photo, other_cut):
        for file in rng.choices(fonts.files, odds, k=LINES_A_KIND):
            family, path, place = file.face.family, file.path, ""
            if effect is other_cut:
                path = rng.choice(variable)
                family = by_package[path.name.partition("-latin")[0]]
                axes = [
                    a for a in open_font(read_font(path, CACHE)).face.axis_infos if a.tag in AXES
                ]
                place = ",".join(f"'{a.tag}' {between(a.min_value, a.max_value):.0f}" for a in axes)
            text = phrase(rng, rng.randint(2, 20), held_out=True)
            yield Line(
                effect.__name__, effect, family, path, f"font-variation-settings:{place}", text
            )


def script_lines(files: list[FaceFile]) -> Iterator[Line]:
    """Yield a plain line for each family and script, in one of its faces."""
    done = set()
    for file in rng.sample(files, len(files)):
        face = Typeface.open(file, CACHE)
        for script, texts in SENTENCES.items():
            # A family's own language comes first, where its file is for several.
            language = known_families()[file.face.family].language
            fitting = [text for key, text in texts if script != "cjk" or language in (key, None)]
            drawable = [text for text in fitting if face.drawable(text) == text]
            if drawable and (file.face.family, script) not in done and not file.index:
                done.add((file.face.family, script))
                yield Line(script, other_cut, file.face.family, file.path, "", rng.choice(drawable))


def draw_sheet(page, lines: list[Line], first: int) -> list[dict]:
    rows, parts = [], [f"<body style='margin:0;width:{CELL_WIDTH}px'>"]
    for number, (kind, effect, family, path, place, text) in enumerate(lines, first):
        size, cell, style, svg = effect(number)
        parts.append(f"""<style>@font-face{{font-family:f{number};src:url("{path.resolve().as_uri()}")}}</style>
            <svg style="position:absolute" height="0"><filter id="f{number}" x="0" y="0" width="1"
              height="1" color-interpolation-filters="sRGB">{svg}</filter></svg>
            <div style="height:{CELL_HEIGHT}px;display:grid;place-items:center;overflow:hidden;
              {cell}">
            <span style="font:{size}px/1.15 f{number};white-space:pre;{place};{style}"
              >{html.escape(text)}</span></div>""")
        sizes = {"size_px": round(size), "letters": sum(map(str.isalnum, text))}
        rows.append({"file": f"{number:04}.png", "family": family, "kind": kind} | sizes)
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
    # Chromium refuses a few font files, and draws their lines in another font.
    states = dict(page.evaluate("[...document.fonts].map(font => [font.family, font.status])"))
    return [row for number, row in enumerate(rows, first) if states[f"f{number}"] == "loaded"]


if sys.argv[1] == "--scripts":
    lines = list(script_lines(read_face_list(Path(sys.argv[2]))))
else:
    variable = sorted(Path(sys.argv[2]).glob("*.woff2"))
    lines = list(latin_lines(scan_folder(Path(sys.argv[1]), CACHE), variable))
output = Path(sys.argv[3])
(output / "images").mkdir(parents=True, exist_ok=True)
labels: list[dict] = []
with sync_playwright() as playwright:
    browser = playwright.chromium.launch(
        executable_path=shutil.which("chromium"),
        chromium_sandbox=not (hasattr(os, "geteuid") and os.geteuid() == 0),
        args=["--disable-background-networking", "--font-render-hinting=slight"],
    )
    page = browser.new_page(viewport={"width": CELL_WIDTH, "height": CELL_HEIGHT * LINES_A_SHEET})
    for first in range(0, len(lines), LINES_A_SHEET):
        labels += draw_sheet(page, lines[first : first + LINES_A_SHEET], first)
with (output / "labels.csv").open("w", encoding="utf-8", newline="") as file:
    writer = csv.DictWriter(file, labels[0])
    writer.writeheader()
    writer.writerows(labels)
