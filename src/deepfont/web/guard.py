"""What is refused before it reaches the API: strangers, other sites and too much at once."""

import asyncio
import hmac
from ipaddress import ip_address
from pathlib import Path

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

STATIC = Path(__file__).parent / "static"
LARGEST_UPLOAD = 64_000_000  # In bytes.
LONGEST_QUEUE = 64  # This counts the uploads that are arriving, waiting or being worked on.
LONGEST_SILENCE = 30  # In seconds, within an upload.
TOO_LARGE = f"the upload is too large: the limit is {LARGEST_UPLOAD // 10**6} MB"
HEADERS = {
    "content-security-policy": (
        "default-src 'self'; img-src 'self' blob: data:; frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cache-control": "private, no-cache",
}
COOKIE = "deepfont"
SIGNED_IN_FOR = 30 * 24 * 3600  # In seconds.
SIGN_IN_FILES = "/static/sign-in.js", "/static/style.css", "/static/icon.svg"
NO_TOKEN = "this server needs its token; sign in on its page, or send Authorization: Bearer TOKEN"


def refusal(status: int, cause: str, headers: dict[str, str] | None = None) -> JSONResponse:
    """Return the one form of error."""
    return JSONResponse({"error": cause.encode(errors="replace").decode()}, status, headers)


def is_loopback(host: str) -> bool:
    """Tell whether a name or an address can only mean this computer."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Guard:
    """ASGI middleware. It runs on the event loop alone, so its count needs no lock."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token, self._uploads = app, token, 0
        # A browser keeps this in place of the token, and it stops working when the token changes.
        self._cookie = hmac.digest((token or "").encode(), b"session", "sha256").hex()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        request, upload = Request(scope), scope["method"] == "POST"
        if response := _other_site(request) or self._stranger(request) or self._too_much(request):
            return await response(scope, receive, send_with_headers)
        self._uploads += upload
        try:
            await self._app(scope, _limited(receive), send_with_headers)
        finally:
            self._uploads -= upload

    def _stranger(self, request: Request) -> Response | None:
        """Answer one who may not use the server, or who is signing in."""
        path, headers = request.scope["path"], request.headers
        if not self._token:
            name = headers.get("host", "")
            name = name[1:].partition("]")[0] if name.startswith("[") else name.partition(":")[0]
            if is_loopback(name):  # Another site could point its own name at this computer.
                return None
            return refusal(403, "without DEEPFONT_TOKEN, this server answers only as localhost")
        scheme, _, token = headers.get("authorization", "").partition(" ")
        has_token = scheme.lower() == "bearer" and _same(token.strip(), self._token)
        if has_token and path == "/session":
            # A cookie without a path covers the page's folder, wherever a proxy has put that.
            response, secure = Response(None, 204), headers.get("origin", "").startswith("https:")
            response.set_cookie(
                COOKIE, self._cookie, SIGNED_IN_FOR, path=None, secure=secure, httponly=True
            )
            return response
        if has_token or _same(request.cookies.get(COOKIE, ""), self._cookie):
            return None
        challenge = {"www-authenticate": "Bearer"}
        if path == "/":
            return FileResponse(STATIC / "sign-in.html", 401, challenge)
        return None if path in SIGN_IN_FILES else refusal(401, NO_TOKEN, challenge)

    def _too_much(self, request: Request) -> Response | None:
        length = request.headers.get("content-length", "")
        if length.isdecimal() and int(length) > LARGEST_UPLOAD:
            return refusal(413, TOO_LARGE)
        if request.method == "POST" and self._uploads >= LONGEST_QUEUE:
            return refusal(503, "the server is busy; try again", {"retry-after": "1"})
        return None


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(), secret.encode())


def _other_site(request: Request) -> Response | None:
    """Refuse what another site's page sends. A link to our own page may be followed."""
    site, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin")
    if site == "same-origin":  # The browser knows this even if a proxy has changed the Host.
        return None
    linked = site in ("cross-site", "same-site") and request.scope["path"] != "/"
    host = request.headers.get("host", "").lower()
    if linked or origin not in (None, f"http://{host}", f"https://{host}"):
        return refusal(403, "requests from other sites are refused")
    return None


def _limited(receive: Receive) -> Receive:
    """Count an upload's bytes as they arrive, since it need not state its length."""
    size = 0

    async def limited() -> Message:
        nonlocal size
        try:
            async with asyncio.timeout(LONGEST_SILENCE):
                message = await receive()
        except TimeoutError:
            raise HTTPException(408, "the upload stopped before its end") from None
        if (size := size + len(message.get("body", b""))) > LARGEST_UPLOAD:
            raise HTTPException(413, TOO_LARGE)
        return message

    return limited
