"""The page, in headless Chromium.

Keys, the clipboard and drops go through the browser's own input. `fill` and events made by a script
would pass even if the page cancelled every key press.
"""

import io
import os
import re
import shutil

import pytest
from fontTools.ttLib import TTFont
from matplotlib import rc_context
from matplotlib.figure import Figure
from PIL import Image
from playwright.sync_api import expect, sync_playwright

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium on the PATH")
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            chromium_sandbox=not (hasattr(os, "geteuid") and os.geteuid() == 0),
            args=[
                "--disable-background-networking",
                "--disable-component-update",
                "--no-proxy-server",
            ],
        )


@pytest.fixture
def page(browser, url):
    """The page. A script error, or a request to anywhere else, fails the test."""
    problems = []
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error))
        own = url, "blob:", "data:"
        page.on("request", lambda sent: sent.url.startswith(own) or problems.append(sent.url))
        page.goto(url)
        yield page
    assert problems == []


def upload(page, *images, name="page.png", kind="PNG", field="#image-file"):
    images[0].save(file := io.BytesIO(), kind, save_all=True, append_images=images[1:])
    page.set_input_files(field, {"name": name, "mimeType": "", "buffer": file.getvalue()})


def names(page, font):
    expect(page.locator("#verdict strong")).to_have_text(font)


def retype(page, text):
    page.click("#sample")
    page.keyboard.press("ControlOrMeta+A")
    page.keyboard.press("Delete")
    page.keyboard.type(text)


def tab_to(page, selector, key="Tab"):
    target = page.locator(selector)
    for _ in range(20):
        page.keyboard.press(key)
        if target.evaluate("target => target === document.activeElement"):
            return
    pytest.fail(f"{key} does not reach {selector}")


def copy(page, image, text=None):
    """Put an image on the browser's clipboard, alone or with some text."""
    image.save(file := io.BytesIO(), "PNG")
    page.evaluate(
        """([bytes, text]) => navigator.clipboard.write([new ClipboardItem({
            "image/png": new Blob([new Uint8Array(bytes)], {type: "image/png"}),
            ...(text && {"text/plain": text}),
        })])""",
        [list(file.getvalue()), text],
    )


def drop(page, selector, **data):
    """Drag files or items in from another program."""
    box = page.locator(selector).bounding_box()
    place = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    data = {"items": [], "dragOperationsMask": 1, **data}
    session = page.context.new_cdp_session(page)
    for step in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": step, "data": data, **place})


def test_upload_then_select_lines_by_mouse_and_by_keyboard(page, article):
    upload(page, article[0])
    expect(page.locator("#status")).to_have_text("4 fonts found")
    page.get_by_role("button", name="three hundred guests: Caladea Bold").click()
    names(page, "Caladea Bold")
    expect(page.locator("#sample")).to_have_value("three hundred guests")
    page.keyboard.press("ArrowRight")
    names(page, "Caladea Regular")
    expect(page.locator(".match").first).to_contain_text("OFL-1.1 · Stands in for Cambria")


def test_a_dragged_box_is_read_alone(page, article):
    upload(page, article[0])
    expect(page.locator("#status")).to_have_text("4 fonts found")
    shown = page.locator("#picture").bounding_box()
    scale = shown["width"] / article[0].width
    page.mouse.move(shown["x"] + 10 * scale, shown["y"] + 20 * scale)
    page.mouse.down()
    page.mouse.move(shown["x"] + 700 * scale, shown["y"] + 92 * scale, steps=4)
    page.mouse.up()
    expect(page.locator("#status")).to_have_text("1 font in your box")
    names(page, "Roboto Black")
    page.keyboard.press("Escape")
    expect(page.locator("#status")).to_have_text("4 fonts found")


def test_an_own_font_is_matched_and_previewed_and_its_name_stays_text(page, fonts, draw):
    font, family = TTFont(fonts["cmti10"]), '<img src=x> "Acme"'
    for record in font["name"].names:
        record.string = family if record.nameID == 1 else record.string
    font.save(file := io.BytesIO())
    upload(page, draw("cmti10", "Grumpy wizards make a toxic brew"), name="<i>a</i>.png")
    expect(page.locator("#name")).to_have_text("<i>a</i>.png")
    page.set_input_files(
        "#font-files", {"name": "a.ttf", "mimeType": "", "buffer": file.getvalue()}
    )
    best = page.locator(".match").first
    expect(best.locator(".family")).to_have_text(family)
    retype(page, "Handgloves")
    expect(best.locator(".sample")).to_have_text("Handgloves")
    best.get_by_text("Copy CSS").click()
    expect(best).to_contain_text("Copied.")
    assert r'"\3c img src=x> \22 Acme\22 "' in page.evaluate("navigator.clipboard.readText()")
    page.click("#forget")
    expect(best.locator(".family")).not_to_have_text(family)


def test_a_preview_is_downloaded_only_when_asked_for(page, fonts, draw, registry):
    font = TTFont(fonts["Caladea-Regular"])
    font.flavor = "woff2"
    font.save(file := io.BytesIO())
    files = {
        "package/LICENSE": b"OFL",
        "package/files/caladea-latin-400-normal.woff2": file.getvalue(),
    }
    registry.publish("caladea", files)
    upload(page, draw())
    button = page.get_by_text("Download Caladea from Fontsource")
    expect(button).to_be_visible()
    assert registry.requests == []
    button.click()
    expect(page.locator(".sample").first).to_have_text("Quiet harbor lights")
    page.locator(".preview button").first.click()
    expect(page.locator(".preview button").first).to_contain_text("does not have")


