"""Adding lessons to the faces of a catalog that have no font files."""

from collections import defaultdict
from collections.abc import Iterable

from deepfont.engine.catalog.describing import describe_source, on_all_cores
from deepfont.engine.catalog.sources import Source
from deepfont.engine.catalog.specimens import Specimen
from deepfont.engine.model.folder import Model
from deepfont.fonts.faces import Face, Family, name_key
from deepfont.indexing.entries import Entry
from deepfont.indexing.samples import Lesson, choose_lines


def respell(lessons: list[Lesson], faces: Iterable[Face]) -> list[Lesson]:
    """Name the lessons' faces as `faces` do, so that "acme-sans" adds to "Acme Sans"."""
    known = [*reversed([*faces, *(lesson.face for lesson in lessons)])]
    families = {name_key(face.family): face.family for face in known}
    same = {name_key(face.name): face for face in known}
    named = ((lesson, same[name_key(lesson.face.name)]) for lesson in lessons)
    return [
        lesson._replace(face=face._replace(family=families[name_key(face.family)]))
        for lesson, face in named
    ]


def learn(earlier: dict[Face, Entry], lessons: list[Lesson], model: Model) -> dict[Face, Entry]:
    """Return the `earlier` faces with the lessons added.

    A file's lessons replace whatever it taught before, so that its name or its transcription can be
    corrected. A face that is then left with no lines is dropped.
    """
    digests = {lesson.digest for lesson in lessons}
    kinds = {lesson.face: lesson.kind for lesson in lessons}
    lines: dict[Face, list[tuple[str, Specimen]]] = defaultdict(list)
    entries = {}
    for face, entry in earlier.items():
        if face in kinds or not digests.isdisjoint(entry.source.taught_by):
            pairs = zip(entry.source.taught_by, entry.source.specimens, strict=True)
            lines[face] = [pair for pair in pairs if pair[0] not in digests]
            kinds.setdefault(face, entry.source.kind)
        else:
            entries[face] = entry
    for lesson in lessons:
        lines[lesson.face] += [(lesson.digest, specimen) for specimen in lesson.specimens]

    def entry_of(face: Face) -> Entry:
        # Copies of a file count once. Of equally useful lines, the larger ones are kept.
        unique = {(digest, s.text, *s.centers): (digest, s) for digest, s in lines[face]}
        offered = sorted(unique.values(), key=lambda pair: (-len(pair[1].pixels), pair[0]))
        chosen = [offered[n] for n in choose_lines([specimen.text for _, specimen in offered])]
        specimens = [specimen for _, specimen in chosen]
        source = Source.learned(face, kinds[face], [digest for digest, _ in chosen])
        source = source.with_specimens(specimens)
        return Entry(source, Family(), describe_source(source, model))

    changed = [face for face in lines if lines[face]]
    return entries | dict(zip(changed, on_all_cores(entry_of, changed), strict=True))
