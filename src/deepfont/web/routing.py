"""What the routes under /v1 share."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated, TypeVar

from fastapi import APIRouter, Depends, Request

from deepfont.web import schemas
from deepfont.web.library import Library

T = TypeVar("T")
_WORKERS = ThreadPoolExecutor(min(os.cpu_count() or 1, 8), "deepfont")


async def _library(request: Request) -> Library:
    library: Library = request.app.state.library
    return library


Fonts = Annotated[Library, Depends(_library)]


def new_router() -> APIRouter:
    """Make a router whose schema lists the one form of error."""
    refused = {"model": schemas.Error}
    return APIRouter(prefix="/v1", responses={"4XX": refused, 503: refused})


async def off_the_loop(work: Callable[[], T]) -> T:
    """Do slow work on one of a few threads, so that the server still answers meanwhile."""
    return await asyncio.get_running_loop().run_in_executor(_WORKERS, work)
