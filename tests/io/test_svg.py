"""SVG files, as drawing programs and people write them."""

import base64
import gzip
import io
import os

import numpy as np
import pytest
from matplotlib import rc_context
from matplotlib.figure import Figure
from PIL import Image

from deepfont import ImageError
from deepfont.io.documents import find_documents, open_document
from deepfont.io.loading import load_image

SQUARE = '<rect x="5" y="5" width="9" height="9"/>'
WORDS = "Summer sale today"


def svg(content, root='width="480" height="120"'):
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"<svg {spaces} {root}>{content}</svg>".encode()


def drawn(data):
    with open_document(data) as document:
        return document.page(1)


def held(data):
    return f"data:;base64,{base64.b64encode(data).decode()}"


def png(size=(8, 8)):
    Image.new("1", size).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


@pytest.mark.parametrize(("kind", "missing"), [("path", None), ("none", "DejaVu Serif")])
def test_outlines_are_matched_and_live_text_is_named(identifier, kind, missing):
    figure = Figure((4, 1))
    figure.text(0.1, 0.4, "Quiet harbor lights", family="DejaVu Serif", weight="bold", size=18)
    with rc_context({"svg.fonttype": kind}):
        figure.savefig(file := io.BytesIO(), format="svg")
    [font] = identifier.identify(file.getvalue()).fonts
    best, [run] = font.matches[0], font.lines
    assert (best.family, best.weight, font.missing_name) == ("DejaVu Serif", 700, missing)
    assert run.size_pt == pytest.approx(18, rel=0.1)
    assert not missing or (font.verdict, run.text) == ("closest", "Quiet harbor lights")


@pytest.mark.parametrize(
    "content",
    [
        f'<g font-family="Lora, serif" fill="red" font-size="18pt" font-weight="bold">'
        f'<text x="20" y="60">\n  {WORDS}\n</text></g>',
        "<style>text{font-family:Arial} g .a{font:bold 12px/2 'Lora';fill:#f00!important}</style>"
        '<g transform="scale(2)" opacity=".9"><text class="a" style="fill:blue" x="10" y="30">'
        "S<tspan>um</tspan>mer <tspan>sale </tspan>today</text></g>",
        f'<symbol id="s" viewBox="0 0 120 30"><text x="4" y="15" font-size="6">{WORDS}</text>'
        '</symbol><use xlink:href="#s" x="4" style="--brand:Lora;font-family:var(--brand);'
        'font-weight:700;color:red;fill:currentColor"/>',
    ],
    ids=["attributes", "a style sheet", "a symbol"],
)
def test_live_text_has_the_runs_that_the_file_states(identifier, content):
    page = drawn(svg(content + SQUARE))
    assert np.array_equal(page.pixels, load_image(svg(SQUARE)))
    [font] = identifier.identify_page(page, [(0, 0, 1000, 250)]).fonts
    [run], [match] = font.lines, font.matches
    assert (font.missing_name, match.family, match.style) == ("Lora", "Lora", "Bold")
    assert (run.text, run.size_pt, run.color, len(run.words)) == (WORDS, 18, "#ff0000", 3)
    ink = Image.fromarray((page.whole != page.pixels).any(2)).getbbox()
    assert run.box == pytest.approx(ink, abs=12)


def test_each_kind_of_live_text_is_found_and_hidden_text_is_not(identifier):
    data = svg(
        '<text font-family="Turned" transform="translate(20 110) rotate(-90)">Up we go</text>'
        '<path id="p" d="M100 60 Q150 0 200 60" fill="none"/>'
        '<text font-family="Curved"><textPath href="#p">Round</textPath></text>'
        '<text x="300" y="30" font-family="sans-serif" fill="white">Any</text>'
        '<clipPath id="c"><text y="50" font-family="Clipping">Mask</text></clipPath>'
        '<foreignObject><p xmlns="http://www.w3.org/1999/xhtml" style="font-family:Html">A</p>'
        '</foreignObject><g font-family="Hidden"><text y="50" display="none">No</text>'
        '<text y="70" opacity="0">No</text><text y="900">No</text><defs><text y="30">No</text>'
        '</defs><text x="400" y="90">No</text><rect x="390" y="60" width="80" height="50"/></g>'
    )
    result = identifier.identify(data)
    assert result.missing_fonts == ("Turned", "Curved", "sans-serif", "Clipping", "Html")
    fonts = {font.missing_name: font for font in result.fonts}
    assert [(run.angle, run.text) for run in fonts["Turned"].lines] == [(90, "Up we go")]
    assert fonts["sans-serif"].matches[0].probability == 0


