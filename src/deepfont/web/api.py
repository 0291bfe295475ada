"""The routes that read pictures and look in the catalog."""

import io
import json
from dataclasses import replace
from importlib.metadata import version
from typing import Annotated

import cv2
import numpy as np
from fastapi import Depends, Form, Query, Response, UploadFile
from PIL import Image

from deepfont.engine.explanation import explain as explain_line
from deepfont.errors import BoxError, DataError
from deepfont.fonts.faces import name_key
from deepfont.io.documents import open_document
from deepfont.io.frames import parse_box, search_region
from deepfont.io.pages import Page
from deepfont.io.pixels import Pixels, resize
from deepfont.results import Result, Similar
from deepfont.web import schemas
from deepfont.web.routing import (
    BOX,
    Fonts,
    OpenOnly,
    PageNumber,
    Reading,
    data_url,
    new_router,
    work_on,
)

LARGEST_PAGE, LARGEST_LINE = 25_000_000, 600_000  # The browser gets at most this many pixels.
MOST_MATCHES = 50
FARTHEST = 1_000_000  # No picture has a pixel this far from its corner.

Top = Annotated[int, Query(ge=1, le=MOST_MATCHES)]
POLYGON = "A run's outline, as x,y,x,y and so on. What is outside it is left out."

router = new_router()


@router.post("/identify", response_model=Result)
async def identify(
    fonts: Fonts, image: UploadFile, reading: Annotated[Reading, Depends()], top: Top = 5
) -> Response:
    """Name the fonts in an image, or in one page of a document."""

    def work(data: bytes) -> str:
        result = reading.identify(fonts, data, top)
        return json.dumps(replace(result, path=image.filename).to_dict())

    return Response(await work_on(image, work), media_type="application/json")


@router.post("/page", response_class=Response, responses={200: {"content": {"image/png": {}}}})
async def view_page(image: UploadFile, page: PageNumber = 1) -> Response:
    """Return a page upright and whole, in a format that any browser shows."""
    shown = await work_on(image, lambda data: _png(_page(data, page).whole, LARGEST_PAGE))
    return Response(shown, media_type="image/png")


@router.post("/pages")
async def count_pages(image: UploadFile) -> schemas.Pages:
    """Count a file's pages without reading any."""

    def work(data: bytes) -> schemas.Pages:
        with open_document(data) as document:
            return schemas.Pages(document.pages)

    return await work_on(image, work)


@router.post("/explain")
async def explain(
    fonts: Fonts,
    image: UploadFile,
    face: Annotated[list[str], Form(max_length=MOST_MATCHES, description="A family and style.")],
    box: Annotated[str, Query(description=BOX)],
    page: PageNumber = 1,
    polygon: Annotated[str | None, Query(description=POLYGON)] = None,
) -> schemas.Explanation:
    """Compare each letter of the line in a box with some faces' own."""
    region, matcher = parse_box(box), fonts.identifier.matcher

    def work(data: bytes) -> schemas.Explanation:
        numbers: dict[str, list[int]] = {}
        for number, known in enumerate(matcher.faces):
            numbers.setdefault(known.name, []).append(number)
        if unknown := [name for name in face if name not in numbers]:
            raise DataError(f"the catalog has no face {unknown[0]!r}")
        pixels = _page(data, page).pixels
        pixels = _only_within(pixels, polygon) if polygon else pixels
        found = explain_line(
            matcher, pixels, search_region(region, pixels.shape), [numbers[n] for n in face]
        )
        if not found:
            raise DataError("there is no text in the box")
        url = data_url(_png(found[0], LARGEST_LINE))
        return schemas.Explanation(url, [schemas.ExplainedLetter(*letter) for letter in found[1]])

    return await work_on(image, work)


@router.get("/similar")
def similar(
    fonts: Fonts,
    font: Annotated[str, Query(max_length=200)],
    top: Top = 5,
    open_only: OpenOnly = False,
) -> list[Similar]:
    """List the designs nearest to a family or a face, by its name."""
    return fonts.identifier_for(open_only=open_only).similar_to_name(font, top=top)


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


def _page(data: bytes, page: int) -> Page:
    with open_document(data) as document:
        return document.page(page)


def _png(pixels: Pixels, most: int) -> bytes:
    """Encode a picture, made smaller if it has more than `most` pixels."""
    if (scale := (most / (len(pixels) * pixels.shape[1])) ** 0.5) < 1:
        pixels = resize(pixels, max(1, round(len(pixels) * scale)))
    Image.fromarray(pixels).save(file := io.BytesIO(), "PNG", compress_level=1)
    return file.getvalue()


def _only_within(pixels: Pixels, polygon: str) -> Pixels:
    """Paint over all that is outside a polygon, "x,y,x,y,...", in the usual color of its edge."""
    try:
        numbers = [min(max(int(number), -FARTHEST), FARTHEST) for number in polygon.split(",")]
        points = np.array(numbers, np.int32).reshape(-1, 2)
    except ValueError as error:
        raise BoxError("a polygon is x,y,x,y and so on, in whole pixels") from error
    inside = cv2.fillPoly(np.zeros(pixels.shape[:2], np.uint8), [points], (1,))
    grown = cv2.dilate(inside, np.ones((5, 5), np.uint8))
    if not (edge := pixels[grown > inside]).size:
        return pixels
    painted = np.full_like(pixels, np.median(edge, axis=0))
    painted[grown > 0] = pixels[grown > 0]
    return painted
