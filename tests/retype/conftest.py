"""Pictures that Pillow draws with a known size and spacing, and the runs that describe them."""

import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from deepfont.results import Font, Line, Match, Result
from deepfont.retype import font_files
from deepfont.retype.font_files import FontFiles
from deepfont.retype.retyping import Picture, Retyping

INSTALLED = "Roboto-Regular", "Roboto-Medium", "Roboto-Bold", "Caladea-Regular", "ipaexg"
FINE = 3  # Pillow rounds each letter's place, so pictures are drawn this many times as large.


@pytest.fixture(scope="session")
def installed(font_folder):
    return font_folder(*INSTALLED)


@pytest.fixture(autouse=True)
def computer(installed, monkeypatch, tmp_path):
    """Have only the `INSTALLED` fonts, and no downloads."""
    monkeypatch.setattr(font_files, "system_folders", lambda: [installed])
    monkeypatch.setattr("deepfont.get.downloads.downloads_folder", lambda: tmp_path / "got")


class Poster:
    """A picture, and what an identifier that is 7% off in size might say of it."""

    def __init__(self, fonts, size=(640, 200), ground="white"):
        self.fonts, self.found = fonts, []
        self.image = Image.new("RGBA", size, ground)

    def write(
        self,
        text,
        at=(40, 110),
        size=48,
        *,
        face="Roboto-Regular",
        color="#202060",
        spacing=0,
        word_spacing=0,
        align=0,
        distort=lambda ink: ink,
        family="Roboto",
        weight=400,
        row=None,
        **said,
    ):
        """Draw a run, and return its ink. `said` overrides the fields of its Line."""
        font = ImageFont.truetype(self.fonts[face], size * FINE)
        xs = [
            font.getlength(text[: n + 1], features=["-liga"])
            - font.getlength(letter)
            + (spacing * n + word_spacing * text[:n].count(" ")) * size * FINE
            for n, letter in enumerate(text)
        ]
        start = at[0] * FINE - align * (xs[-1] + font.getlength(text[-1]))
        ink = Image.new("L", [side * FINE for side in self.image.size])
        for x, letter in zip(xs, text, strict=True):
            ImageDraw.Draw(ink).text((start + x, at[1] * FINE), letter, 255, font, "ls")
        ink = distort(ink).reduce(FINE)
        self.cover(ink, color)
        left, top, right, bottom = box = ink.getbbox()
        line = Line(
            box,
            0.0,
            size * 1.07,
            color,
            "latin",
            text=text,
            row=len(self.found) if row is None else row,
            place=len(self.found),
            polygon=((left, top), (right, top), (right, bottom), (left, bottom)),
        )
        match = Match(family, "Regular", weight, False, 0.99, (), (), "OFL-1.1", None)
        said["text"] = said.pop("read", text)
        self.found.append(Font("confident", (match,), (replace(line, **said),)))
        return ink

    def cover(self, ink, color):
        layer = Image.new("RGBA", ink.size, color) if isinstance(color, str) else color
        layer.putalpha(ink)
        self.image.alpha_composite(layer)

    def fit(self, files=None, ocr=None, **saving):
        self.image.save(file := io.BytesIO(), "PNG", compress_level=1, **saving)
        result = Result(None, fonts=tuple(self.found))
        return Retyping.fit(Picture.open(file.getvalue()), result, files or FontFiles(), ocr)

    def difference(self, png):
        """Return for each pixel by how much a PNG differs from this picture, in any channel."""
        other = np.asarray(Image.open(io.BytesIO(png)).convert("RGBA"), int)
        return np.abs(other - np.asarray(self.image)).max(axis=2)


@pytest.fixture(scope="session")
def new_poster(fonts):
    return lambda *size, **ground: Poster(fonts, *size, **ground)


@pytest.fixture
def poster(new_poster):
    return new_poster()
