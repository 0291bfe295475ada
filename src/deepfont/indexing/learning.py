"""Adding samples to the faces of a catalog that have no font files."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deepfont.engine.catalog.blocks import mean_cosines
from deepfont.engine.catalog.describing import describe_source, on_all_cores
from deepfont.engine.catalog.sources import Source
from deepfont.engine.catalog.specimens import Description, Specimen, describe
from deepfont.engine.catalog.store import MAIN
from deepfont.engine.model.folder import Model
from deepfont.fonts.faces import Face, Family, name_key
from deepfont.indexing.entries import Entry
from deepfont.indexing.samples import FEWEST_SHARED, LIKE_STYLES, Sample, choose_lines

SLACK = 0.5  # Two pictures' cosines may fall short by this much in all, as for a misread letter.


class Line(NamedTuple):
    """A line of a learned face, with the SHA-256 and the name of the file that it is from."""

    digest: str
    file_name: str
    specimen: Specimen


def files_of(source: Source) -> list[tuple[str, str]]:
    """Return the digest and the name of each line's file. Older catalogs have no names."""
    return [label.partition(" ")[::2] for label in source.taught_by]


def respell(samples: list[Sample], faces: Iterable[Face]) -> list[Sample]:
    """Name the samples' faces as `faces` do, so that "acme-sans" adds to "Acme Sans"."""
    known = [*reversed([*faces, *(sample.face for sample in samples)])]
    families = {name_key(face.family): face.family for face in known}
    same = {name_key(face.name): face for face in known}
    named = ((sample, same[name_key(sample.face.name)]) for sample in samples)
    return [
        sample._replace(face=face._replace(family=families[name_key(face.family)]))
        for sample, face in named
    ]


def learn(earlier: dict[Face, Entry], samples: list[Sample], model: Model) -> dict[Face, Entry]:
    """Return the `earlier` faces with the samples added.

    A file's samples, even empty ones, replace whatever was learned from it before, so that its name
    or its transcription can be corrected. A face that is then left with no lines is dropped.
    """
    digests = {sample.digest for sample in samples}
    kinds = {sample.face: sample.kind for sample in samples if sample.specimens}
    lines: dict[Face, list[Line]] = defaultdict(list)
    entries = {}
    for face, entry in earlier.items():
        if face in kinds or any(digest in digests for digest, _ in files_of(entry.source)):
            lines[face] = _lines_from_other_files(entry.source, digests)
            kinds.setdefault(face, entry.source.kind)
        else:
            entries[face] = entry
    for sample in samples:
        name = Path(sample.name).name
        lines[sample.face] += [Line(sample.digest, name, specimen) for specimen in sample.specimens]

    def entry_of(face: Face) -> Entry:
        # Copies of a file count once. Of equally useful lines, the larger ones are kept.
        unique: dict[tuple[object, ...], Line] = {}
        for line in lines[face]:
            unique.setdefault((line.digest, line.specimen.text, *line.specimen.centers), line)
        offered = sorted(unique.values(), key=lambda x: (-len(x.specimen.pixels), x.digest))
        chosen = [offered[n] for n in choose_lines([line.specimen.text for line in offered])]
        source = Source.learned(face, kinds[face], [f"{x.digest} {x.file_name}" for x in chosen])
        source = source.with_specimens([line.specimen for line in chosen])
        return Entry(source, Family(), describe_source(source, model))

    changed = [face for face in lines if lines[face]]
    return entries | dict(zip(changed, on_all_cores(entry_of, changed), strict=True))


def without_strays(
    earlier: dict[Face, Entry], samples: list[Sample], model: Model, skipped: list[str]
) -> list[Sample]:
    """Leave out the pictures that show another font than their face's other samples do.

    A face's PDFs, and what it had from other files, are trusted. Without them, the pictures vote.
    """
    digests, by_face = {sample.digest for sample in samples}, defaultdict(list)
    for sample in samples:
        by_face[sample.face].append(sample)
    kept = [sample for sample in samples if sample.kind != "pictures"]
    for face, own in by_face.items():
        pictures = [sample for sample in own if sample.kind == "pictures"]
        before = _lines_from_other_files(earlier[face].source, digests) if face in earlier else []
        trusted = [line.specimen for line in before]
        trusted += [
            line for sample in own if sample.kind != "pictures" for line in sample.specimens
        ]
        groups = [picture.specimens for picture in pictures] + ([trusted] if trusted else [])
        if len(groups) < 2:
            kept += pictures
            continue
        margins = _margins(list(on_all_cores(lambda lines: describe(lines, model), groups)), model)
        votes = (margins >= 0).sum(1)
        votes[len(pictures) :] = len(groups) + 1
        for number, picture in enumerate(pictures):
            most = votes[~np.isnan(margins[number])].max()
            if not (margins[number, votes == most] < 0).any():
                kept.append(picture)
            elif votes[number] < most:
                skipped.append(f"{picture.name}: its font is not the one that {face.name} has")
                kept.append(picture._replace(specimens=[]))
            else:
                skipped.append(
                    f"{picture.name}: as many pictures of {face.name} show another font; "
                    "move the wrong ones away"
                )
    return kept


def _margins(descriptions: list[Description], model: Model) -> NDArray[np.float64]:
    """Return, for each pair, a number that is negative if they are different fonts.

    Pairs are compared by their shared letters, or else by style, as where one has only capitals.
    The number is NaN for a pair in different scripts.
    """
    sums, shared = np.zeros((2, len(descriptions), len(descriptions)))
    for script, tuning in model.tunings.items():
        found = [d if script == MAIN else d.others.get(script) for d in descriptions]
        if numbers := [number for number, description in enumerate(found) if description]:
            glyphs = np.stack([description.glyphs for description in found if description])
            (means, counts), pairs = mean_cosines(glyphs, glyphs), np.ix_(numbers, numbers)
            sums[pairs] += (means - tuning.thresholds.like_letters) * counts
            shared[pairs] += counts
    styles = np.stack([description.styles for description in descriptions])
    cosines = np.einsum("acd,bed->abce", styles, styles).max((2, 3))
    latin = np.array([description.styles.any() for description in descriptions])
    by_style = np.where(latin[:, None] & latin, cosines - LIKE_STYLES, np.nan)
    margins = np.where(shared >= FEWEST_SHARED, sums + SLACK, by_style)
    np.fill_diagonal(margins, 1)
    return margins


def _lines_from_other_files(source: Source, digests: set[str]) -> list[Line]:
    pairs = zip(files_of(source), source.specimens, strict=True)
    return [Line(digest, name, line) for (digest, name), line in pairs if digest not in digests]
