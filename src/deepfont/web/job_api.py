"""The routes that do what `annotate`, `check` and `retype` do, and the page's overlay."""

from functools import partial
from typing import Annotated, Literal

from fastapi import Depends, Form, Query, Response, UploadFile
from pydantic import TypeAdapter, ValidationError

from deepfont.annotate.annotator import annotate as annotate_ocr
from deepfont.check.audit import check as check_files
from deepfont.errors import DataError
from deepfont.retype.retyping import Picture, Retyping
from deepfont.web import schemas
from deepfont.web.overlay import fit_choices, overlay_of
from deepfont.web.routing import Fonts, Reading, new_router, work_on, work_slowly

MEDIA_TYPES = {
    "json": "application/json",
    "jsonl": "application/jsonl",
    "csv": "text/csv",
    "html": "text/html",
    "svg": "image/svg+xml",
    "png": "image/png",
}
Pages = Annotated[list[int] | None, Query(alias="page", description="By default, all of them.")]
Words = Annotated[list[str] | None, Form()]
CHOICES = 'JSON, such as [{"box": [10, 20, 300, 80], "face": "Lora Bold", "text": "New words"}].'

router = new_router()


@router.post("/annotate", response_class=Response)
async def annotate(
    fonts: Fonts, image: UploadFile, ocr: UploadFile, pages: Pages = None
) -> Response:
    """Return hOCR, ALTO or Tesseract's TSV with a font on each word."""

    def work() -> bytes:
        files, identifier = (ocr.file.read(), image.file.read()), fonts.identifier
        return annotate_ocr(*files, identifier=identifier, pages=pages)

    return _file(await work_slowly(work), "application/octet-stream")


@router.post("/check", response_class=Response)
async def check(
    fonts: Fonts,
    image: list[UploadFile],
    family: Words = None,
    allow: list[UploadFile] | None = None,
    strict: bool = False,
    pages: Pages = None,
    kind: Annotated[Literal["json", "jsonl", "csv", "html"], Query(alias="format")] = "json",
) -> Response:
    """Check files against some families, or the server's catalog. Deepfont-Outcome is the worst."""

    def work() -> Response:
        files: dict[str, bytes] = {}
        for number, file in enumerate(image, 1):
            name = file.filename or "image"
            while name in files:
                name += f" ({number})"
            files[name] = file.file.read()
        report = check_files(
            files,
            family or (),
            allow=[logo.file.read() for logo in allow or ()],
            strict=strict,
            pages=pages,
            identifier=fonts.auditor,
            pictures=kind == "html",
        )
        text = report.render(kind).encode(errors="replace")
        return _file(text, MEDIA_TYPES[kind], {"deepfont-outcome": report.outcome})

    return await work_slowly(work)


@router.post("/retype", response_class=Response)
async def retype(
    fonts: Fonts,
    image: UploadFile,
    reading: Annotated[Reading, Depends()],
    old: Words = None,
    new: Words = None,
    ocr: UploadFile | None = None,
    runs: Annotated[str, Form(description=CHOICES)] = "[]",
    download: Annotated[bool, Query(description="Fetch the open fonts that are missing.")] = False,
    kind: Annotated[Literal["svg", "png"], Query(alias="format")] = "svg",
) -> Response:
    """Set the text again, with each `old` changed to its `new`. Deepfont-Live counts the runs."""
    if len(old or ()) != len(new or ()):
        raise DataError("give one new for each old")

    def work() -> Response:
        data, files = image.file.read(), fonts.font_files(download=download)
        picture, result = Picture.open(data, reading.page), reading.identify(fonts, data)
        fit = partial(Retyping.fit, picture, files=files, ocr=ocr.file.read() if ocr else None)
        retyping = fit_choices(result, fonts, _choices(runs), fit)
        retyping = retyping.replaced(zip(old or (), new or (), strict=True))
        live = f"{sum(bool(run.live) for run in retyping.runs)}/{len(retyping.runs)}"
        content = retyping.svg() if kind == "svg" else retyping.png()
        return _file(content, MEDIA_TYPES[kind], {"deepfont-live": live})

    return await work_slowly(work)


@router.post("/overlay")
async def overlay(
    fonts: Fonts,
    image: UploadFile,
    reading: Annotated[Reading, Depends()],
    runs: Annotated[str, Form(description=CHOICES)],
) -> schemas.Overlay:
    """Draw some runs again as a layer to lay over the page, and describe the fit of the last."""
    if not (choices := _choices(runs)):
        raise DataError("runs: give at least one")

    def work(data: bytes) -> schemas.Overlay:
        picture = Picture.open(data, reading.page)
        return overlay_of(picture, reading.identify(fonts, data), fonts, choices)

    return await work_on(image, work)


def _choices(text: str) -> list[schemas.Choice]:
    try:
        return TypeAdapter(list[schemas.Choice]).validate_json(text)
    except ValidationError as error:
        raise DataError(f"runs: {error.errors()[0]['msg']}; it is {CHOICES}") from error


def _file(content: bytes, media_type: str, headers: dict[str, str] | None = None) -> Response:
    """Answer with a file to save. A browser must not open users' content as a page of ours."""
    return Response(
        content, 200, {"content-disposition": "attachment"} | (headers or {}), media_type
    )
