"""Draw labelled pictures with Chromium, and score the installed deepfont on them.

The first run downloads fonts and photographs. See docs/accuracy.md.
"""

import argparse
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from random import Random
from types import ModuleType

from scenes import blank, posters, screens, typesetting
from scenes.drawing import draw_set, open_page
from scenes.scripts import script_scenes

from deepfont import DeepFontError, FontIdentifier
from deepfont.paper.evaluation.labels import read_set
from deepfont.paper.evaluation.tables import print_word_scores
from deepfont.paper.evaluation.word_scores import WordScores, score_words
from deepfont.report.progress import say

SETS = {"screens": screens, "posters": posters, "typesetting": typesetting, "blank": blank}
PICTURES_A_KIND, IN_A_SAMPLE = 16, 6
FLOORS = Path(__file__).with_name("floors.toml")


def seeded_scenes(module: ModuleType, count: int) -> Iterator[tuple[str, str]]:
    """Give each picture its own seed, so that a sample is a part of the whole benchmark."""
    for scene in module.SCENES:
        for number in range(count):
            yield scene.__name__, scene(Random(f"{scene.__name__} {number}"))


def under_floors(scores: dict[str, WordScores], floors: dict[str, dict]) -> Iterator[str]:
    """Describe each measure that is under its floor. One that is missing counts as zero."""
    for name, measures in floors.items():
        for measure, floor in measures.items():
            score = scores[name].measures.get(measure)
            if (percent := 100 * score.share if score else 0) < floor:
                yield f"{name}: {measure} is {percent:.1f}%, under its floor of {floor}%"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the folder for the pictures and their labels")
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument(
        "--sample", action="store_true", help=f"draw a part, and hold it to {FLOORS.name}"
    )
    choice.add_argument(
        "--scripts", type=Path, metavar="FACE_LIST", help="draw only these families"
    )
    parser.add_argument("--model", type=Path, metavar="DIR", help="score a model that you trained")
    parser.add_argument("--misses", action="store_true", help="list each wrong word and picture")
    options = parser.parse_args()

    identifier = FontIdentifier(options.model)
    count = IN_A_SAMPLE if options.sample else PICTURES_A_KIND
    sets = {name: seeded_scenes(module, count) for name, module in SETS.items()}
    if options.scripts:
        sets = script_scenes(options.scripts)
    with open_page() as page:
        for name, scenes in sets.items():
            say(f"Drawing {name}")
            draw_set(page, scenes, options.output / name)
    scores = {name: score_words(identifier, read_set(options.output / name), say) for name in sets}
    print_word_scores(scores, misses=options.misses)
    if options.sample:
        failures = under_floors(scores, tomllib.loads(FLOORS.read_text("utf-8")))
        sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    try:
        main()
    except (DeepFontError, OSError) as error:
        sys.exit(f"Error: {error}")
