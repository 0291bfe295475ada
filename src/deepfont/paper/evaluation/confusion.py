"""The confusion matrix as a picture. Pillow draws it, so that it needs no training extra."""

from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from deepfont.report.drawings import save_drawing
from deepfont.report.text import printable
from deepfont.results import Evaluation

MOST_FONTS = 40  # beyond this, only the fonts with the most misses are drawn
CELL, GAP, LONGEST_NAME = 28, 10, 36
ELSEWHERE = "(any other)"
RIGHT, WRONG = (23, 94, 168), (200, 50, 30)


def draw_confusions(scores: Evaluation, path: Path) -> None:
    """Draw a row for each font: the percentage of its images that was given each name."""
    worst = sorted(scores.fonts, key=lambda font: font.top1)[:MOST_FONTS]
    rows = {font.font: font for font in sorted(worst, key=lambda font: font.font)}
    shares = {(name, name): font.top1 for name, font in rows.items()}
    for pair in scores.confusions:
        if pair.font in rows:
            key = pair.font, pair.named if pair.named in rows else ELSEWHERE
            shares[key] = shares.get(key, 0) + pair.images / rows[pair.font].images
    places = {name: place for place, name in enumerate([*rows, ELSEWHERE])}

    font = ImageFont.load_default(13)
    labels = [printable(name)[:LONGEST_NAME] for name in places]
    edge = max(round(max(map(font.getlength, labels))) + 2 * GAP, 170)
    names = Image.new("RGB", (edge, CELL * len(places)), "white")
    image = Image.new("RGB", (edge + names.height + GAP, edge + CELL * len(rows) + GAP), "white")
    draw = ImageDraw.Draw(image)
    for place, label in enumerate(labels):
        middle = CELL * (place + 0.5)
        ImageDraw.Draw(names).text((GAP, middle), label, "black", font, "lm")
        if place < len(rows):
            draw.text((edge - GAP, edge + middle), label, "black", font, "rm")
    image.paste(names.transpose(Image.Transpose.ROTATE_90), (edge, 0))
    shown = f"\nThe worst {len(rows)} of {len(scores.fonts):,} fonts" * (
        len(rows) < len(scores.fonts)
    )
    draw.text(
        (GAP, GAP), f"Rows: the true font\nColumns: the answer\nIn percent{shown}", "gray", font
    )
    for truth in rows:
        for named, place in places.items():
            x, y, share = (
                edge + CELL * place,
                edge + CELL * places[truth],
                shares.get((truth, named), 0),
            )
            hue = RIGHT if truth == named else WRONG
            fill = tuple(round(255 + (level - 255) * share**0.5) for level in hue)
            draw.rectangle((x, y, x + CELL, y + CELL), fill, "#e4e4e4")
            if share:
                ink = "white" if share > 0.4 else "black"
                draw.text((x + CELL / 2, y + CELL / 2), f"{100 * share:.0f}", ink, font, "mm")
    save_drawing(image, path, None if path.suffix.lower() in (".jpg", ".jpeg", ".pdf") else "PNG")
