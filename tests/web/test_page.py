"""Getting pictures and fonts into the page, and using it by mouse and by keyboard."""

import io
import re

from fontTools.ttLib import TTFont
from matplotlib import rc_context
from matplotlib.figure import Figure
from PIL import Image
from playwright.sync_api import expect

from deepfont.web.guard import STATIC


def test_upload_then_select_lines_and_read_a_dragged_box_alone(page, user, article):
    user.upload(article[0])
    expect(page.locator("#status")).to_have_text("4 fonts found")
    page.get_by_role("button", name="three hundred guests: Caladea Bold").click()
    user.names("Caladea Bold")
    expect(page.locator("#sample")).to_have_value("three hundred guests")
    page.keyboard.press("ArrowRight")
    user.names("Caladea Regular")
    expect(page.locator(".match").first).to_contain_text("OFL-1.1 · Stands in for Cambria")
    user.drag(user.on_screen(10, 20), user.on_screen(700, 92))
    expect(page.locator("#status")).to_have_text("1 font in your box")
    user.names("Roboto Black")
    page.click("#sample")
    page.keyboard.press("Escape")
    expect(page.locator("#whole")).to_be_visible()
    page.focus("#mat")
    page.keyboard.press("Escape")
    expect(page.locator("#status")).to_have_text("4 fonts found")


def test_an_own_font_is_matched_and_previewed_and_its_name_stays_text(page, user, fonts, draw):
    font, family = TTFont(fonts["cmti10"]), '<img src=x> "Acme"'
    for record in font["name"].names:
        record.string = family if record.nameID == 1 else record.string
    font.save(file := io.BytesIO())
    user.upload(draw("cmti10", "Grumpy wizards make a toxic brew"), name="<i>a</i>.png")
    expect(page.locator("#name")).to_have_text("<i>a</i>.png")
    page.set_input_files(
        "#font-files", {"name": "a.ttf", "mimeType": "", "buffer": file.getvalue()}
    )
    best = page.locator(".match").first
    expect(best.locator(".family")).to_have_text(family)
    user.sample("Handgloves")
    expect(best.locator(".sample")).to_have_text("Handgloves")
    best.get_by_text("Copy CSS").click()
    expect(best).to_contain_text("Copied.")
    assert r'"\3c img src=x> \22 Acme\22 "' in user.clipboard()
    page.click("#own-text")
    page.click("#forget")
    expect(best.locator(".family")).not_to_have_text(family)


def test_own_fonts_are_listed_removed_singly_and_gone_when_the_server_loses_them(
    page, user, library, web_font
):
    files = [
        {"name": f"{name}.woff2", "mimeType": "", "buffer": web_font(name)}
        for name in ("Roboto-Bold", "Caladea-Regular")
    ]
    page.set_input_files("#font-files", files)
    page.get_by_text("Also matching 2 faces").click()
    page.get_by_label("Remove Roboto Bold").click()
    expect(page.locator("#own li")).to_have_text(["Caladea Regular Remove"])
    assert library.identifier.own_families == {"Caladea"}
    library.remove()
    user.upload(Image.new("1", (90, 60), 1))
    expect(page.locator("#own")).to_be_hidden()


def test_the_examples_are_read_rightly(identifier):
    texts = {
        "poster": "The eleventh annual Harbor Jazz Nights FRIDAY TO SUNDAY, FROM JULY 16 Twenty",
        "article": "Field notes on typography Why every letter gives its maker away A typeface is",
    }
    for name, start in texts.items():
        fonts = identifier.identify(STATIC / f"examples/{name}.png").fonts
        runs = sorted((line.row, line.place, line.text) for font in fonts for line in font.lines)
        assert " ".join(text for *_, text in runs).startswith(start)


def test_an_example_with_its_why_and_similar_views_fits_a_phone(page, user):
    page.set_viewport_size({"width": 320, "height": 740})
    page.get_by_text("A poster").click()
    user.names("Abril Fatface Regular")
    best = page.locator(".match").first
    best.get_by_text("Why?").click()
    expect(best).to_contain_text("letters agree with Abril Fatface")
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    assert page.locator("header").bounding_box()["height"] < 60
    best.get_by_text("Similar").click()
    expect(best.locator(".row")).to_have_count(5)


def test_a_font_that_a_pdf_lacks_is_named_and_its_text_is_still_shown(page, url):
    with rc_context({"pdf.use14corefonts": True}):
        figure = Figure((4, 1))
        figure.text(0.1, 0.5, "Quiet harbor lights", family="Helvetica", weight="medium", size=14)
        figure.savefig(file := io.BytesIO(), format="pdf")
    pdf = {"name": "chart.pdf", "mimeType": "application/pdf", "buffer": file.getvalue()}
    page.set_input_files("#image-file", pdf)
    expect(page.locator("#fonts button")).to_have_text("Helvetica (not embedded)")
    expect(page.locator("#verdict")).to_contain_text("The file asks for Helvetica.")
    expect(page.get_by_role("button", name="Overlay")).to_have_count(0)
    page.get_by_text("Copy CSS").first.click()
    expect(page.locator("pre")).to_contain_text(re.compile(r"font-size: 1[34](\.\d)?pt;"))
    expect(page.locator("#nothing")).to_be_hidden()
    shown = page.request.post(f"{url.rstrip('/')}/v1/page", multipart={"image": pdf}).body()
    assert Image.open(io.BytesIO(shown)).convert("L").getextrema() == (0, 255)
    assert "missing_fonts" in page.request.get(f"{url.rstrip('/')}/openapi.json").text()


