import socket
import threading

import pytest
import uvicorn

from deepfont.web.app import create_app
from deepfont.web.library import Library


@pytest.fixture(scope="module")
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


@pytest.fixture(scope="module")
def library():
    return Library()


@pytest.fixture(scope="module")
def server(start, library):
    return start(library)


@pytest.fixture
def url(server, library, registry):
    """The server, with no fonts added or downloaded."""
    library.forget_added()
    return server
