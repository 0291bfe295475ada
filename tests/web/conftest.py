"""A real server, and the page in headless Chromium.

Keys, the clipboard and drops go through the browser's own input. `fill` and events made by a script
would pass even if the page cancelled every key press.
"""

import io
import json
import os
import shutil
import socket
import threading
from dataclasses import replace

import httpx
import pytest
import uvicorn
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from deepfont.results import Font, Line, Match, Result
from deepfont.web.app import create_app
from deepfont.web.library import Library

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def start():
    """Start a real server on loopback, and return its address."""
    servers = []

    def start(library):
        listener = socket.create_server(("127.0.0.1", 0))
        server = uvicorn.Server(uvicorn.Config(create_app(library), log_level="error", ws="none"))
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        servers.append((server, thread))
        return f"http://127.0.0.1:{listener.getsockname()[1]}"

    yield start
    for server, thread in servers:
        server.should_exit = True
        thread.join(5)


@pytest.fixture(scope="session")
def library():
    return Library()


@pytest.fixture(scope="session")
def server(start, library):
    return start(library)


@pytest.fixture
def url(server, library, registry):
    """The server, with no fonts added or downloaded."""
    library.forget_added()
    return server


@pytest.fixture
def client(url):
    with httpx.Client(base_url=url, trust_env=False, timeout=30) as client:
        yield client


@pytest.fixture
def publish(registry, web_font):
    """Publish a package. Each file is named as "latin-400", and has a font's name and letters."""

    def publish(package, files):
        fonts = {
            f"package/files/{package}-{name}-normal.woff2": web_font(*font)
            for name, font in files.items()
        }
        registry.publish(package, {"package/LICENSE": b"OFL", **fonts})

    return publish


@pytest.fixture(scope="session")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("needs Chromium on the PATH")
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


class User:
    """What a person does on the page."""

    def __init__(self, page):
        self.page = page

    def upload(self, *images, name="page.png", kind="PNG", field="#image-file"):
        images[0].save(file := io.BytesIO(), kind, save_all=True, append_images=images[1:])
        self.page.set_input_files(field, {"name": name, "mimeType": "", "buffer": file.getvalue()})

    def names(self, font):
        expect(self.page.locator("#verdict strong")).to_have_text(font)

    def retype(self, text):
        self.page.click("#sample")
        self.page.keyboard.press("ControlOrMeta+A")
        self.page.keyboard.press("Delete")
        self.page.keyboard.type(text)

    def tab_to(self, selector, key="Tab"):
        target = self.page.locator(selector)
        for _ in range(20):
            self.page.keyboard.press(key)
            if target.evaluate("target => target === document.activeElement"):
                return
        pytest.fail(f"{key} does not reach {selector}")

    def copy(self, image, text=None):
        """Put an image on the browser's clipboard, alone or with some text."""
        image.save(file := io.BytesIO(), "PNG")
        self.page.evaluate(
            """([bytes, text]) => navigator.clipboard.write([new ClipboardItem({
                "image/png": new Blob([new Uint8Array(bytes)], {type: "image/png"}),
                ...(text && {"text/plain": text}),
            })])""",
            [list(file.getvalue()), text],
        )

    def drop(self, selector, **data):
        """Drag files or items in from another program."""
        box = self.page.locator(selector).bounding_box()
        place = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        data = {"items": [], "dragOperationsMask": 1, **data}
        session = self.page.context.new_cdp_session(self.page)
        for step in ("dragEnter", "dragOver", "drop"):
            session.send("Input.dispatchDragEvent", {"type": step, "data": data, **place})

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=3)
        self.page.mouse.up()

    def on_screen(self, x, y, width=900):
        """Return where the screen shows a point of a picture that is `width` pixels wide."""
        shown = self.page.locator("#picture").bounding_box()
        return shown["x"] + x * shown["width"] / width, shown["y"] + y * shown["width"] / width

    def stage(self, *fonts, size=(900, 600)):
        """Open a blank picture, in which the server is made to find these fonts."""
        self.answer(*fonts, size=size)
        self.upload(Image.new("1", size, 1))
        expect(self.page.locator("#verdict")).to_be_visible()

    def answer(self, *fonts, size=(900, 600)):
        record = json.dumps(Result("page.png", 1, *size, fonts=fonts).to_dict())
        self.page.route("**/v1/identify?*", lambda route: route.fulfill(body=record))


@pytest.fixture
def user(page):
    return User(page)


@pytest.fixture(scope="session")
def found(library):
    """Make a result's font from the names of faces. Other arguments are its line's."""

    def match(name):
        face = next(face for face in library.identifier.faces if face.name == name)
        facts = library.identifier.families[face.family]
        return Match(*face, 0.9, (), (), facts.license, facts.url, facts.free_alternatives)

    def found(*faces, **changes):
        line = Line((50, 50, 400, 90), 0.0, 40.0, "#000000", "latin", text="Quiet harbor")
        return Font("confident", tuple(map(match, faces)), (replace(line, **changes),))

    return found
