"""The routes for annotate, check and retype, and the page's overlay."""

import base64
import io
import json
import re
import shutil
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import deepfont

HEADLINE, DATE = "Harbor lights", "Open on 14 June"


@pytest.fixture(scope="module")
def poster(typeset):
    """A PNG with two lines, and their boxes."""
    lines = (60, ("Roboto-Bold", HEADLINE)), (36, ("Caladea-Regular", DATE))
    page, boxes = typeset(*lines, width=600, ink="#203060", ground="#f0e0c0")
    page.save(file := io.BytesIO(), "PNG")
    return file.getvalue(), boxes


def texts(svg):
    return [text.text for text in ElementTree.fromstring(svg).iterfind("{*}text")]


def changed_rows(one, other):
    before, after = (np.asarray(Image.open(io.BytesIO(png))) for png in (one, other))
    return np.flatnonzero((before != after).any(axis=(1, 2)))


def test_annotate_gives_what_the_library_does(client, poster, identifier):
    png, (box, _) = poster
    hocr = f"""<html><body><div class="ocr_page" title="bbox 0 0 600 204">
        <span class="ocr_line" title="bbox {" ".join(map(str, map(round, box)))}">
        <span class="ocrx_word" title="bbox {" ".join(map(str, map(round, box)))}">Harbor</span>
        </span></div></body></html>""".encode()
    answer = client.post("/v1/annotate", files={"image": png, "ocr": hocr})
    assert b"Roboto" in answer.content
    assert answer.content == deepfont.annotate(hocr, png, identifier=identifier)
    refused = client.post("/v1/annotate", files={"image": png, "ocr": b"words"})
    assert (refused.status_code, "the OCR file" in refused.json()["error"]) == (422, True)


def test_check_judges_each_file_and_no_upload_joins_the_brand(client, poster, web_font):
    client.post("/v1/fonts", files={"font": web_font("Caladea-Regular")})
    files = [("image", ("<a>.png", poster[0])), ("image", ("<a>.png", b"words"))]
    answer = client.post("/v1/check", files=files, data={"family": "Roboto"})
    assert answer.headers["deepfont-outcome"] == "off-brand"
    assert [(page["path"], page["file_status"]) for page in answer.json()] == [
        ("<a>.png", "off-brand"),
        ("<a>.png (2)", "unreadable"),
    ]
    brand = {"family": ["Roboto", "Caladea"]}
    report = client.post("/v1/check?format=html", files=files[:1], data=brand)
    assert (report.headers["deepfont-outcome"], "&lt;a&gt;" in report.text) == ("on-brand", True)
    assert "give the brand's fonts" in client.post("/v1/check", files=files).json()["error"]


def test_retype_changes_words_and_downloads_only_when_asked(client, poster, publish, registry):
    png, (_, box) = poster
    publish("caladea", {"latin-400": ()})
    publish("roboto", {"latin-700": ("Roboto-Bold",)})
    files, change = {"image": png}, {"old": "14 June", "new": "<2> May"}
    answer = client.post("/v1/retype", files=files)
    assert (answer.headers["deepfont-live"], registry.requests) == ("0/2", [])
    answer = client.post("/v1/retype?download=true", files=files, data=change)
    assert texts(answer.content) == [HEADLINE, "Open on <2> May"]
    answer = client.post("/v1/retype?format=png", files=files, data=change)
    assert changed_rows(png, answer.content).min() > box[1] - 10
    for data, cause in (
        ({"old": "July", "new": "May"}, "'July' is not in the picture"),
        ({"old": "June"}, "one new for each old"),
        ({"runs": "[{}]"}, "runs: Field required"),
        ({"runs": json.dumps([{"box": [0, 0, 9, 9]}])}, "no run of text has the box 0,0,9,9"),
    ):
        assert cause in client.post("/v1/retype", files=files, data=data).json()["error"]


def test_an_edited_run_moves_the_rest_of_its_line_and_any_face_can_be_laid_over_it(
    client, typeset, fonts, tmp_path
):
    (tmp_path / "system").mkdir()
    for name in ("Caladea-Bold", "Caladea-Italic", "AmaticSC-Regular"):
        shutil.copy(fonts[name], tmp_path / "system")
    line = (40, ("Caladea-Bold", "Harbor lights"), ("Caladea-Italic", "with strings and brass"))
    typeset(line)[0].save(file := io.BytesIO(), "PNG")
    files = {"image": file.getvalue()}
    found = client.post("/v1/identify", files=files).json()["fonts"]
    first, second = sorted(line["box"] for font in found for line in font["lines"])

    def overlay(**choice):
        runs = json.dumps([{"box": first, **choice}])
        answer = client.post("/v1/overlay", files=files, data={"runs": runs}).json()
        layer = Image.open(io.BytesIO(base64.b64decode(answer["image"].partition(",")[2])))
        return answer, layer.getbbox()[2]

    assert overlay()[1] < second[0] + 20
    assert overlay(text="Harbor lights at dusk")[1] > second[2] + 100
    wrong = overlay(face="Amatic SC Regular")[0]
    assert (wrong["overlap"] < 0.5, "fits it badly" in wrong["note"]) == (True, True)


def test_a_designer_overlays_a_match_changes_the_words_and_saves(page, user, poster, publish):
    png, (headline, date) = poster
    publish("caladea", {"latin-400": ()})
    publish("roboto", {"latin-700": ("Roboto-Bold",)})
    page.set_input_files("#image-file", {"name": "a.png", "mimeType": "", "buffer": png})
    best, fitted = page.locator(".match").first, page.locator("#fitted")
    best.get_by_text("Overlay").click()
    expect(fitted).to_contain_text("Turn on Download previews")
    page.get_by_label("Download previews").check()
    expect(fitted).to_contain_text(re.compile(r"Roboto Bold · (59|60)[.\d]* px.* 9\d% overlap"))
    page.locator("#blend").fill("30")
    expect(page.locator("#layer")).to_have_css("opacity", "0.3")
    best.get_by_text("Copy CSS").click()
    expect(best.locator("pre")).to_contain_text(re.compile(r"size: (59|60).*color: #2", re.DOTALL))

    page.mouse.click(*(place := user.on_screen(date[0] + 50, date[1] + 12, 600)))
    expect(page.locator("#words")).to_have_value(DATE)
    page.mouse.click(*place)
    page.keyboard.press("End")
    page.keyboard.type(" Ж\n")
    expect(fitted).to_contain_text("Caladea Regular has no 'Ж'")
    page.click("#edit")
    page.keyboard.type("Open on 2 May\n")
    expect(page.locator("#revert")).to_be_visible()
    with page.expect_download() as saved:
        page.get_by_label("Download PNG").click()
    assert saved.value.suggested_filename == "a-retyped.png"
    assert changed_rows(png, saved.value.path().read_bytes()).min() > headline[3]
    page.locator("#fonts").get_by_text("Roboto").click()
    expect(page.locator("#words")).to_have_value(HEADLINE)
    with page.expect_download() as saved:
        page.get_by_label("Download SVG").click()
    assert texts(saved.value.path().read_bytes()) == [HEADLINE, "Open on 2 May"]
