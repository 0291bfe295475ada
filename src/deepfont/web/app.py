"""The application: the API, its errors and the page's files."""

import mimetypes
import socket
from importlib.metadata import version

import cv2
import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from deepfont.errors import DeepFontError, DownloadError
from deepfont.get.registry import NotInRegistryError
from deepfont.web import api, font_api, job_api
from deepfont.web.guard import STATIC, Guard, refusal
from deepfont.web.library import Library, NoSuchFaceError

# Any other error of ours gets status 422.
STATUSES: dict[type, int] = {NotInRegistryError: 404, NoSuchFaceError: 404, DownloadError: 424}


def create_app(library: Library, token: str | None = None) -> FastAPI:
    """Make the application. With a token it serves all who have it, and else this computer."""
    # FastAPI's own pages of documentation would load from a CDN.
    app = FastAPI(title="deepfont", version=version("deepfont"), docs_url=None, redoc_url=None)
    app.state.library = library
    for routes in (api, job_api, font_api):
        app.include_router(routes.router)
    app.add_middleware(Guard, token=token)
    for kind in (DeepFontError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _refuse)
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise.
    app.mount("/static", StaticFiles(directory=STATIC))
    app.get("/", include_in_schema=False)(lambda: FileResponse(STATIC / "index.html"))
    return app


def run_server(library: Library, listener: socket.socket, token: str | None) -> None:
    """Serve on a listening socket until interrupted."""
    cv2.setNumThreads(0)
    app = create_app(library, token)
    config = uvicorn.Config(app, log_level="error", proxy_headers=False, ws="none")
    uvicorn.Server(config).run([listener])


async def _refuse(_request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refusal(error.status_code, error.detail, dict(error.headers or {}))
    if isinstance(error, RequestValidationError):
        return refusal(422, "; ".join(f"{e['loc'][-1]}: {e['msg']}" for e in error.errors()))
    return refusal(STATUSES.get(type(error), 422), str(error))
