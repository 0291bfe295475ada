"""Who may use a server. Every server here listens on loopback."""

import os
import subprocess
import sys

import httpx
import pytest
from playwright.sync_api import expect

TOKEN = "correct horse"
BEARER = {"authorization": f"Bearer {TOKEN}"}


@pytest.fixture(scope="module")
def shared(start, library):
    return start(library, TOKEN)


def test_the_command_serves_this_computer_and_uses_a_token_if_one_is_set(run, connect):
    command = sys.executable, "-m", "deepfont", "serve", "--port", "0"
    environment = os.environ | {"DEEPFONT_TOKEN": f"{TOKEN}\n"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            address = httpx.URL(process.stdout.readline().split()[-1])
            assert address.host == "127.0.0.1"
            assert connect(address).get("/").status_code == 401
            assert "<title>deepfont" in connect(address).get("/", headers=BEARER).text
            assert "is taken" in run("serve", "--port", address.port).stderr
        finally:
            process.terminate()


@pytest.mark.parametrize("token", ["", "  ", "Жук"])
@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "fonts.test"])
def test_the_command_needs_a_token_to_listen_beyond_this_computer(run, monkeypatch, host, token):
    monkeypatch.setenv("DEEPFONT_TOKEN", token)
    monkeypatch.setattr("socket.create_server", lambda *_, **__: pytest.fail("it listens"))
    result = run("serve", "--host", host)
    assert (result.exit_code, "DEEPFONT_TOKEN" in result.stderr) == (1, True)


@pytest.mark.parametrize("host", ["localhost:80", "127.0.0.2", "[::1]:8765"])
def test_without_a_token_any_loopback_name_is_answered(client, host):
    assert client.get("/v1/health", headers={"host": host}).status_code == 200


def test_every_route_needs_the_token(shared, connect):
    client = connect(shared)
    paths = client.get("/openapi.json", headers=BEARER).json()["paths"]
    routes = [(method, path) for path, methods in paths.items() for method in methods]
    others = "/", "/openapi.json", "/static/main.js", "/static/style.css/../main.js", "/session"
    for method, path in routes + [("get", path) for path in others]:
        assert client.request(method, path).status_code == 401
    for wrong in (
        {"authorization": "Bearer"},
        {"authorization": b"Bearer \xff"},
        {"authorization": f"Bearer {TOKEN[:-1]}"},
        {"cookie": f"deepfont={TOKEN}"},
    ):
        answer = client.get("/v1/health", headers=wrong)
        assert (answer.status_code, answer.headers["www-authenticate"]) == (401, "Bearer")


def test_behind_a_proxy_the_cookie_is_secure_and_other_sites_are_still_refused(shared, connect):
    client, proxied = connect(shared), {"host": "fonts.test", "origin": "https://fonts.test"}
    cookie = client.post("/session", headers=BEARER | proxied).headers["set-cookie"]
    assert ("Secure" in cookie, "HttpOnly" in cookie, TOKEN in cookie) == (True, True, False)
    proxied["cookie"] = cookie.partition(";")[0]
    for changes, status in (
        ({}, 204),
        ({"host": "127.0.0.1", "sec-fetch-site": "same-origin"}, 204),
        ({"origin": "https://other.test"}, 403),
    ):
        assert client.delete("/v1/fonts", headers=proxied | changes).status_code == status


def test_a_colleague_signs_in_and_uses_the_page_over_plain_http(page, user, shared, url, draw):
    page.goto(shared.replace("127.0.0.1", "fonts.test"))
    page.get_by_label("Token").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("That is not the token.")
    page.keyboard.type(f"{TOKEN}\n")
    expect(page.locator("#privacy")).to_contain_text("It goes only to fonts.test")
    assert not page.evaluate("isSecureContext")
    user.upload(draw("Roboto-Bold"))
    user.names("Roboto Bold")
    page.get_by_text("Copy CSS").first.click()
    expect(page.get_by_text("Copied.")).to_be_visible()
    assert not any(TOKEN.split()[0] in address for address in page.requests)
    page.goto(url)
    assert user.clipboard().startswith('font-family: "Roboto";')
