"""What is refused before it reaches the API: other sites, large uploads, and too many at once."""

import asyncio

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LARGEST_UPLOAD = 64_000_000  # bytes
LONGEST_QUEUE = 64  # uploads that are arriving, waiting or being worked on
LONGEST_SILENCE = 30  # seconds within an upload
OWN_HOSTS = "127.0.0.1", "localhost"
TOO_LARGE = f"the upload is too large: the limit is {LARGEST_UPLOAD // 10**6} MB"
HEADERS = {
    "content-security-policy": (
        "default-src 'self'; img-src 'self' blob: data:; frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cache-control": "no-cache",
}


def refusal(status: int, cause: str, headers: dict[str, str] | None = None) -> JSONResponse:
    """Return the one form of error."""
    return JSONResponse({"error": cause.encode(errors="replace").decode()}, status, headers)


class Guard:
    """ASGI middleware. It runs on the event loop alone, so its count needs no lock."""

    def __init__(self, app: ASGIApp) -> None:
        self._app, self._uploads = app, 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        upload = scope["method"] == "POST"
        if response := self._refuse(Headers(scope=scope), scope["path"], upload):
            return await response(scope, receive, send_with_headers)
        self._uploads += upload
        try:
            await self._app(scope, _limited(receive), send_with_headers)
        finally:
            self._uploads -= upload

    def _refuse(self, headers: Headers, path: str, upload: bool) -> JSONResponse | None:
        host = headers.get("host", "").lower()
        if host.partition(":")[0] not in OWN_HOSTS:  # a site that points its name at this computer
            return refusal(403, "this server answers only as 127.0.0.1 or localhost")
        other_site = headers.get("sec-fetch-site") in ("cross-site", "same-site") and path != "/"
        if other_site or headers.get("origin", f"http://{host}") != f"http://{host}":
            return refusal(403, "requests from other sites are refused")
        if (length := headers.get("content-length", "")).isdecimal() and int(
            length
        ) > LARGEST_UPLOAD:
            return refusal(413, TOO_LARGE)
        if upload and self._uploads >= LONGEST_QUEUE:
            return refusal(503, "the server is busy; try again", {"retry-after": "1"})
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
