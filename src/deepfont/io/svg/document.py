"""Drawing an SVG with resvg.

resvg would open any file that an `image` or a `feImage` names. So it never sees the user's file,
but a copy whose only pictures are those that the file itself holds.
"""

import base64
import gzip
import io
import math
import re
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path
from typing import IO
from urllib.parse import unquote_to_bytes
from xml.etree.ElementTree import Element, ParseError, iterparse, tostring

import numpy as np
from PIL import Image

from deepfont.errors import ImageError
from deepfont.io import loading
from deepfont.io.pages import MissingText, Page, ink_box, words_that_differ
from deepfont.io.pixels import Pixels
from deepfont.io.svg.styles import CSS_DPI, length, view_box
from deepfont.io.svg.text import MOST_ELEMENTS, SUBSTITUTE, LiveText

NAMESPACE = "http://www.w3.org/2000/svg"
MOST_BYTES = 50_000_000
DEADLINE = 60  # The most seconds that drawing may take.
DPI = 200
LEAST_SIDE = 1000  # A small logo is enlarged until its longer side has this many pixels.
MOST_PIXELS = 12_000_000  # A large drawing is drawn at less than DPI.
WINDOW = 1280, 1024  # An SVG that states no size at all is drawn in a window of this size.
ENTITY = re.compile(rb"""<!ENTITY[^"'>]*("[^"]*"|'[^']*')""")


def draw_svg(file: IO[bytes]) -> Page:
    """Draw an SVG or SVGZ file. Its live text is left out of the pixels, and listed instead."""
    try:
        return _draw(file)
    except RecursionError as error:
        raise ImageError("the SVG is nested too deeply, or a part of it uses itself") from error


def _draw(file: IO[bytes]) -> Page:
    root, unplaced = _parse(file)
    width, height, zoom = _set_size(root)
    text, source = LiveText(root, (width, height)), _source(root)
    sources = {"shapes": source}
    if text.fonts:
        sources |= {"whole": source, "labels": _source(text.labels)}
    drawn = _rasterize(sources)
    pixels, dpi = loading.load_image(drawn["shapes"]), round(CSS_DPI * zoom, 1)
    missing = [MissingText(font, (0, 0, width, height)) for font in unplaced + text.unplaced]
    if not text.fonts:
        return Page(pixels, dpi, missing_text=tuple(missing))
    spans = text.spans(drawn["labels"], drawn["whole"])
    spans = words_that_differ(spans, drawn["whole"], drawn["shapes"])
    placed = [MissingText(s.font, ink_box(w, pixels.shape)) for s, words in spans for w in words]
    whole = loading.load_image(drawn["whole"])
    return Page(pixels, dpi, (), (*placed, *missing), whole, tuple(spans))


def _parse(file: IO[bytes]) -> tuple[Element, list[str]]:
    """Return the root, without links to anything outside, and the fonts of the SVGs within it."""
    fonts: list[str] = []
    try:
        for count, (_, element) in enumerate(iterparse(io.BytesIO(_read(file))), 1):
            if count > MOST_ELEMENTS:
                raise ImageError(f"too large: the limit is {MOST_ELEMENTS:,} elements")
            element.tag = element.tag.removeprefix(f"{{{NAMESPACE}}}")
            element.attrib.pop("xmlns", None)
            for name in [name for name in element.attrib if name.rpartition("}")[2] == "href"]:
                link = element.attrib.pop(name).strip()
                if element.tag in ("image", "feImage"):
                    if link := _held_picture(link, fonts):
                        element.set("href", link)
                elif link.startswith("#"):
                    element.set("href", link)
    except (ParseError, LookupError, ValueError, EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise ImageError(f"the SVG is damaged or cut short ({error})") from error
    if element.tag != "svg":
        raise ImageError("this XML is not an SVG")
    return element, fonts


def _read(file: IO[bytes]) -> bytes:
    file.seek(0)
    is_zipped = file.read(2) == b"\x1f\x8b"
    file.seek(0)
    data = (gzip.GzipFile(fileobj=file, mode="rb") if is_zipped else file).read(MOST_BYTES + 1)
    # Illustrator declares entities for its namespaces, so they are read, but they count in full.
    entities = ENTITY.findall(data.replace(b"\0", b""))
    added = max(map(len, entities), default=0) * data.count(b"&")
    if len(data) + added > MOST_BYTES or any(re.search(rb"&(?!amp;)", e) for e in entities):
        raise ImageError(
            f"too large, or its entities may make it so: the limit is {MOST_BYTES:,} bytes"
        )
    return data


def _held_picture(link: str, fonts: list[str]) -> str:
    """Check a picture in a `data:` link, and write the link anew. Any other link gives nothing."""
    head, _, body = link.partition(",")
    if not head.lower().startswith("data:"):
        return ""
    data = unquote_to_bytes(body)
    data = base64.b64decode(data + b"==") if head.lower().endswith("base64") else data
    if loading.is_svg(data):
        root, inner = _parse(io.BytesIO(data))
        fonts += inner + LiveText(root, WINDOW).fonts
        kind, data = "svg+xml", _source(root)
    else:
        try:
            image = loading.open_image(io.BytesIO(data))
            loading.check_size(*image.size)
        except ImageError as error:
            raise ImageError(f"a picture within the SVG: {error}") from error
        kind = str(image.format).lower().replace("mpo", "jpeg")
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"


def _set_size(root: Element) -> tuple[int, int, float]:
    """Give the root its size in pixels. Return that, and the pixels to one of CSS's."""
    box, width, height = view_box(root), length(root.get("width")), length(root.get("height"))
    if width > 0 and height > 0:
        loading.check_size(math.ceil(width), math.ceil(height))
    else:  # What the file leaves open follows from its proportions.
        across, down = box or WINDOW
        scale = width / across if width > 0 else height / down if height > 0 else 1
        width, height = across * scale, down * scale
    if not box:
        root.set("viewBox", f"0 0 {width} {height}")
    zoom = min(
        max(DPI / CSS_DPI, LEAST_SIDE / max(width, height)),
        math.sqrt(MOST_PIXELS / width / height),
        loading.LONGEST_SIDE / max(width, height),
    )
    width, height = max(1, round(width * zoom)), max(1, round(height * zoom))
    root.attrib |= {"width": str(width), "height": str(height)}
    return width, height, zoom


def _source(root: Element) -> bytes:
    root.set("xmlns", NAMESPACE)
    return tostring(root, "unicode").encode()


def _rasterize(sources: dict[str, bytes]) -> dict[str, Pixels]:
    """Return each SVG's RGBA pixels, by its name."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "substitute.ttf").write_bytes(SUBSTITUTE.font_bytes)
        for key, source in sources.items():
            (folder / f"{key}.svg").write_bytes(source)
        program = Path(__file__).with_name("rasterize.py")
        command = [sys.executable, "-P", str(program), name, str(SUBSTITUTE.getname()[0])]
        try:
            done = subprocess.run(command, input=b"", capture_output=True, timeout=DEADLINE)
        except subprocess.TimeoutExpired as error:
            raise ImageError(f"the SVG was not drawn within {DEADLINE} seconds") from error
        if done.returncode:
            lines = done.stderr.decode(errors="replace").splitlines()
            causes = [line for line in lines if re.match(r"\S*(Error|Exception):|memory", line)]
            raise ImageError(f"the SVG cannot be drawn ({causes[-1] if causes else 'resvg ended'})")
        pictures = {key: io.BytesIO((folder / f"{key}.png").read_bytes()) for key in sources}
    return {key: np.asarray(Image.open(file)) for key, file in pictures.items()}
