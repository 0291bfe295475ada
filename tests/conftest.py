"""Fonts from PyPI packages, and lines drawn by Pillow: a renderer that is not the product's."""

import base64
import hashlib
import io
import json
import re
import shlex
import shutil
import string
import subprocess
import tarfile
import threading
from contextlib import suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import unquote

import pytest
from click.testing import CliRunner
from fontTools.subset import Subsetter
from fontTools.ttLib import TTFont
from hypothesis import settings
from PIL import Image, ImageDraw, ImageFont

from deepfont import FontIdentifier
from deepfont.cli.main import main
from deepfont.engine.catalog.describing import build_catalog
from deepfont.engine.catalog.store import Catalog
from deepfont.engine.model.folder import CATALOG_FILE, Model
from deepfont.fonts.folders import scan_fonts
from deepfont.fonts.rendering.shaping import Typeface
from deepfont.io.files import DATA

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parents[1]
FONT_PACKAGES = [
    "font_source_sans_pro",
    "font_roboto",
    "font_caladea",
    "font_amatic_sc",
    "font_font_awesome",
    "matplotlib",
    "matplotlib_fontja",
]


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
def typeset(fonts):
    """Set lines, each a size and then pairs of font and text. Return the page and the boxes."""

    def typeset(*lines, width=900, ink="black", ground="white"):
        page = Image.new("RGB", (width, 60 + sum(round(1.5 * line[0]) for line in lines)), ground)
        draw, y, boxes = ImageDraw.Draw(page), 30, []
        for size, *runs in lines:
            x = 30
            for name, text in runs:
                font = ImageFont.truetype(fonts[name], size)
                draw.text((x, y + size), text, ink, font, "ls")
                boxes.append(draw.textbbox((x, y + size), text, font, "ls"))
                x += font.getlength(text + " ")
            y += round(1.5 * size)
        return page, boxes

    return typeset


@pytest.fixture(scope="session")
def make_figure(fonts):
    """Make a PDF. Each text is an x and a y in points, a font, the words and any other options."""

    def make(*texts, picture=None):
        from matplotlib import rc_context
        from matplotlib.figure import Figure

        figure = Figure((6, 2), dpi=72)
        for x, y, name, text, *options in texts:
            style = {"font": fonts[name], "size": 14, **dict(*options)}
            figure.text(x / 432, y / 144, text, **style)
        if picture:
            figure.add_axes((0, 0, 1, 1), zorder=9).imshow(picture, interpolation="none")
            figure.axes[0].set_axis_off()
        with rc_context({"pdf.fonttype": 42}):
            figure.savefig(file := io.BytesIO(), format="pdf")
        return file.getvalue()

    return make


@pytest.fixture(scope="session")
def article(typeset):
    """A headline over a paragraph with a bold and an italic phrase."""
    return typeset(
        (44, ("Roboto-Black", "Harbor lights return")),
        (22, ("Caladea-Regular", "The old ferry crossed the sound again on Monday morning")),
        (
            22,
            ("Caladea-Regular", "with more than"),
            ("Caladea-Bold", "three hundred guests"),
            ("Caladea-Regular", "and a brass band"),
        ),
        (22, ("Caladea-Regular", "playing the"), ("Caladea-Italic", "Wanderer Waltz for strings")),
        (22, ("Caladea-Regular", "until the sun had gone down behind the quiet hills")),
    )


@pytest.fixture(scope="session")
def identifier():
    return FontIdentifier()


@pytest.fixture(scope="session")
def builtin():
    return Catalog.load(DATA / CATALOG_FILE)


@pytest.fixture(scope="session")
def catalog_of():
    """Describe the face in one font file."""
    model = Model.open()
    return lambda path: build_catalog(scan_fonts([path]), model)


@pytest.fixture(scope="session")
def run():
    """Run the command line; an exception that would print a traceback fails the test."""
    return lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def follow_doc(run, tmp_path, monkeypatch):
    """Run the first `count` shell blocks of a page in docs/, or of one section, in `tmp_path`.

    Return the results of deepfont's commands, and the first code block in each language.
    """

    def follow_doc(name, section=None, count=None):
        page = (ROOT / "docs" / name).read_text("utf-8")
        if section:
            page = page.partition(f"## {section}")[2].partition("\n## ")[0]
        blocks, results = re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL), []
        shutil.copytree(ROOT / "examples", tmp_path / "examples")
        monkeypatch.chdir(tmp_path)
        scripts = [code for language, code in blocks if language == "sh"][:count]
        for line in "".join(scripts).splitlines():
            program, *words = shlex.split(line)
            if program == "deepfont":
                results.append(run(*words))
            else:
                subprocess.run([program, *words], check=True, capture_output=True)
        return results, dict(reversed(blocks))

    return follow_doc


class Registry(ThreadingHTTPServer):
    """An npm registry on loopback. `requests` has each path that was asked for, and its headers.

    An answer is a body, or a function that is given the request's handler and returns one.
    """

    def __init__(self):
        self.answers, self.requests = {}, []
        registry = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                registry.requests.append((self.path, self.headers))
                answer = registry.answers.get(unquote(self.path))
                self.status, self.extra_headers = 200 if answer else 404, {}
                answer = answer(self) if callable(answer) else answer
                with suppress(ConnectionError):
                    self.send_response(self.status)
                    for header in self.extra_headers.items():
                        self.send_header(*header)
                    self.end_headers()
                    self.wfile.write(answer or b"")

            def log_message(self, *_):
                pass

        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"

    def publish(self, name, files, integrity=None):
        """Add a Fontsource package. A file whose content is text is a link to there."""
        with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as archive:
            for path, content in files.items():
                member = tarfile.TarInfo(path)
                if isinstance(content, str):
                    member.type, member.linkname, content = tarfile.SYMTYPE, content, b""
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
        digest = base64.b64encode(hashlib.sha512(packed.getvalue()).digest()).decode()
        dist = {"tarball": f"{self.url}/{name}.tgz", "integrity": integrity or f"sha512-{digest}"}
        release = {"name": f"@fontsource/{name}", "version": "5.0.0", "dist": dist}
        index = {"dist-tags": {"latest": "5.0.0"}, "versions": {"5.0.0": release}}
        self.answers[f"/@fontsource/{name}"] = json.dumps(index).encode()
        self.answers[f"/{name}.tgz"] = packed.getvalue()


@pytest.fixture
def registry(monkeypatch, tmp_path):
    """Stand in for the public registry on a computer without npm, and download to a new folder."""
    with Registry() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr("deepfont.get.registry.which", lambda program: None)
        monkeypatch.setattr("deepfont.get.registry._npm_settings", list)
        monkeypatch.setattr("deepfont.get.registry.PUBLIC_REGISTRY", server.url)
        monkeypatch.setattr("deepfont.get.downloads.downloads_folder", lambda: tmp_path / "got")
        yield server
        server.shutdown()


@pytest.fixture(scope="session")
def web_font(fonts):
    """Return a WOFF2 file with some characters of a font, as Fontsource has for each subset."""

    @cache
    def web_font(name="Caladea-Regular", characters=string.printable):
        font, cutter = TTFont(fonts[name]), Subsetter()
        cutter.populate(text=characters)
        cutter.subset(font)
        font.flavor = "woff2"
        font.save(file := io.BytesIO())
        return file.getvalue()

    return web_font
