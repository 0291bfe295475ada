import io
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image, ImageDraw, ImageFilter

from deepfont import ImageError

EXAMPLES = Path(__file__).parents[1] / "examples"


def best(identifier, image):
    return identifier.identify(image).fonts[0].matches[0]


@pytest.mark.parametrize(
    ("name", "family", "weight", "italic"),
    [
        ("Roboto-Regular", "Roboto", 400, False),
        ("Roboto-BoldItalic", "Roboto", 700, True),
        ("Roboto-Light", "Roboto", 300, False),
        ("Caladea-Italic", "Caladea", 400, True),
        ("AmaticSC-Bold", "Amatic SC", 700, False),
        ("DejaVuSansMono", "DejaVu Sans Mono", 400, False),
        ("DejaVuSerif-Bold", "DejaVu Serif", 700, False),
    ],
)
@pytest.mark.parametrize("size", [20, 150])
def test_names_the_face(identifier, draw, name, family, weight, italic, size):
    match = best(identifier, draw(name, "Grumpy wizards make a toxic brew", size))
    assert (match.family, match.italic) == (family, italic)
    assert abs(match.weight - weight) <= 100


def test_a_clone_comes_with_its_facts(identifier):
    match = best(identifier, EXAMPLES / "email.png")
    assert match.family == "Liberation Sans"
    assert match.same_design == ("Arimo",)
    assert match.stands_in_for == ("Arial",)
    assert match.license == "OFL-1.1"
    assert match.url.startswith("https://")


def test_measures_the_line(identifier, draw):
    image = draw(size=48, ink="#aa2200", ground="#ffffee")
    (line,) = identifier.identify(image).fonts[0].lines
    ink = image.convert("L").point(lambda level: 255 * (level < 180)).getbbox()
    assert line.box == pytest.approx(ink, abs=8)
    assert line.size_px == pytest.approx(48, rel=0.08)
    assert line.angle == pytest.approx(0, abs=0.5)
    assert line.color == "#aa2200"


def test_every_kind_of_source_gives_the_same_fonts(identifier, draw, tmp_path):
    image, path = draw(), tmp_path / "line.png"
    image.save(path)
    sources = [path, str(path), path.read_bytes(), image, np.asarray(image)]
    assert len({identifier.identify(source).fonts for source in sources}) == 1


def with_neighbors(image):
    page = Image.new("RGB", (image.width, 3 * 46), "white")
    for row in range(3):
        page.paste(image.crop((0, 18, image.width, 64)), (row * 9, row * 46))
    return page.crop((0, 30, page.width, 110))


def with_border(image):
    framed = Image.new("RGB", (image.width + 30, image.height + 40), "white")
    framed.paste(image, (15, 20))
    ImageDraw.Draw(framed).rectangle((2, 2, framed.width - 3, framed.height - 3), None, "black", 3)
    return framed


def underlined(image):
    ImageDraw.Draw(image).line((20, 57, image.width - 20, 57), "black", 2)
    return image


def shaded(image):
    return (np.asarray(image) * np.linspace(0.45, 1, image.width)[:, None]).astype(np.uint8)


def as_jpeg(image):
    image.save(file := io.BytesIO(), "JPEG", quality=35)
    return file.getvalue()


def on_a_large_page(image):
    page = Image.new("RGB", (2400, 1800), "white")
    page.paste(image, (900, 1300))
    return page


@pytest.mark.parametrize(
    "change", [with_neighbors, with_border, underlined, shaded, as_jpeg, on_a_large_page]
)
def test_copes_with_what_real_crops_hold(identifier, draw, change):
    assert best(identifier, change(draw())).family == "Caladea"


@pytest.mark.parametrize("angle", [-5, 3, 180])
def test_finds_the_angle(identifier, draw, angle):
    image = draw().rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    (font,) = identifier.identify(image).fonts
    assert font.matches[0].family == "Caladea"
    assert abs((font.lines[0].angle - angle + 180) % 360 - 180) < 1


@pytest.mark.parametrize(
    ("ink", "ground"), [("white", "navy"), ("#dddddd", "#eeeeee"), ("#ff3030", "#00b400")]
)
def test_any_two_colors_will_do(identifier, draw, ink, ground):
    assert best(identifier, draw(ink=ink, ground=ground)).family == "Caladea"


def test_accents_do_not_mislead(identifier, draw):
    assert best(identifier, draw(text="Crème brûlée à São João")).family == "Caladea"


def test_an_image_without_text_has_no_fonts(identifier, draw):
    noise = np.random.default_rng(0).integers(0, 256, (60, 400), np.uint8)
    box = Image.new("L", (300, 60), 255)
    ImageDraw.Draw(box).rectangle((10, 10, 290, 50), outline=0, width=2)
    images = {
        "white": Image.new("RGB", (300, 60), "white"),
        "clear": Image.new("RGBA", (300, 60)),
        "one pixel": Image.new("L", (1, 1)),
        "gradient": Image.linear_gradient("L").rotate(90),
        "noise": noise,
        "paper": 240 + noise // 32,
        "clouds": Image.fromarray(noise).filter(ImageFilter.GaussianBlur(3)),
        "empty box": box,
        "icons": draw("FontAwesome5-Free-Solid", "\uf015 \uf007 \uf013 \uf0f3 \uf07a"),
    }
    assert [name for name, image in images.items() if identifier.identify(image).fonts] == []


@given(
    arrays(np.uint8, st.tuples(st.integers(1, 40), st.integers(1, 90), st.sampled_from([1, 3, 4])))
)
def test_any_pixels_give_a_sound_result(identifier, pixels):
    result = identifier.identify(pixels)
    assert (result.height, result.width) == pixels.shape[:2]
    for font in result.fonts:
        left, top, right, bottom = font.lines[0].box
        assert 0 <= left < right <= result.width
        assert 0 <= top < bottom <= result.height
        assert font.lines[0].size_px > 0
        assert sum(match.probability for match in font.matches) <= 1.001


def test_a_batch_goes_on_after_a_bad_image(identifier, draw):
    first, second = identifier.identify_many([b"", draw()])
    assert (first.error, first.fonts) == ("the file is empty", ())
    assert (second.error, len(second.fonts)) == (None, 1)
    with pytest.raises(ImageError, match="empty"):
        identifier.identify(b"")


def test_threads_can_share_an_identifier(identifier, draw):
    images = [draw(size=size) for size in range(20, 60, 4)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(identifier.identify, images)) == list(identifier.identify_many(images))


def test_identifying_is_offline_and_light():
    program = f"""
import os, sys

def watch(event, arguments):
    assert not event.startswith("socket."), event
    if event == "import" and arguments[0] == "onnxruntime":
        print("telemetry off:", os.environ.get("ORT_DISABLE_TELEMETRY"))

sys.addaudithook(watch)
from deepfont import FontIdentifier
print(FontIdentifier().identify({str(EXAMPLES / "headline.png")!r}).fonts[0].matches[0].family)
heavy = "torch keras fontTools uharfbuzz rich pypdfium2".split()
print([name for name in heavy if name in sys.modules])
"""
    environment = {k: v for k, v in os.environ.items() if k != "ORT_DISABLE_TELEMETRY"}
    output = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert output.splitlines() == ["telemetry off: 1", "Playfair Display", "[]"]
