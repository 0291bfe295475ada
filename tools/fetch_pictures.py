"""Gather the pictures without text that the detector and the color encoders are trained on.

usage: python tools/fetch_pictures.py PACKAGES_DIR OUTPUT_DIR
PACKAGES_DIR holds the unpacked packages that docs/training.md lists. Photographs are saved as JPEG,
and things that were cut out as PNG with their transparency.
"""

import sys
from pathlib import Path
from random import Random

from PIL import Image, ImageDraw, ImageFont

WALLPAPERS = "**/backgrounds/**/*.*", "**/wallpapers/*/contents/images/*.*"
PHOTOS = "astronaut brick camera chelsea coffee coins grass gravel hubble_deep_field ihc rocket"
# Only these folders of clip art are nearly free of text.
CLIP_ART = "animals buildings decorations food people plants shapes tools transportation"
STAMPS = "animals clothes food hobbies household naturalforces people plants space sports vehicles"
EMOJI = (0x1F300, 0x1F3E1), (0x1F400, 0x1F4AD), (0x1F600, 0x1F6A6), (0x1F90C, 0x1F9FF)
LARGEST_FILE, MOST_PIXELS = 150_000, 2_000_000  # Larger clip art is slow to open.

packages, output = map(Path, sys.argv[1:])
output.mkdir(parents=True, exist_ok=True)
Image.MAX_IMAGE_PIXELS = None

photos = {
    p.parent if p.parent.name == "images" else p: p for w in WALLPAPERS for p in packages.glob(w)
}
photos |= {p: p for p in packages.glob("**/skimage/data/*.*") if p.stem in PHOTOS.split()}
for number, path in enumerate(sorted(photos.values())):
    if path.suffix in (".jpg", ".png", ".webp") and path.is_file():
        with Image.open(path) as image:
            image.thumbnail((900, 900))
            image.convert("RGB").save(output / f"photo-{number}.jpg", quality=92)

things = [
    path
    for root, folders in (("openclipart/png", CLIP_ART), ("tuxpaint/stamps", STAMPS))
    for folder in folders.split()
    for found in packages.glob(f"*/usr/share/{root}/{folder}")
    for path in sorted(found.rglob("*.png"), key=lambda path: Random(path.name).random())[:150]
    if path.stat().st_size < LARGEST_FILE
]
for number, path in enumerate(things):
    with Image.open(path) as image:
        if image.width * image.height < MOST_PIXELS and min(image.size) > 40:
            thing = image.convert("RGBA")
            thing.thumbnail((200, 200))
            thing.save(output / f"thing-{number}.png", compress_level=1)

font = ImageFont.truetype(next(packages.glob("**/NotoColorEmoji.ttf")), 109)
for code in (code for first, last in EMOJI for code in range(first, last + 1)):
    thing = Image.new("RGBA", (136, 128))
    ImageDraw.Draw(thing).text((0, 0), chr(code), font=font, embedded_color=True)
    if thing.getbbox():
        thing.save(output / f"emoji-{code:x}.png", compress_level=1)