def test_bad_files_show_their_cause_and_an_empty_one_says_so(page, user, draw):
    bad = {"name": "notes.png", "mimeType": "image/png", "buffer": b"some words"}
    page.set_input_files("#image-file", bad)
    expect(page.get_by_role("alert")).to_contain_text("notes.png could not be read: not an image")
    page.set_input_files("#font-files", bad | {"name": "torn.ttf"})
    expect(page.get_by_role("alert")).to_contain_text("torn.ttf: not a font file")
    user.upload(draw(text=" "))
    expect(page.locator("#status")).to_have_text("No text found")
    expect(page.get_by_role("alert")).to_be_hidden()


def test_an_image_can_be_pasted_and_text_is_explained(page, user, draw):
    page.evaluate("navigator.clipboard.writeText('https://fonts.test/a.png')")
    page.keyboard.press("ControlOrMeta+V")
    expect(page.get_by_role("alert")).to_contain_text("That was a link or some text.")
    user.copy(image=draw("Roboto-Bold"))
    page.keyboard.press("ControlOrMeta+V")
    user.names("Roboto Bold")
    page.click("#sample")
    user.copy(image=draw())
    page.keyboard.press("ControlOrMeta+V")
    user.names("Caladea Regular")


def test_all_dropped_files_are_opened_or_explained(page, user, draw, fonts, tmp_path):
    draw("Roboto-Bold").save(tmp_path / "first.png")
    draw().save(tmp_path / "second.png")
    (tmp_path / "torn.ttf").write_bytes(fonts["cmti10"].read_bytes()[:5000])
    names = "first.png", "torn.ttf", "second.png"
    user.drop("#start", files=[str(tmp_path / name) for name in names])
    user.names("Roboto Bold")
    expect(page.get_by_role("alert")).to_contain_text("torn.ttf: not a font file, or damaged")
    (tmp_path / "second.png").unlink()  # The page has its own copy.
    user.tab_to("#documents", key="Shift+Tab")
    page.keyboard.press("ArrowDown")
    user.names("Caladea Regular")


def test_adding_fonts_shows_its_progress_and_a_stopped_server_is_reported(page, fonts):
    def answer(route):
        if route.request.method == "GET":  # The upload is left waiting.
            route.fulfill(json={"faces": [], "skipped": [], "progress": [3, 8]})
        else:
            uploads.append(route)

    uploads = []
    page.route("**/v1/fonts?*", answer)
    page.set_input_files("#font-files", fonts["cmti10"])
    bar = page.get_by_role("progressbar", name="Adding 1 font file")
    expect(bar).to_have_js_property("position", 3 / 8)
    uploads[0].abort()
    expect(bar).to_have_count(0)
    page.route("**/*", lambda route: route.abort())
    page.get_by_text("A poster").click()
    expect(page.get_by_role("alert")).to_contain_text("could not be read: deepfont is not answer")


def test_the_sample_takes_typed_pasted_and_dropped_text(page, user, draw):
    user.upload(draw())
    sample = page.locator("#sample")
    user.sample("Handglovez")
    page.keyboard.press("Backspace")
    page.keyboard.type("s ")
    expect(sample).to_have_value("Handgloves ")
    expect(page.locator("#verdict")).to_be_visible()
    before = len(page.requests)
    user.copy(text="and Zoë", image=draw("Roboto-Bold"))  # as a word processor copies
    page.keyboard.press("ControlOrMeta+V")
    expect(sample).to_have_value("Handgloves and Zoë")
    user.sample("")
    user.drop("#sample", items=[{"mimeType": "text/plain", "data": "Dropped"}])
    expect(sample).to_have_value("Dropped")
    assert not any("/v1/identify" in address for address in page.requests[before:])


def test_the_page_works_with_the_keyboard_alone(page, user, article, tmp_path):
    article[0].save(path := tmp_path / "article.png")
    with page.expect_file_chooser() as chooser:
        user.tab_to("#open")
        page.keyboard.press("Enter")
    chooser.value.set_files(path)
    expect(page.locator("#status")).to_have_text("4 fonts found")
    user.tab_to("#fonts button:text-is('Caladea Italic')")
    page.keyboard.press("Space")
    user.names("Caladea Italic")
    user.tab_to("#outlines [aria-pressed=true]", key="Shift+Tab")
    page.keyboard.press("Control+ArrowLeft")  # This is the browser's, and moves nothing.
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#sample")).to_have_value("playing the")
    user.tab_to(".match:first-child .copy")
    page.keyboard.press("Enter")
    expect(page.locator(".match").first).to_contain_text("Copied.")
    user.sample("")
    page.keyboard.press("ControlOrMeta+V")
    expect(page.locator("#sample")).to_have_value(re.compile('^font-family: "Caladea";'))
