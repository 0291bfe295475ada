"""A model's measurements as tables for people."""

from deepfont.paper.evaluation.word_scores import WordScores
from deepfont.report.table import print_table
from deepfont.report.text import counted, printable
from deepfont.results import Evaluation, Measure

MOST_CONFUSIONS = 10


def print_evaluation(scores: Evaluation) -> None:
    """Print each font's accuracy, the most confused pairs, and last the totals."""
    fonts = sorted(scores.fonts, key=lambda font: -font.top1)
    print_table(
        ["Font", "Images", "Top-1"], [[f.font, f"{f.images:,}", f"{f.top1:.1%}"] for f in fonts]
    )
    if pairs := scores.confusions[:MOST_CONFUSIONS]:
        print()
        rows = [[pair.font, pair.named, f"{pair.images:,}"] for pair in pairs]
        print_table(["Most confused", "Named as", "Images"], rows, left=(0, 1))
    skipped = f" ({scores.skipped:,} more were skipped)" if scores.skipped else ""
    figures = f"loss {scores.loss:.3f}, top-1 {scores.top1:.1%}, top-5 {scores.top5:.1%}"
    print(f"\n{scores.images:,} images{skipped}: {figures}")


def print_word_scores(sets: dict[str, WordScores], *, misses: bool) -> None:
    """Print a table of measures for each set, after a line for each miss if they are wanted."""
    for name, scores in sets.items():
        for miss in scores.misses if misses else ():
            line = f"{miss.path} [{', '.join(miss.measures)}]: {miss.truth}; got {miss.answer}"
            print(printable(line))
        rows = [
            [measure, f"{s.count:,}", f"{s.share:.1%}"] for measure, s in scores.measures.items()
        ]
        print_table([f"{name}: {counted(scores.pictures, 'picture')}", "Count", "Passed"], rows)
        print()


def print_compression(before: Measure, after: Measure) -> None:
    """Print a model's size and accuracy before and after it was compressed."""
    rows = [
        [name, f"{m.parameters:,}", f"{m.bytes / 1e6:.2f} MB", f"{m.top1:.1%}", f"{m.top5:.1%}"]
        for name, m in (("Before", before), ("After", after))
    ]
    print_table(["", "Parameters", "Keras file", "Top-1", "Top-5"], rows)
    print(f"\n{before.parameters / after.parameters:.2f} times fewer parameters")
