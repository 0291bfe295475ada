"""The routes for font files: uploading, previewing and downloading them."""

from fastapi import HTTPException, Response, UploadFile

from deepfont.fonts.faces import Face
from deepfont.fonts.families import BUILT_IN, known_families
from deepfont.fonts.pdf_names import face_from_pdf_name
from deepfont.get.downloads import download_family
from deepfont.web import schemas
from deepfont.web.library import Library
from deepfont.web.previews import find_preview
from deepfont.web.routing import Fonts, new_router, off_the_loop

router = new_router()


@router.get("/fonts")
async def added_fonts(fonts: Fonts) -> schemas.AddedFonts:
    """List the faces that were uploaded."""
    return schemas.AddedFonts([face.name for face in fonts.added], [], fonts.progress)


@router.post("/fonts")
async def add_fonts(fonts: Fonts, font: list[UploadFile]) -> schemas.AddedFonts:
    """Match against these font files too. They are held in memory until the server stops."""
    skipped = await off_the_loop(
        lambda: fonts.add([(file.filename or "font", file.file.read()) for file in font])
    )
    return schemas.AddedFonts([face.name for face in fonts.added], skipped)


@router.delete("/fonts", status_code=204)
def forget_fonts(fonts: Fonts) -> None:
    """Forget the uploaded fonts."""
    fonts.forget_added()


@router.get("/face")
def face_facts(fonts: Fonts, face: str) -> schemas.FaceFacts:
    """Give the CSS for a face, and say how it can be previewed and installed."""
    return find_preview(fonts, _face(fonts, face)).facts


@router.get("/preview", response_class=Response, responses={204: {"description": "None is here."}})
def preview(fonts: Fonts, face: str, subset: str | None = None) -> Response:
    """Return a font file that previews a face: one of its subsets, by default the first."""
    files = find_preview(fonts, _face(fonts, face)).files
    read = files.get(subset or next(iter(files), ""))
    return Response(read and read(), 200 if read else 204, media_type="application/octet-stream")


@router.post("/downloads", status_code=204)
def download(wanted: schemas.Download) -> None:
    """Fetch a built-in family as `deepfont get` does. No other route uses the network."""
    if wanted.family.removesuffix(BUILT_IN) not in known_families():
        raise HTTPException(404, f"{wanted.family!r} is not one of the built-in families")
    download_family(wanted.family, web_only=True)


def _face(fonts: Library, name: str) -> Face:
    """Find a face of the catalog, or one of a known family that only a PDF names."""
    if found := [face for face in fonts.identifier.faces if face.name == name]:
        return found[-1]
    if (face := face_from_pdf_name(name)) and face.family in known_families():
        return face
    raise HTTPException(404, f"the catalog has no face {name!r}")
