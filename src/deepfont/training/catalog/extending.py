"""Adding to a model's catalog: its fonts' other scripts, and faces known from pictures."""

import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from deepfont.engine.catalog.blocks import STEPS
from deepfont.engine.catalog.describing import on_all_cores
from deepfont.engine.catalog.specimens import Description, describe, draw_specimens
from deepfont.engine.catalog.store import Catalog
from deepfont.engine.model.folder import Model
from deepfont.fonts.faces import Face, FaceFile, Family
from deepfont.fonts.families import known_families
from deepfont.fonts.rendering.scripts import drawn_letters
from deepfont.fonts.rendering.shaping import Typeface
from deepfont.training.catalog.references import read_references
from deepfont.training.catalog.releases import describe_reference, describe_worn

OTHER_WIDTH = re.compile("Condensed|Narrow|Extended|Expanded")
# A sheet's rarer release that is this similar to another family's face is that face, which a PDF
# carried under the sheet's name.
SUBSTITUTE = 0.95


def with_scripts(
    catalog: Catalog, files: Iterable[FaceFile], model: Model, cache: Path | None
) -> Catalog:
    """Give faces their other scripts, each from the first of the `files` that has it.

    A face that the catalog lacks is added, without Latin letters.
    """
    jobs, taken = [], set[tuple[Face, str]]()
    for file in files:
        typeface = Typeface.open(file, cache)
        has = {
            (_key(file.face), a.script) for a in model.other_alphabets if drawn_letters(typeface, a)
        }
        if new := has - taken:
            jobs.append((file, {script for _, script in new}))
            taken |= new

    def describe_scripts(job: tuple[FaceFile, set[str]]) -> Description:
        return describe(draw_specimens(Typeface.open(job[0], cache), job[1]), model)

    faces, descriptions = (
        list(catalog.faces),
        list(map(catalog.description, range(len(catalog.faces)))),
    )
    numbers = {_key(face): number for number, face in reversed([*enumerate(faces)])}
    for (file, _), found in zip(jobs, on_all_cores(describe_scripts, jobs), strict=True):
        if (number := numbers.setdefault(_key(file.face), len(faces))) == len(faces):
            faces.append(file.face)
            descriptions.append(found)
        old = descriptions[number]
        descriptions[number] = old._replace(others={**found.others, **old.others})
    return Catalog.of(model, faces, _families(faces) | catalog.families, descriptions)


def with_references(catalog: Catalog, folder: Path, model: Model) -> Catalog:
    """Add the faces of a folder of reference sheets, with their usual widths first."""
    sheets = sorted(read_references(folder), key=lambda r: bool(OTHER_WIDTH.search(r.face.name)))
    described = list(on_all_cores(lambda sheet: list(describe_reference(sheet, model)), sheets))

    def gathered(entries: list[tuple[Face, Description]]) -> Catalog:
        faces = [face for face, _ in entries]
        return Catalog.of(model, faces, _families(faces), [found for _, found in entries])

    catalog += gathered([(s.face, found[0]) for s, found in zip(sheets, described, strict=True)])
    rarer = [
        (sheet.face, release)
        for sheet, found in zip(sheets, described, strict=True)
        for release in found[1:]
        if not _is_substitute(catalog, sheet.face.family, release)
    ]
    with_bold = {sheet.face.family for sheet in sheets if (sheet.face.weight or 0) >= 600}
    for sheet in sheets:
        name = sheet.face.family
        worn = describe_worn(sheet, catalog.families[name], name in with_bold, model)
        rarer += [(sheet.face, description) for description in worn]
    return catalog + gathered(rarer) if rarer else catalog


def _is_substitute(catalog: Catalog, family: str, release: Description) -> bool:
    design = {family, *catalog.families[family].twins}
    others = np.array([face.family not in design for face in catalog.faces])
    totals = np.einsum("cfd,cd->f", catalog.glyphs, release.glyphs)[others] / STEPS
    return bool(totals.max(initial=0) > SUBSTITUTE * release.glyphs.any(1).sum())


def _key(face: Face) -> Face:
    return face._replace(style=None)


def _families(faces: list[Face]) -> dict[str, Family]:
    return {face.family: known_families().get(face.family, Family()) for face in faces}
