"""How well either engine names the fonts of a labelled data set."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

import numpy as np

from deepfont.engine.matching.choices import Names
from deepfont.errors import DataError, ImageError
from deepfont.fonts.faces import Face
from deepfont.identifier import FontIdentifier
from deepfont.paper.evaluation.datasets import Dataset
from deepfont.paper.evaluation.scoring import Accuracy, Outcome
from deepfont.paper.synth.recipe import Step
from deepfont.results import Confusion, Evaluation, FontScore

NO_TEXT = "(no text found)"
LEAST_PROBABILITY = 1e-7  # bounds one image's loss, as Keras does


@dataclass(frozen=True, slots=True)
class _Answers:
    """The model's faces, gathered into the answers that the labels tell apart."""

    names: list[str]
    of_face: list[int]
    of_label: dict[int, int]


def evaluate(
    identifier: FontIdentifier,
    dataset: Dataset,
    numbers: Iterable[int] | None = None,
    *,
    by_family: bool = False,
    augment: Collection[Step] = (),
    warn: Callable[[str], None] = lambda message: None,
) -> Evaluation:
    """Identify the images with these `numbers`, or all, and compare with their labels.

    A label may name a face or a family, and its twins count as it. With `by_family`, any face of
    the right family counts. Unreadable images and fonts that the model lacks are skipped.
    """
    answers = _answers(identifier, dataset.faces, by_family, warn)
    pairs: Counter[tuple[str, str]] = Counter()
    loss, outcomes, skipped = 0.0, [], 0
    for number in range(len(dataset.labels)) if numbers is None else numbers:
        try:
            truth = answers.of_label[int(dataset.labels[number])]
            chances = identifier.probabilities(dataset.augmented(number, augment))
        except (KeyError, ImageError) as error:
            skipped += 1
            if isinstance(error, ImageError):
                warn(f"Skipped {error}")
            continue
        guess, chance, place = NO_TEXT, 0.0, None
        if chances is not None:
            totals = np.bincount(answers.of_face, chances, len(answers.names))
            guess, chance = answers.names[int(totals.argmax())], totals[truth]
            place = int((totals > chance).sum()) + 1 if chance else None
        outcomes.append(Outcome(place))
        loss -= math.log(max(chance, LEAST_PROBABILITY))
        pairs[answers.names[truth], guess] += 1
    if not pairs:
        raise DataError("no image could be scored: none is readable and of a font in the model")
    return _summary(pairs, loss, Accuracy.of(outcomes), skipped)


def _answers(
    identifier: FontIdentifier, labels: list[Face], by_family: bool, warn: Callable[[str], None]
) -> _Answers:
    faces, known = identifier.faces, Names(identifier.faces, identifier.families)
    same = {face: [number] for number, face in enumerate(faces)}
    claimed: dict[int, str] = {}
    label_names = {}
    for label, face in enumerate(labels):
        members = same.get(face) or known.find(face.name)
        if by_family and members:
            members = known.find(faces[members[0]].family)
        if not members:
            warn(f"Skipped its images: {known.unknown(face.name)}")
            continue
        name = faces[members[0]].family if by_family else face.name
        label_names[label] = claimed.get(members[0], name)
        for number in members:
            claimed.setdefault(number, label_names[label])
    for number, name in list(claimed.items()):
        for twin in identifier.families[faces[number].family].twins:
            for other in known.find(twin):
                if faces[other][2:] == faces[number][2:]:
                    claimed.setdefault(other, name)
    labelled = {faces[number].family for number in claimed}
    face_names = [
        claimed.get(number, face.name if face.family in labelled else face.family)
        for number, face in enumerate(faces)
    ]
    numbers = {name: number for number, name in enumerate(dict.fromkeys(face_names))}
    return _Answers(
        list(numbers),
        [numbers[name] for name in face_names],
        {label: numbers[name] for label, name in label_names.items()},
    )


def _summary(
    pairs: Counter[tuple[str, str]], loss: float, accuracy: Accuracy, skipped: int
) -> Evaluation:
    counts: Counter[str] = Counter()
    for (truth, _), count in pairs.items():
        counts[truth] += count
    images = counts.total()
    return Evaluation(
        images=images,
        skipped=skipped,
        loss=loss / images,
        top1=accuracy.top1,
        top5=accuracy.top5,
        fonts=tuple(FontScore(f, n, pairs[f, f] / n) for f, n in sorted(counts.items())),
        confusions=tuple(
            Confusion(*pair, n) for pair, n in pairs.most_common() if len(set(pair)) > 1
        ),
    )
