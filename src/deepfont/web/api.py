"""The routes that read pictures and look in the catalog."""

import base64
import json
from dataclasses import replace
from importlib.metadata import version
from typing import Annotated

from fastapi import Form, Query, Response, UploadFile

from deepfont.engine.explanation import explain as explain_line
from deepfont.errors import DataError
from deepfont.fonts.faces import name_key
from deepfont.io.documents import open_document
from deepfont.io.frames import parse_box, search_region
from deepfont.io.pages import Page
from deepfont.results import Result, Similar
from deepfont.web import schemas
from deepfont.web.pictures import only_within, png
from deepfont.web.routing import Fonts, new_router, off_the_loop

LARGEST_PAGE, LARGEST_LINE = 25_000_000, 600_000  # The browser gets at most this many pixels.
MOST_MATCHES = 50

PageNumber = Annotated[int, Query(ge=1, description="Of a PDF or TIFF.")]
Top = Annotated[int, Query(ge=1, le=MOST_MATCHES)]
OpenOnly = Annotated[bool, Query(description="Leave out commercial fonts.")]
BOX = "A region, as left,top,right,bottom in pixels."
POLYGON = "A run's outline, as x,y,x,y and so on. What is outside it is left out."

router = new_router()


@router.post("/identify", response_model=Result)
async def identify(
    fonts: Fonts,
    image: UploadFile,
    top: Top = 5,
    page: PageNumber = 1,
    box: Annotated[str | None, Query(description=BOX)] = None,
    open_only: OpenOnly = False,
) -> Response:
    """Name the fonts in an image, or in one page of a document."""
    region = None if box is None else parse_box(box)

    def work() -> str:
        identifier = fonts.identifier_for(open_only=open_only)
        result = identifier.identify(image.file.read(), top=top, page=page, box=region)
        return json.dumps(replace(result, path=image.filename).to_dict())

    return Response(await off_the_loop(work), media_type="application/json")


@router.post("/page", response_class=Response, responses={200: {"content": {"image/png": {}}}})
async def view_page(image: UploadFile, page: PageNumber = 1) -> Response:
    """Return a page upright and whole, in a format that any browser shows."""
    data = await off_the_loop(lambda: png(_page(image, page).whole, LARGEST_PAGE))
    return Response(data, media_type="image/png")


@router.post("/pages")
async def count_pages(image: UploadFile) -> schemas.Pages:
    """Count a file's pages without reading any."""

    def work() -> schemas.Pages:
        with open_document(image.file.read()) as document:
            return schemas.Pages(document.pages)

    return await off_the_loop(work)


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

    def work() -> schemas.Explanation:
        numbers: dict[str, list[int]] = {}
        for number, known in enumerate(matcher.faces):
            numbers.setdefault(known.name, []).append(number)
        if unknown := [name for name in face if name not in numbers]:
            raise DataError(f"the catalog has no face {unknown[0]!r}")
        pixels = _page(image, page).pixels
        pixels = only_within(pixels, polygon) if polygon else pixels
        found = explain_line(
            matcher, pixels, search_region(region, pixels.shape), [numbers[n] for n in face]
        )
        if not found:
            raise DataError("there is no text in the box")
        url = "data:image/png;base64," + base64.b64encode(png(found[0], LARGEST_LINE)).decode()
        return schemas.Explanation(url, [schemas.ExplainedLetter(*letter) for letter in found[1]])

    return await off_the_loop(work)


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


def _page(image: UploadFile, page: int) -> Page:
    with open_document(image.file.read()) as document:
        return document.page(page)
