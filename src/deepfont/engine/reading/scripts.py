"""Parting a line where its script changes, and reading each part with its script's encoder."""

from collections.abc import Container, Iterator
from dataclasses import replace

import numpy as np

from deepfont.engine.model.folder import Model
from deepfont.engine.reading.columns import MURKY, Columns, read_other_scripts
from deepfont.engine.reading.evidence import Evidence
from deepfont.engine.reading.runs import Reading, Run
from deepfont.engine.reading.segmentation import alike
from deepfont.engine.reading.words import find_words
from deepfont.fonts.alphabets import CJK, LATIN, SCRIPTS
from deepfont.io.frames import stretches
from deepfont.io.pixels import Floats

OTHER_SCRIPT_ODDS = 3.0  # A word needs these mean log odds to be in another script than its line.
SHORTEST_OTHER_WORD = 20  # A word of fewer columns has too few letters to show its script.
PLAINLY_LATIN = 0.15  # Latin text usually has twice this share of letters that only Latin has.
FEWEST_LATIN = 3.5  # Fewer letters than this stay in their CJK line.
SMOOTHING = np.hanning(13) / np.hanning(13).sum()  # This is about as wide as one CJK character.


def split_scripts(
    model: Model, line: Reading, named: Container[str], *, suspicious: bool = False
) -> list[Run]:
    """Part a line into runs of one script. Those in a `named` script are read in its alphabet.

    If `suspicious`, as on a page with Cyrillic, so are the runs that show no plainly Latin letter.
    Parts that hold no text, such as a row of icons, are left out.
    """

    def is_doubtful(run: Run) -> bool:
        if run.can_be_named:
            return suspicious and run.evidence.distinctive_share < PLAINLY_LATIN
        return run.script in named

    runs = _by_words(line)
    if not any(map(is_doubtful, runs)):
        return runs
    others = _in_other_scripts(model, line, named)
    return [part for run in runs for part in (_reread(run, others) if is_doubtful(run) else [run])]


def _in_other_scripts(model: Model, line: Reading, named: Container[str]) -> dict[str, Reading]:
    (readings,) = read_other_scripts(model, [line.cut])
    return {s: replace(line, columns=columns) for s, columns in readings.items() if s in named}


def _by_words(line: Reading) -> list[Run]:
    """Part the words that are clearly Latin from those that clearly are not."""
    columns, words, alphabet = line.columns, line.words, line.columns.alphabet
    starts, widths = [w.start for w in words], np.array([w.end - w.start for w in words])
    scripts = np.add.reduceat(columns.scripts, starts)
    odds = (scripts[:, 1:].max(1) - scripts[:, 0]) / widths
    differs = (np.abs(odds) > OTHER_SCRIPT_ODDS) & (widths >= SHORTEST_OTHER_WORD)
    if columns.script == alphabet.script:
        differs &= odds > 0
    else:
        differs &= (odds < 0) & [any(c in alphabet.distinctive for c in w.text) for w in words]
    parts = [(part, columns.part(part[0].start, part[-1].end)) for part in alike(words, differs)]
    return [Run(line, part, seen.script) for part, seen in parts if seen.has_text]


def _reread(run: Run, others: dict[str, Reading]) -> Iterator[Run]:
    """Settle a run's script by both encoders, and find its words in that script."""
    start, end = run.words[0].start, run.words[-1].end
    lines = {LATIN.script: run.line, **others}
    logits = run.columns.scripts + 2 * next(iter(others.values())).columns.scripts[start:end]
    script = max(lines, key=lambda script: logits[:, SCRIPTS.index(script)].sum())
    if (
        script != LATIN.script
        and not Evidence.of(lines[script].columns.part(start, end)).shows_its_script
    ):
        script = LATIN.script if run.columns.clarity > MURKY else script
    cuts = [(start, script)]
    if script == CJK.script:  # It has no spaces to set its Latin words apart.
        for first, last in _latin_stretches(run.columns, logits):
            cuts += [(start + first, LATIN.script), (start + last, script)]
    for (first, script), last in zip(cuts, [*(cut for cut, _ in cuts[1:]), end], strict=True):
        line = lines[script]
        if line.columns.letters[first:last].sum() > 0.5:
            yield Run(line, tuple(find_words(line.columns, first, last)), script)


def _latin_stretches(columns: Columns, logits: Floats) -> list[tuple[int, int]]:
    odds = logits[:, SCRIPTS.index(LATIN.script)] - logits[:, SCRIPTS.index(CJK.script)]
    latin = np.convolve(np.pad(odds, len(SMOOTHING) // 2, "edge"), SMOOTHING, "valid") > 0
    return [(a, b) for a, b in stretches(latin) if columns.letters[a:b].sum() > FEWEST_LATIN]
