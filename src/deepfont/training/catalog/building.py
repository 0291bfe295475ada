"""Making a model's catalog from font files, reference sheets and specimens."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from rich.progress import Progress

from deepfont.engine.catalog.describing import build_catalog, on_all_cores
from deepfont.engine.catalog.guessing import with_guesses
from deepfont.engine.catalog.specimens import Description, describe, draw_specimens
from deepfont.engine.catalog.store import Catalog
from deepfont.engine.model.folder import Model
from deepfont.fonts.alphabets import CJK
from deepfont.fonts.faces import Face, FaceFile, FontSet
from deepfont.fonts.rendering.scripts import drawn_letters
from deepfont.fonts.rendering.shaping import Typeface
from deepfont.training.catalog.cuts import describe_cuts, with_needed_cuts
from deepfont.training.catalog.pictured import families_of, with_references, with_specimens


@dataclass(frozen=True, slots=True)
class Sources:
    """What a catalog is made from."""

    fonts: FontSet
    cuts: FontSet | None = None
    """The families' other releases, widths and optical sizes."""
    scripts: Sequence[FaceFile] = ()
    """Further font files, for other scripts than Latin."""
    references: Path | None = None
    specimens: Path | None = None


def make_catalog(
    sources: Sources,
    model: Model,
    cache: Path | None = None,
    *,
    start: Catalog | None = None,
    progress: Progress | None = None,
) -> Catalog:
    """Return a packed catalog of the sources. With a `start`, only what that lacks is added."""
    present = set(start.faces if start else ())
    fonts = replace(sources.fonts, files=[f for f in sources.fonts.files if f.face not in present])
    catalog = start.only(list(range(len(start.faces)))) if start else None
    if fonts.files or not catalog:
        added = index_fonts(fonts, model, cache, progress or Progress(disable=True))
        catalog = catalog + added if catalog else added
    if sources.cuts and sources.cuts.files:
        catalog = with_needed_cuts(catalog, describe_cuts(sources.cuts, model, cache), model)
    if sources.scripts:
        catalog = with_scripts(catalog, sources.scripts, model, cache)
    if sources.references:
        catalog = with_references(catalog, sources.references, model)
    if sources.specimens:
        catalog = with_specimens(catalog, sources.specimens, model)
    # A CJK face has only three descriptors, so their rounding would not average out.
    blocks = with_guesses(catalog).blocks.items()
    return replace(catalog, blocks={s: b if s == CJK.script else b.packed() for s, b in blocks})


def index_fonts(fonts: FontSet, model: Model, cache: Path | None, progress: Progress) -> Catalog:
    """Return a catalog of font files, and show how far that has come."""
    task = progress.add_task("Indexing", total=len(fonts.files))
    catalog = build_catalog(fonts, model, cache, lambda: progress.advance(task))
    progress.remove_task(task)
    return catalog


def with_scripts(
    catalog: Catalog, files: Iterable[FaceFile], model: Model, cache: Path | None
) -> Catalog:
    """Give faces their other scripts, each from the first of the `files` that has it.

    A face that the catalog lacks is added, without Latin letters.
    """
    blocks = catalog.blocks.items()
    taken = {(_key(catalog.faces[n]), script) for script, b in blocks for n in b.faces.tolist()}
    jobs = []
    for file in files:
        typeface = Typeface.open(file, cache)
        has = {a.script for a in model.other_alphabets if drawn_letters(typeface, a)}
        if new := {script for script in has if (_key(file.face), script) not in taken}:
            jobs.append((file, new))
            taken |= {(_key(file.face), script) for script in new}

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
    return Catalog.of(model, faces, families_of(faces) | catalog.families, descriptions)


def _key(face: Face) -> Face:
    return face._replace(style=None)
