"""A sheet that shows what each of the paper's augmentations does."""

from dataclasses import replace
from pathlib import Path
from random import Random

from PIL import Image, ImageDraw, ImageFont

from deepfont.fonts.faces import FaceFile
from deepfont.paper.synth.folders import painter
from deepfont.paper.synth.recipe import Recipe, Step
from deepfont.report.drawings import save_drawing

COLUMNS, GAP, LABEL_WIDTH = 4, 10, 130


def draw_preview(files: list[FaceFile], recipe: Recipe, path: Path) -> None:
    """Draw the same texts plain, with each chosen step (by default all six), and with them all."""
    steps = recipe.augment or tuple(Step)
    rows = {"plain": (), **{step.value: (step,) for step in steps}, "together": steps}
    cells = {}
    for row, (label, chosen) in enumerate(rows.items()):
        for column in range(COLUMNS):
            brush = painter(files[column % len(files)], replace(recipe, augment=chosen))
            text = brush.text(column, Random(f"{recipe.seed} {column}"))
            cells[row, column] = brush.draw(text, Random(f"{recipe.seed} {column} {label}")).pixels
    lefts = [LABEL_WIDTH]
    for column in range(COLUMNS):
        lefts.append(lefts[-1] + GAP + max(cells[row, column].shape[1] for row in range(len(rows))))
    height = max(map(len, cells.values()))
    pitch = height + GAP
    sheet = Image.new("RGB", (lefts[-1], GAP + pitch * len(rows)), "#c9d1da")
    for (row, column), pixels in cells.items():
        sheet.paste(Image.fromarray(pixels), (lefts[column], GAP + row * pitch))
    for row, label in enumerate(rows):
        origin = GAP, GAP + row * pitch + height / 2
        ImageDraw.Draw(sheet).text(origin, label, "black", ImageFont.load_default(18), "lm")
    save_drawing(sheet, path, "PNG")
