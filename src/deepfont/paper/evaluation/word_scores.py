"""How well a model does on a set of pictures that are labelled word by word."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from statistics import fmean

from deepfont.fonts.faces import name_key
from deepfont.identifier import FontIdentifier
from deepfont.paper.evaluation.labels import Label, Picture
from deepfont.paper.evaluation.scoring import Marks, mark_picture

BY_KIND = "right", "no_extra_fonts"  # These are also given for each kind, as in `right_huge`.
NO_MISS = "confident_share", "top5", "top1_known", "right"  # These are no fault, or repeat another.


@dataclass(frozen=True, slots=True)
class Score:
    """How many words or pictures a measure applies to, and the share of them that passed."""

    count: int
    share: float


@dataclass(frozen=True, slots=True)
class Miss:
    """A word or picture that failed some measures."""

    path: str
    measures: tuple[str, ...]
    truth: str
    answer: str


@dataclass(frozen=True, slots=True)
class WordScores:
    """A model's record on one set. The measures of the whole set come before those of its kinds."""

    pictures: int
    measures: dict[str, Score]
    misses: list[Miss]


def score_words(
    identifier: FontIdentifier, pictures: Iterable[Picture], warn: Callable[[str], None]
) -> WordScores:
    """Identify each picture as a whole, and compare the result with its labels.

    A picture that gets an error is reported to `warn`, and fails every measure.
    """
    names = {face.family for face in identifier.faces}
    known = names.union(*(identifier.families[name].aliases for name in names))
    overall, by_kind = defaultdict[str, list[bool]](list), defaultdict[str, list[bool]](list)
    misses, count, spellings = [], 0, {name_key(name): name for name in (*sorted(known), *names)}
    for given in pictures:
        count += 1
        picture = given._replace(words=[_respelled(label, spellings) for label in given.words])
        result = next(identifier.identify_many([picture.path]))
        if result.error:
            warn(f"{picture.path}: {result.error}")
        for marks in mark_picture(picture, result, known):
            kind = (marks.label and marks.label.kind) or picture.kind
            for measure, passed in marks.passed.items():
                overall[measure].append(passed)
                if kind and measure in BY_KIND:
                    by_kind[f"{measure}_{kind}"].append(passed)
            if miss := _miss(picture, marks):
                misses.append(miss)
    tallies = *sorted(overall.items()), *sorted(by_kind.items())
    return WordScores(count, {name: Score(len(t), fmean(t)) for name, t in tallies}, misses)


def _respelled(label: Label, spellings: dict[str, str]) -> Label:
    """Name a label's families as the model does, so that "open sans" is Open Sans."""
    families = tuple(spellings.get(name_key(name), name) for name in label.families)
    face = label.face.replace("|".join(label.families), "|".join(families))
    return label._replace(families=families, face=face)


def _miss(picture: Picture, marks: Marks) -> Miss | None:
    failed = [name for name, passed in marks.passed.items() if not passed and name not in NO_MISS]
    faces = ", ".join(dict.fromkeys(label.face for label in picture.words))
    truth = str(marks.label or f"it has {faces or 'no text'}")
    measures = ("found",) if "found" in failed else tuple(failed)
    return Miss(str(picture.path), measures, truth, marks.answer) if failed else None
