"""The picture on the page: zoom, outlines, pages and the browser's history."""

import io
import math

import httpx
import pytest
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from PIL import Image
from playwright.sync_api import expect

TALL = 1400, 9000


def width(page):
    return page.locator("#picture").bounding_box()["width"]


def scrolled(page):
    return page.locator("#mat").evaluate("mat => [mat.scrollLeft, mat.scrollTop]")


def test_a_tall_screenshot_fills_the_width_and_can_be_zoomed_and_panned(page, user, found):
    far = found("Lora Regular", box=(900, 8000, 1300, 8040), row=1)
    user.stage(found("Roboto Bold"), far, size=TALL)
    fitted = width(page)
    assert fitted > 0.9 * page.locator("#mat").bounding_box()["width"]
    page.mouse.move(*(pointer := user.on_screen(700, 500, TALL[0])))
    page.keyboard.down("Control")
    page.mouse.wheel(0, -100)
    page.keyboard.up("Control")
    expect(page.locator("#scale")).to_have_text(f"{150 * fitted / TALL[0]:.0f}%")
    assert user.on_screen(700, 500, TALL[0]) == pytest.approx(pointer, abs=2)
    page.keyboard.press("+")
    assert width(page) == pytest.approx(2.25 * fitted, abs=1)
    left, top = scrolled(page)
    page.click("#tool-pan")
    user.drag((400, 400), (350, 300))
    assert scrolled(page) == [left + 50, top + 100]
    user.names("Roboto Bold")
    page.locator("#fonts").get_by_text("Lora").click()
    expect(page.locator("polygon[aria-pressed=true]")).to_be_in_viewport()
    page.dblclick("#fit")
    expect(page.locator("#picture")).to_be_in_viewport(ratio=0.99)


def test_fingers_pinch_and_draw_a_box(page, user, found):
    page.set_viewport_size({"width": 360, "height": 740})
    session = page.context.new_cdp_session(page)
    session.send("Emulation.setTouchEmulationEnabled", {"enabled": True, "maxTouchPoints": 2})

    def touch(*steps):
        for number, points in enumerate([*steps, []]):
            kind = "touchEnd" if not points else "touchMove" if number else "touchStart"
            fingers = [{"x": x, "y": y} for x, y in points]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    user.stage(found("Roboto Bold"))
    before = width(page)
    touch(*([(180 - gap, 200), (180 + gap, 200)] for gap in (30, 60, 90)))
    page.wait_for_function("least => picture.width > least", arg=2 * before)
    page.click("#tool-box")
    touch([(60, 150)], [(100, 200)], [(200, 240)])
    expect(page.locator("#status")).to_have_text("1 font in your box")
    session.detach()


def box_sent(request):
    return [int(edge) for edge in httpx.URL(request.value.url).params["box"].split(",")]


def test_a_box_can_start_in_the_margin_or_be_drawn_by_the_keyboard(page, user, found):
    user.stage(found("Roboto Bold"))
    with page.expect_request("**/v1/identify?*box*") as request:
        user.drag(user.on_screen(-8, -8), user.on_screen(450, 120))
    assert box_sent(request) == pytest.approx([0, 0, 450, 120], abs=2)
    for key in ("b", "ArrowDown", "Escape"):
        page.keyboard.press(key)
    expect(page.locator("#whole")).to_be_visible()
    with page.expect_request("**/v1/identify?*box*") as request:
        page.focus("#tool-box")
        for key in ("Enter", "ArrowLeft", "ArrowDown", "Shift+ArrowRight", "Enter"):
            page.keyboard.press(key)
    step = 10 * 900 / width(page)
    assert box_sent(request) == pytest.approx([0, step, 450 + step, 120 + step], abs=3)