def test_odd_css_and_a_gradient_do_not_lose_the_text():
    stops = '<linearGradient id="g"><stop stop-color="red"/><stop offset="1" stop-color="red"/>'
    text = r'<text y="50" fill="url(#g)" style="a\3c b:1;xmlns:a;font-family:Lora">Sale</text>'
    root = 'width="480" height="120" style="width:10px"'
    [span] = drawn(svg(f"{stops}</linearGradient>{text}", root)).spans
    assert (span.setting.font, span.setting.color) == ("Lora", "#ff0000")


def test_nothing_that_an_svg_names_is_opened_or_fetched(registry, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("deepfont.io.svg.document.DEADLINE", 20)
    for name in "black.png", "#black":
        (tmp_path / name).write_bytes(png())
    registry.answers["/black.png"] = png()
    links = [tmp_path / "black.png", "black.png", "#black", (tmp_path / "black.png").as_uri()]
    links.append(f"{registry.url}/black.png")
    if hasattr(os, "mkfifo"):  # To open a pipe that nobody writes would take forever.
        os.mkfifo(tmp_path / "pipe")
        links.append(tmp_path / "pipe")
    content = "".join(
        f'<image href="{link}" width="99" height="99"/><use href="{link}#a"/>'
        f'<image xlink:href="{link}" width="99" height="99"/>'
        f'<image style="href:{link}" width="99" height="99"/>'
        f'<filter id="f{n}"><feImage href="{link}"/></filter>'
        f'<rect width="99" height="99" filter="url(#f{n})"/>'
        f'<style>@import "{link}"; @font-face{{font-family:A;src:url({link})}}</style>'
        for n, link in enumerate(links)
    )
    content += f'<image href="{held(svg(content))}" width="99" height="99"/><text>A</text>'
    assert drawn(svg(content)).pixels.min() == 255
    with pytest.raises(ImageError, match="damaged"):
        drawn(f'<!DOCTYPE svg [<!ENTITY a SYSTEM "{links[-1]}">]>'.encode() + svg("&a;"))
    assert registry.requests == []


def test_the_pictures_that_an_svg_holds_are_drawn():
    inner = svg('<rect width="480" height="120"/><text y="50" font-family="Lora">A</text>')
    page = drawn(
        svg(
            f'<image xlink:href="{held(png())}" width="40" height="40"/>'
            f'<image href="{held(inner)}" x="200" width="160" height="40"/>'
        )
    )
    assert page.pixels[40, [40, 300, 500], 0].tolist() == [0, 255, 0]
    assert [text.font for text in page.missing_text] == ["Lora"]


def test_an_svg_may_be_saved_in_other_ways(tmp_path):
    data = svg(SQUARE)
    illustrator = '<?xml version="1.0"?><!-- <a> --><!DOCTYPE svg [<!ENTITY n "9">]>'
    forms = {
        "zipped": gzip.compress(data),
        "utf-16": (illustrator + data.decode().replace('"9"', '"&n;"')).encode("utf-16"),
        "bare": f'\ufeff<svg viewBox="0,0,480,120">{SQUARE}</svg>'.encode(),
    }
    for name, form in forms.items():
        (tmp_path / name).write_bytes(form)
    plain = load_image(data)
    assert [np.array_equal(load_image(p), plain) for p in find_documents(tmp_path)] == [True] * 3


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (svg(SQUARE)[:-9], "damaged or cut short"),
        (gzip.compress(svg(SQUARE))[:-9], "damaged or cut short"),
        (svg(SQUARE, 'width="99999" height="99999"'), "too large"),
        (svg(f'<image href="{held(png((40_000, 1)))}"/>'), "within the SVG: .* too large"),
        (b'<!DOCTYPE svg [<!ENTITY a "a"><!ENTITY b "&a;&a;">]>' + svg("&b;"), "entities"),
        (svg("<g>" * 2000 + "</g>" * 2000), "nested too deeply"),
        (svg('<g id="a"><text>A</text><use href="#a"/></g>'), "uses itself"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_svg_is_refused_with_its_cause(data, cause):
    with pytest.raises(ImageError, match=cause):
        drawn(data)


def test_drawing_has_a_deadline(monkeypatch):
    monkeypatch.setattr("deepfont.io.svg.document.DEADLINE", 0)
    with pytest.raises(ImageError, match="not drawn within"):
        drawn(svg(SQUARE))


def test_an_accent_that_is_stored_apart_joins_its_letter():
    [span] = drawn(svg('<text y="50" font-family="Lora">Cafe\u0301</text>')).spans
    assert span.words[0][0].text == "Caf\u00e9"
