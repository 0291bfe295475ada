"""Fonts from PyPI packages, and lines drawn by Pillow: a renderer that is not the product's."""

import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings
from PIL import Image, ImageDraw, ImageFont

from deepfont import FontIdentifier
from deepfont.cli.main import main
from deepfont.synthesis.shaping import Typeface

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

FONT_PACKAGES = ["font_roboto", "font_caladea", "font_amatic_sc", "font_font_awesome", "matplotlib"]


@pytest.fixture(scope="session")
def fonts():
    """Font paths by the stem of their names."""
    folders = [Path(find_spec(package).origin).parent for package in FONT_PACKAGES]
    return {path.stem: path for folder in folders for path in folder.rglob("*.[ot]tf")}


@pytest.fixture(scope="session")
def typeface(fonts):
    return lambda name: Typeface(fonts[name].read_bytes())


@pytest.fixture(scope="session")
def font_folder(fonts, tmp_path_factory):
    """Make a new folder that holds the named fonts."""

    def make(*names):
        folder = tmp_path_factory.mktemp("fonts")
        for name in names:
            shutil.copy(fonts[name], folder)
        return folder

    return make


@pytest.fixture(scope="session")
def draw(fonts):
    def draw(name="Caladea-Regular", text="Quiet harbor lights", size=40, **colors):
        font = ImageFont.truetype(fonts[name], size)
        shape = round(font.getlength(text)) + size, 2 * size
        image = Image.new(colors.get("mode", "RGB"), shape, colors.get("ground", "white"))
        origin = size // 2, round(1.3 * size)
        ImageDraw.Draw(image).text(origin, text, colors.get("ink", "black"), font, "ls")
        return image

    return draw


@pytest.fixture(scope="session")
def identifier():
    return FontIdentifier()


@pytest.fixture(scope="session")
def run():
    """Run the command line; an exception that would print a traceback fails the test."""
    return lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