def test_an_example_with_its_why_and_similar_views_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.get_by_text("A poster").click()
    names(page, "Abril Fatface Regular")
    best = page.locator(".match").first
    best.get_by_text("Why?").click()
    expect(best).to_contain_text("letters agree with Abril Fatface")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    best.get_by_text("Similar").click()
    expect(best.locator(".drawer strong")).to_have_count(5)


def test_a_pdfs_pages_can_be_turned(page, draw):
    upload(page, draw(), draw("Roboto-Bold"), name="two.pdf", kind="PDF")
    names(page, "Caladea Regular")
    page.get_by_label("Next page").click()
    names(page, "Roboto Bold")
    expect(page.locator("#page")).to_have_text("Page 2 of 2")


def test_a_font_that_a_pdf_lacks_is_named_and_its_text_is_still_shown(page, url):
    with rc_context({"pdf.use14corefonts": True}):
        figure = Figure((4, 1))
        figure.text(0.1, 0.5, "Quiet harbor lights", family="Helvetica", weight="medium", size=14)
        figure.savefig(file := io.BytesIO(), format="pdf")
    pdf = {"name": "chart.pdf", "mimeType": "application/pdf", "buffer": file.getvalue()}
    page.set_input_files("#image-file", pdf)
    expect(page.locator("#missing")).to_contain_text("is not matched: Helvetica")
    expect(page.locator("#nothing")).to_be_hidden()
    shown = page.request.post(f"{url.rstrip('/')}/v1/page", multipart={"image": pdf}).body()
    assert Image.open(io.BytesIO(shown)).convert("L").getextrema() == (0, 255)
    assert "missing_fonts" in page.request.get(f"{url.rstrip('/')}/openapi.json").text()


def test_bad_files_show_their_cause_and_an_empty_one_says_so(page, draw):
    bad = {"name": "notes.png", "mimeType": "image/png", "buffer": b"some words"}
    page.set_input_files("#image-file", bad)
    expect(page.get_by_role("alert")).to_contain_text("notes.png could not be read: not an image")
    page.set_input_files("#font-files", bad | {"name": "torn.ttf"})
    expect(page.get_by_role("alert")).to_contain_text("torn.ttf: not a font file")
    upload(page, draw(text=" "))
    expect(page.locator("#status")).to_have_text("No text found")
    expect(page.get_by_role("alert")).to_be_hidden()


def test_an_image_can_be_pasted(page, draw):
    copy(page, image=draw("Roboto-Bold"))
    page.keyboard.press("ControlOrMeta+V")
    names(page, "Roboto Bold")
    page.click("#sample")
    copy(page, image=draw())
    page.keyboard.press("ControlOrMeta+V")
    names(page, "Caladea Regular")


def test_an_image_can_be_dropped(page, draw, tmp_path):
    draw("Roboto-Bold").save(path := tmp_path / "line.png")
    drop(page, "#start", files=[str(path)])
    names(page, "Roboto Bold")


def test_the_sample_takes_typed_pasted_and_dropped_text(page, draw):
    upload(page, draw())
    sample = page.locator("#sample")
    retype(page, "Handglovez")
    page.keyboard.press("Backspace")
    page.keyboard.type("s ")
    expect(sample).to_have_value("Handgloves ")
    sent = []
    page.on("request", lambda request: sent.append(request.url))
    copy(page, text="and Zoë", image=draw("Roboto-Bold"))  # as a word processor copies
    page.keyboard.press("ControlOrMeta+V")
    expect(sample).to_have_value("Handgloves and Zoë")
    retype(page, "")
    drop(page, "#sample", items=[{"mimeType": "text/plain", "data": "Dropped"}])
    expect(sample).to_have_value("Dropped")
    assert not any("/v1/identify" in address for address in sent)


def test_the_page_works_with_the_keyboard_alone(page, article, tmp_path):
    article[0].save(path := tmp_path / "article.png")
    with page.expect_file_chooser() as chooser:
        tab_to(page, "#open")
        page.keyboard.press("Enter")
    chooser.value.set_files(path)
    expect(page.locator("#status")).to_have_text("4 fonts found")
    tab_to(page, "#fonts button:text-is('Caladea Italic')")
    page.keyboard.press("Space")
    names(page, "Caladea Italic")
    tab_to(page, "#boxes [aria-pressed=true]", key="Shift+Tab")
    page.keyboard.press("Control+ArrowLeft")  # This is the browser's, and moves nothing.
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#sample")).to_have_value("playing the")
    tab_to(page, ".match:first-child .copy")
    page.keyboard.press("Enter")
    expect(page.locator(".match").first).to_contain_text("Copied.")
    retype(page, "")
    page.keyboard.press("ControlOrMeta+V")
    expect(page.locator("#sample")).to_have_value(re.compile('^font-family: "Caladea";'))


def test_no_font_is_named_for_another_script(page, draw):
    upload(page, draw("DejaVuSans", "Съешь ещё этих мягких булок"))
    expect(page.locator("#verdict")).to_contain_text("cannot be named")
    line = page.locator("#boxes button")
    expect(line).to_have_attribute("title", "Text: Another script")
    expect(line).to_have_accessible_name("Text: Another script")
    expect(page.locator(".match")).to_have_count(0)
