"""What the routes under /v1 share: their parameters, and the threads that do their work."""

import asyncio
import base64
import ctypes
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Annotated, TypeVar

from fastapi import APIRouter, Depends, Query, Request, UploadFile

from deepfont.errors import ImageError
from deepfont.io.frames import parse_box
from deepfont.io.loading import open_image
from deepfont.results import Result
from deepfont.web import schemas
from deepfont.web.library import Library

T = TypeVar("T")
SMALL = 1_000_000  # A small picture has at most this many pixels, and this many bytes.
# Small pictures have threads of their own, so they never wait for large ones. The number of the
# other threads bounds the memory. Even on one core, two dense pages leave room for more work.
_QUICK, _SLOW = ThreadPoolExecutor(4, "deepfont-quick"), ThreadPoolExecutor(4, "deepfont-slow")


async def _library(request: Request) -> Library:
    library: Library = request.app.state.library
    return library


Fonts = Annotated[Library, Depends(_library)]
PageNumber = Annotated[int, Query(ge=1, description="Of a PDF or TIFF.")]
OpenOnly = Annotated[bool, Query(description="Leave out commercial and freeware fonts.")]
BOX = "A region, as left,top,right,bottom in pixels."


@dataclass(frozen=True)
class Reading:
    """The part of a query that says what to read in an upload."""

    page: PageNumber = 1
    box: Annotated[str | None, Query(description=BOX)] = None
    open_only: OpenOnly = False

    def identify(self, fonts: Library, data: bytes, top: int = 5) -> Result:
        """Name the fonts there."""
        region = None if self.box is None else parse_box(self.box)
        identifier = fonts.identifier_for(open_only=self.open_only)
        return identifier.identify(data, top=top, page=self.page, box=region)


def data_url(png: bytes) -> str:
    """Return a PNG in the form in which JSON can carry it to a page."""
    return "data:image/png;base64," + base64.b64encode(png).decode()


def new_router() -> APIRouter:
    """Make a router whose schema lists the one form of error."""
    refused = {"model": schemas.Error}
    return APIRouter(prefix="/v1", responses={"4XX": refused, 503: refused})


async def work_on(image: UploadFile, work: Callable[[bytes], T]) -> T:
    """Give an upload's bytes to `work`, on a thread that suits its size."""
    run = asyncio.get_running_loop().run_in_executor
    if await run(_QUICK, _is_small, image):
        return await run(_QUICK, lambda: work(image.file.read()))
    return await work_slowly(lambda: work(image.file.read()))


async def work_slowly(work: Callable[[], T]) -> T:
    """Do work that may take much time and memory, and then give the memory back."""
    run = asyncio.get_running_loop().run_in_executor
    try:
        return await run(_SLOW, work)
    finally:
        await run(_QUICK, _release_memory)


def _is_small(image: UploadFile) -> bool:
    """Judge by the header. That of a PDF does not tell, so a PDF counts as large."""
    if (image.size or 0) > SMALL:
        return False
    try:
        width, height = open_image(image.file).size
    except ImageError:
        return False
    finally:
        image.file.seek(0)
    return width * height <= SMALL


def _release_memory() -> None:
    """Make glibc hand freed memory back to the system, which it seldom does by itself."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
