"""Adding the faces that are known only from pictures: reference sheets and published specimens."""

import re
import tempfile
from pathlib import Path

import numpy as np

from deepfont.engine.catalog.blocks import mean_cosines
from deepfont.engine.catalog.describing import on_all_cores
from deepfont.engine.catalog.specimens import Description
from deepfont.engine.catalog.store import MAIN, Catalog
from deepfont.engine.model.folder import Model
from deepfont.fonts.faces import Face, Family
from deepfont.fonts.families import known_families
from deepfont.training.catalog.references import read_references
from deepfont.training.catalog.releases import FEWEST_LETTERS, describe_reference, describe_worn

OTHER_WIDTH = re.compile("Condensed|Narrow|Extended|Expanded")
# A sheet's rarer release that is this similar to another family's face is that face, which a PDF
# carried under the sheet's name.
SUBSTITUTE = 0.95
SAME_DRAWING = 0.88  # A specimen that is this similar to a sheet may complete its alphabet.
USED_TWICE = Family(sources=2).renown  # A family that is known less is taken to have only Latin.
Entry = tuple[Face, Description]


def with_references(catalog: Catalog, folder: Path, model: Model) -> Catalog:
    """Add the faces of a folder of reference sheets, with their usual widths first.

    A face that the catalog already knows from pictures is passed over.
    """
    present = {catalog.faces[n] for n in np.flatnonzero(catalog.blocks[MAIN].pictured)}
    sheets = list(read_references(folder))
    with_bold = {sheet.face.family for sheet in sheets if (sheet.face.weight or 0) >= 600}
    sheets = [sheet for sheet in sheets if sheet.face not in present]
    sheets.sort(key=lambda sheet: bool(OTHER_WIDTH.search(sheet.face.name)))
    families = families_of([sheet.face for sheet in sheets])
    borrowers = {name for name, family in families.items() if family.renown >= USED_TWICE}
    described = list(
        on_all_cores(
            lambda s: list(describe_reference(s, model, borrow=s.face.family in borrowers)), sheets
        )
    )
    pairs = list(zip(sheets, described, strict=True))
    catalog = _with(catalog, [(sheet.face, found[0]) for sheet, found in pairs], model)
    rarer = [
        (sheet.face, release)
        for sheet, found in pairs
        for release in found[1:]
        if not _is_substitute(catalog, sheet.face.family, release)
    ]
    for sheet in sheets:
        name = sheet.face.family
        worn = describe_worn(sheet, families[name], name in with_bold, model)
        rarer += [(sheet.face, description) for description in worn]
    return _with(catalog, rarer, model)


def with_specimens(catalog: Catalog, folder: Path, model: Model) -> Catalog:
    """Learn from a folder of specimens, laid out as for `deepfont index --pictures`.

    A specimen completes the alphabet of the same drawing of its face. Otherwise it is added, if it
    is its family's only face or has enough letters to be told from others.
    """
    descriptions, added = list(map(catalog.description, range(len(catalog.faces)))), []
    for face, specimen in read_specimens(folder, model):
        is_known = False
        for number in (n for n, other in enumerate(catalog.faces) if other == face):
            old = descriptions[number]
            seen = old.seen_glyphs
            if mean_cosines(seen[None], specimen.glyphs[None])[0].item() >= SAME_DRAWING:
                is_known, new = True, np.asarray(specimen.glyphs.any(1) & ~seen.any(1))
                glyphs = np.where(new[:, None], specimen.glyphs, seen)
                descriptions[number] = old._replace(glyphs=glyphs, guessed=None)
        is_enough = specimen.glyphs.any(1).sum() >= FEWEST_LETTERS
        if not is_known and (is_enough or face.family not in catalog.families):
            added.append((face, specimen))
    return _with(Catalog.of(model, catalog.faces, catalog.families, descriptions), added, model)


def read_specimens(folder: Path, model: Model) -> list[Entry]:
    """Describe the faces in a folder of specimens."""
    from deepfont.indexing.updating import index

    with tempfile.TemporaryDirectory() as scratch:
        index(output=(path := Path(scratch, "specimens")), pictures=folder, model=model.folder)
        learned = Catalog.load(path)
    return [(face, learned.description(number)) for number, face in enumerate(learned.faces)]


def families_of(faces: list[Face]) -> dict[str, Family]:
    """Return the table's facts for some faces' families."""
    return {face.family: known_families().get(face.family, Family()) for face in faces}


def _with(catalog: Catalog, entries: list[Entry], model: Model) -> Catalog:
    if not entries:
        return catalog
    faces, descriptions = map(list, zip(*entries, strict=True))
    return catalog + Catalog.of(model, faces, families_of(faces) | catalog.families, descriptions)


def _is_substitute(catalog: Catalog, family: str, release: Description) -> bool:
    design = {family, *catalog.families[family].twins}
    numbers, cosines = catalog.blocks[MAIN].nearest(release)
    return any(catalog.faces[n].family not in design for n in numbers[cosines > SUBSTITUTE])
