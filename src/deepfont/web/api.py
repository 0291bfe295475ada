"""The routes under /v1."""

import asyncio
import base64
import io
import json
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib.metadata import version
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Depends, Form, HTTPException, Query, Request, Response, UploadFile
from PIL import Image

from deepfont.errors import DataError
from deepfont.fonts.downloads import download_family
from deepfont.fonts.faces import name_key
from deepfont.fonts.families import BUILT_IN, known_families
from deepfont.imaging.frames import parse_box, search_region
from deepfont.imaging.pixels import Pixels, resize
from deepfont.io.documents import open_document
from deepfont.io.pages import Page
from deepfont.pipeline.explanation import explain as explain_line
from deepfont.results import Result, Similar
from deepfont.web import schemas
from deepfont.web.library import Library

T = TypeVar("T")
LARGEST_VIEW = 6_000_000  # pixels of a page, as the browser gets it
MOST_MATCHES = 50
_WORKERS = ThreadPoolExecutor(min(os.cpu_count() or 1, 8), "deepfont")


async def _library(request: Request) -> Library:
    library: Library = request.app.state.library
    return library


Fonts = Annotated[Library, Depends(_library)]
PageNumber = Annotated[int, Query(ge=1, description="Of a PDF or TIFF.")]
Top = Annotated[int, Query(ge=1, le=MOST_MATCHES)]
BOX = "A region, as left,top,right,bottom in pixels."
REFUSED: dict[int | str, dict[str, Any]] = {"4XX": {"model": schemas.Error}}

router = APIRouter(prefix="/v1", responses=REFUSED | {503: {"model": schemas.Error}})


async def _off_the_loop(work: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(_WORKERS, work)


@router.post("/identify", response_model=Result)
async def identify(
    fonts: Fonts,
    image: UploadFile,
    top: Top = 5,
    page: PageNumber = 1,
    box: Annotated[str | None, Query(description=BOX)] = None,
) -> Response:
    """Name the fonts in an image, or in one page of a document."""
    region = None if box is None else parse_box(box)

    def work() -> str:
        result = fonts.identifier.identify(image.file.read(), top=top, page=page, box=region)
        return json.dumps(replace(result, path=image.filename).to_dict())

    return Response(await _off_the_loop(work), media_type="application/json")


@router.post("/page", response_class=Response, responses={200: {"content": {"image/png": {}}}})
async def view_page(image: UploadFile, page: PageNumber = 1) -> Response:
    """Return a page upright and whole, in a format that any browser shows."""
    png = await _off_the_loop(lambda: _png(_page(image, page).whole, LARGEST_VIEW))
    return Response(png, media_type="image/png")


@router.post("/explain")
async def explain(
    fonts: Fonts,
    image: UploadFile,
    face: Annotated[list[str], Form(max_length=MOST_MATCHES, description="A family and style.")],
    box: Annotated[str, Query(description=BOX)],
    page: PageNumber = 1,
) -> schemas.Explanation:
    """Compare each letter of the line in a box with some faces' own."""
    region, matcher = parse_box(box), fonts.identifier.matcher

    def work() -> schemas.Explanation:
        numbers: dict[str, list[int]] = {}
        for number, known in enumerate(matcher.faces):
            numbers.setdefault(known.name, []).append(number)
        if unknown := [name for name in face if name not in numbers]:
            raise DataError(f"the catalog has no face {unknown[0]!r}")
        pixels = _page(image, page).pixels
        found = explain_line(
            matcher, pixels, search_region(region, pixels.shape), [numbers[n] for n in face]
        )
        if not found:
            raise DataError("there is no text in the box")
        url = (
            "data:image/png;base64," + base64.b64encode(_png(found[0], LARGEST_VIEW // 10)).decode()
        )
        return schemas.Explanation(url, [schemas.ExplainedLetter(*letter) for letter in found[1]])

    return await _off_the_loop(work)


@router.get("/similar")
def similar(
    fonts: Fonts, font: Annotated[str, Query(max_length=200)], top: Top = 5
) -> list[Similar]:
    """List the designs nearest to a family or a face, by its name."""
    return fonts.identifier.similar_to_name(font, top=top)


@router.get("/catalog")
def catalog(fonts: Fonts, search: str = "") -> list[schemas.CatalogFamily]:
    """List the families that can be named, or those whose name holds `search`."""
    identifier, styles = fonts.identifier, dict[str, dict[str | None, None]]()
    for face in identifier.faces:
        styles.setdefault(face.family, {})[face.style] = None
    return [
        schemas.CatalogFamily(
            name,
            list(styles[name]),
            *identifier.families[name][:2],
            name in identifier.own_families,
        )
        for name in sorted(styles, key=name_key)
        if name_key(search) in name_key(name)
    ]


@router.get("/health")
async def health(fonts: Fonts) -> schemas.Health:
    """Say that the server is up."""
    return schemas.Health("ok", version("deepfont"), len(fonts.identifier.faces))


@router.get("/fonts")
async def added_fonts(fonts: Fonts) -> schemas.AddedFonts:
    """List the faces that were uploaded."""
    return schemas.AddedFonts([face.name for face in fonts.added], [])


@router.post("/fonts")
async def add_fonts(fonts: Fonts, font: list[UploadFile]) -> schemas.AddedFonts:
    """Match against these font files too. They are held in memory until the server stops."""
    skipped = await _off_the_loop(
        lambda: fonts.add([(file.filename or "font", file.file.read()) for file in font])
    )
    return schemas.AddedFonts([face.name for face in fonts.added], skipped)


@router.delete("/fonts", status_code=204)
def forget_fonts(fonts: Fonts) -> None:
    """Forget the uploaded fonts."""
    fonts.forget_added()


@router.get("/preview", response_class=Response, responses={204: {"description": "None is here."}})
def preview(fonts: Fonts, face: str) -> Response:
    """Return a face's font file, if it was indexed, uploaded or downloaded."""
    if not (found := [known for known in fonts.identifier.faces if known.name == face]):
        raise HTTPException(404, f"the catalog has no face {face!r}")
    data = fonts.font_file(found[-1])
    return Response(data, 200 if data else 204, media_type="application/octet-stream")


@router.post("/downloads", status_code=204)
def download(wanted: schemas.Download) -> None:
    """Fetch a built-in family as `deepfont get` does. No other route uses the network."""
    if wanted.family.removesuffix(BUILT_IN) not in known_families():
        raise HTTPException(404, f"{wanted.family!r} is not one of the built-in families")
    download_family(wanted.family, web_only=True)


def _page(image: UploadFile, page: int) -> Page:
    with open_document(image.file.read()) as document:
        return document.page(page)


def _png(pixels: Pixels, most: int) -> bytes:
    if (scale := (most / (len(pixels) * pixels.shape[1])) ** 0.5) < 1:
        pixels = resize(pixels, max(1, round(len(pixels) * scale)))
    Image.fromarray(pixels).save(file := io.BytesIO(), "PNG", compress_level=1)
    return file.getvalue()