def test_a_click_selects_the_tilted_or_curved_run_under_it(page, user, found):
    def run(text, polygon):
        (left, right), (top, bottom) = ((min(p), max(p)) for p in zip(*polygon, strict=True))
        return found("Lora Regular", text=text, polygon=polygon, box=(left, top, right, bottom))

    def ring(radius, degrees):
        turn = math.radians(degrees)
        return round(450 + radius * math.cos(turn)), round(590 - radius * math.sin(turn))

    upper, lower = (((50, y + 100), (850, y), (854, y + 44), (54, y + 144)) for y in (20, 60))
    turns = range(180, -1, -15)
    arc = (*(ring(300, turn) for turn in turns), *(ring(250, turn) for turn in reversed(turns)))
    middle = (350, 480), (550, 480), (550, 520), (350, 520)
    user.stage(run("middle", middle), run("upper", upper), run("lower", lower), run("arc", arc))
    clicks = (100, 135), (800, 88), (800, 48), (100, 175), ring(275, 150), (450, 500), (450, 400)
    texts = "upper", "lower", "upper", "lower", "arc", "middle", "middle"
    for point, text in zip(clicks, texts, strict=True):
        page.mouse.click(*user.on_screen(*point))
        expect(page.locator("#sample")).to_have_value(text)


@pytest.mark.parametrize("size", [(1280, 600), (320, 480)])
def test_the_verdict_and_errors_appear_in_view(page, user, found, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    faces = [f"Lato {style}" for style in ("Thin", "Light", "Regular", "Bold", "Black")]
    user.stage(found(*faces), found(*faces[::-1], box=(50, 200, 400, 240), row=1))
    page.locator(".match").last.scroll_into_view_if_needed()
    page.set_input_files("#image-file", {"name": "a.png", "mimeType": "", "buffer": b"words"})
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=0.99)
    page.keyboard.press("Escape")
    page.locator("polygon").last.click()
    user.names("Lato Black")
    expect(page.locator("#verdict")).to_be_in_viewport(ratio=0.99)


def test_the_pager_counts_quick_clicks_jumps_and_passes_an_unreadable_page(page, user):
    with PdfPages(file := io.BytesIO()) as pdf:
        for inches in (200, 2, 2, 2, 2, 2):
            pdf.savefig(Figure((inches, 1)))
    page.set_input_files(
        "#image-file", {"name": "a.pdf", "mimeType": "", "buffer": file.getvalue()}
    )
    expect(page.get_by_role("alert")).to_contain_text("Page 1 of a.pdf could not be read: a page")
    with page.expect_request("**/v1/identify?page=4&*"):
        page.get_by_label("Next page").click(click_count=3)
    expect(page.locator("#status")).to_have_text("No text found")
    expect(page.get_by_role("alert")).to_be_hidden()
    with page.expect_request("**/v1/identify?page=6&*"):
        page.click("#page")
        page.keyboard.type("99\n")
    expect(page.locator("#page")).to_have_value("6")
    page.keyboard.type("2\n")
    expect(page.locator("#page")).to_have_value("2")


def test_outlines_show_on_their_own_color_and_back_and_forward_move_among_views(page, user, found):
    user.stage(found("Roboto Bold"), found("Lora Bold", box=(50, 200, 400, 240)), ground="#1f6fd6")
    x, y = user.on_screen(200, 200)
    edge = page.screenshot(clip={"x": x, "y": y - 8, "width": 4, "height": 12})
    darkest, lightest = Image.open(io.BytesIO(edge)).convert("L").getextrema()
    assert lightest - darkest > 50
    user.upload(Image.new("1", (900, 600), 1), name="second.png")
    expect(page.locator("#name")).to_have_text("second.png")
    expect(page.locator("#status")).to_have_text("2 fonts found")
    user.drag(user.on_screen(20, 20), user.on_screen(500, 120))
    expect(page.locator("#status")).to_have_text("2 fonts in your box")
    page.go_back()
    expect(page.locator("#status")).to_have_text("2 fonts found")
    page.go_back()
    expect(page.locator("#name")).to_have_text("page.png")
    page.go_back()
    expect(page.locator("#open")).to_be_visible()
    page.go_forward()
    expect(page.locator("#verdict")).to_be_visible()
