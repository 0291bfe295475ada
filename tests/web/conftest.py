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
from contextlib import ExitStack
from dataclasses import replace

import httpx
import pytest
import uvicorn
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from deepfont.results import Font, Line, Match, Result
from deepfont.retype import font_files
from deepfont.web.app import create_app
from deepfont.web.library import Library

expect.set_options(timeout=20_000)
ELSEWHERE = "fonts.test"  # The browser takes this for another computer, and finds it on loopback.


@pytest.fixture(scope="session")
def start():
    """Start a real server on loopback, and return its address."""
    servers = []

    def start(library, token=None):
        listener = socket.create_server(("127.0.0.1", 0))
        app = create_app(library, token)
        server = uvicorn.Server(uvicorn.Config(app, log_level="error", ws="none"))
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        servers.append((server, thread))
        return f"http://127.0.0.1:{listener.getsockname()[1]}"

    yield start
    for server, _ in servers:
        server.should_exit = True
    for _, thread in servers:
        thread.join(5)


@pytest.fixture(scope="session")
def library():
    return Library()


@pytest.fixture(scope="session")
def server(start, library):
    return start(library)


@pytest.fixture
def url(server, library, registry, monkeypatch, tmp_path):
    """The server, with no fonts added or downloaded. Those in `tmp_path`/system are installed."""
    monkeypatch.setattr(font_files, "system_folders", lambda: [tmp_path / "system"])
    library.remove()
    return server


@pytest.fixture
def client(url, connect):
    return connect(url)


@pytest.fixture
def connect():
    """Make a client. It speaks plain HTTP, so it is spared the loading of certificates."""
    with ExitStack() as stack:
        options = {"trust_env": False, "timeout": 30, "verify": False}
        yield lambda address: stack.enter_context(httpx.Client(base_url=address, **options))


@pytest.fixture
def publish(registry, web_font):
    """Publish a package. Each file is named as "latin-400", and has a font's name and letters."""

    def publish(package, files):
        fonts = {
            f"package/files/{package}-{name}-normal.woff2": web_font(*font)
            for name, font in files.items()
        }
        registry.publish(
            package, {"package/LICENSE": b"OFL", "package/unicode.json": b"{}"} | fonts
        )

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
                "--disable-gpu",
                f"--host-resolver-rules=MAP {ELSEWHERE} 127.0.0.1",
            ],
        )


@pytest.fixture(scope="session")
def tab(browser):
    """One tab for all tests, since a new one costs more than most of them do."""
    context = browser.new_context(
        permissions=["clipboard-read", "clipboard-write"], reduced_motion="reduce"
    )
    tab = context.new_page()
    tab.problems, tab.requests = [], []
    tab.on("pageerror", lambda error: tab.problems.append(error))
    tab.on("request", lambda sent: tab.requests.append(sent.url))
    return tab


@pytest.fixture
def page(tab, url):
    """The page, as on a first visit. A script error, or a request elsewhere, fails the test."""
    tab.set_viewport_size({"width": 1000, "height": 640})
    tab.problems.clear()
    tab.requests.clear()
    tab.goto(url)
    yield tab
    # No download may outlast the test's stand-in for the registry.
    tab.evaluate("localStorage.clear(); dispatchEvent(new Event('storage'))")
    tab.unroute_all(behavior="ignoreErrors")
    expect(tab.locator(".preview progress")).to_have_count(0)
    own = "blob:", "data:", url, f"http://{ELSEWHERE}:"
    assert tab.problems + [sent for sent in tab.requests if not sent.startswith(own)] == []


class User:
    """What a person does on the page."""

    def __init__(self, page):
        self.page = page

    def upload(self, *images, name="page.png", kind="PNG", field="#image-file"):
        images[0].save(file := io.BytesIO(), kind, save_all=True, append_images=images[1:])
        self.page.set_input_files(field, {"name": name, "mimeType": "", "buffer": file.getvalue()})

    def names(self, font):
        expect(self.page.locator("#verdict strong")).to_have_text(font)

    def sample(self, text):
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

    def clipboard(self):
        return self.page.evaluate("navigator.clipboard.readText()")

    def stage(self, *fonts, size=(900, 600), ground="white"):
        """Open a blank picture, in which the server is made to find these fonts."""
        self.answer(*fonts, size=size)
        self.upload(Image.new("P", size, ground))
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
