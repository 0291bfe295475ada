"""The routes for font files: uploading, previewing and downloading them."""

from dataclasses import replace

from fastapi import HTTPException, Response, UploadFile

from deepfont.fonts.faces import Face
from deepfont.fonts.families import BUILT_IN, known_families
from deepfont.get.downloads import download_family
from deepfont.results import Alternative
from deepfont.retype.font_files import cut_of
from deepfont.web import schemas
from deepfont.web.library import Library
from deepfont.web.previews import find_preview
from deepfont.web.routing import Fonts, new_router, work_slowly

router = new_router()


@router.get("/fonts")
async def added_fonts(fonts: Fonts) -> schemas.AddedFonts:
    """List the faces that were uploaded."""
    return schemas.AddedFonts([face.name for face in fonts.added], [], fonts.progress)


@router.post("/fonts")
async def add_fonts(fonts: Fonts, font: list[UploadFile]) -> schemas.AddedFonts:
    """Match against these font files too. They are held in memory until the server stops."""
    skipped = await work_slowly(
        lambda: fonts.add([(file.filename or "font", file.file.read()) for file in font])
    )
    return schemas.AddedFonts([face.name for face in fonts.added], skipped)


@router.delete("/fonts", status_code=204)
def remove_fonts(fonts: Fonts, face: str | None = None) -> None:
    """Forget one uploaded face, or else all of them."""
    if face is not None and face not in (added.name for added in fonts.added):
        raise HTTPException(404, f"no face {face!r} was uploaded")
    fonts.remove(face)


@router.get("/face")
def face_facts(fonts: Fonts, face: str) -> schemas.FaceFacts:
    """Give the CSS for a face, and say how it can be previewed and installed."""
    found = fonts.face(face)
    family = fonts.family(found)
    alternatives = [_nearest(fonts, found, name) for name in family.free_alternatives]
    facts = find_preview(fonts, found).facts
    return replace(facts, license=family.license, url=family.url, alternatives=alternatives)


@router.get("/preview", response_class=Response, responses={204: {"description": "None is here."}})
def preview(fonts: Fonts, face: str, subset: str | None = None) -> Response:
    """Return a font file that previews a face: one of its subsets, by default the first."""
    files = find_preview(fonts, fonts.face(face)).files
    read = files.get(subset or next(iter(files), ""))
    return Response(read and read(), 200 if read else 204, media_type="application/octet-stream")


@router.post("/downloads", status_code=204)
def download(fonts: Fonts, wanted: schemas.Download) -> None:
    """Fetch a built-in family as `deepfont get` does."""
    if wanted.family.removesuffix(BUILT_IN) not in known_families():
        raise HTTPException(404, f"{wanted.family!r} is not one of the built-in families")
    download_family(wanted.family, web_only=True)
    fonts.search_again()


def _nearest(fonts: Library, face: Face, family: str) -> Alternative:
    """Return a family's face that is nearest to another in slope, cut and weight."""

    def distance(other: Face) -> tuple[bool, bool, int]:
        apart = abs((other.weight or 400) - (face.weight or 400))
        return other.italic != face.italic, cut_of(other) not in ("", cut_of(face)), apart

    faces = (other for other in fonts.identifier.faces if other.family == family)
    return Alternative(*min(faces, key=distance, default=face._replace(family=family)))
