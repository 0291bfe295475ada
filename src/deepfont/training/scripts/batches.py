"""Batches in which lookalike faces each draw two lines of one script."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from deepfont.engine.catalog.specimens import Specimen
from deepfont.fonts.alphabets import CJK, OTHER_ALPHABETS, Alphabet, class_numbers
from deepfont.fonts.faces import Face, FaceFile
from deepfont.fonts.rendering.raster import render_line
from deepfont.fonts.rendering.scripts import drawn_letters, random_cjk, random_words
from deepfont.fonts.rendering.shaping import Typeface
from deepfont.fonts.rendering.text import phrase
from deepfont.training.catalog.references import ReferenceLine, read_references
from deepfont.training.encoder.batches import LINE_LENGTH, NO_FACE, Batch, Plan, shuffled, stack
from deepfont.training.encoder.samples import Sample, text_sample, texture_sample
from deepfont.training.samples.framing import Medium
from deepfont.training.samples.media import ALL_MEDIA, CLEAN_MEDIA
from deepfont.training.scripts.pictures import picture_sample

CJK_LENGTH = 6
LATIN_SAMPLES = 6  # These teach the encoder to hand back a line that was only taken for foreign.
MARK_SHARE = 0.3  # This share of the lines has a number or a punctuation mark.
PICTURE_EM = 48


class Writer(NamedTuple):
    """A face in one script. It draws with a font, or else has lines of a reference sheet."""

    face: Face
    alphabet: Alphabet
    letters: str
    typeface: Typeface | None = None
    lines: Sequence[ReferenceLine] = ()


def find_writers(files: list[FaceFile], references: Path | None, cache: Path) -> list[Writer]:
    """List each face once for each script that it has.

    Of the references, only CJK is used: lookalikes in other scripts must draw the same letters.
    """
    writers: dict[tuple[Face, str], Writer] = {}
    for file in files:
        typeface = Typeface.open(file, cache)
        for alphabet in OTHER_ALPHABETS:
            if letters := drawn_letters(typeface, alphabet):
                writer = Writer(file.face, alphabet, letters, typeface)
                writers.setdefault((file.face, alphabet.script), writer)
    for face, lines in read_references(references, CJK.script) if references else ():
        text = "".join(line.specimen.text for line in lines)
        kinds = (CJK.characters[CJK.class_of(c)] for c in text if CJK.class_of(c) >= 0)
        writers[face, CJK.script] = Writer(face, CJK, "".join(sorted({*kinds})), None, lines)
    return list(writers.values())


class ScriptBatches:
    """Draws the batch for a Plan, whose groups are numbers of writers in one script."""

    def __init__(self, writers: list[Writer]) -> None:
        self._writers, self._classes = writers, class_numbers(OTHER_ALPHABETS)
        self._latin = [w.typeface for w in writers if w.typeface and w.typeface.has("g")]

    def __getitem__(self, plan: Plan) -> Batch:
        rng, samples, faces = Random(plan.seed), [], []
        for group in plan.groups:
            alphabet = self._writers[group[0]].alphabet
            lowercase = "".join(filter(str.islower, alphabet.letters))
            text = lowercase and random_words(alphabet.script, lowercase, rng, LINE_LENGTH)
            for number in group:
                lines = rng.sample([text, shuffled(text, rng)], 2)
                for line, media in zip(lines, (CLEAN_MEDIA, ALL_MEDIA), strict=True):
                    samples.append(self.sample(self._writers[number], line, media, rng))
                    faces.append(number)
        extras = [texture_sample(rng)]
        for typeface in rng.choices(self._latin, k=LATIN_SAMPLES) if self._latin else ():
            text = typeface.drawable(phrase(rng, LINE_LENGTH)).strip() or "g"
            extras.append(text_sample(typeface, text, rng, ALL_MEDIA).unlabelled())
        return stack(samples + extras, faces + [NO_FACE] * len(extras))

    def sample(self, writer: Writer, text: str, media: dict[Medium, int], rng: Random) -> Sample:
        """Draw a strip. CJK has new text each time, since only its style is compared."""
        alphabet, typeface = writer.alphabet, writer.typeface
        if not typeface:
            line = rng.choice(writer.lines)
            sample = picture_sample(line.specimen, line.baseline, rng, media, alphabet)
        else:
            text = text if alphabet.spells else random_cjk(writer.letters, rng, 2 * CJK_LENGTH)
            if rng.random() < MARK_SHARE:
                place = rng.randrange(CJK_LENGTH)
                marks = rng.choice(
                    [str(rng.randrange(300)), ", ", ". ", rng.choice(alphabet.marks)]
                )
                text = text[:place] + marks + text[place:]
            text = typeface.drawable(text).strip() or _any_text(typeface, writer, rng)
            if alphabet.spells or rng.random() < 0.5:
                sample = text_sample(typeface, text, rng, media, alphabet)
            else:  # Fonts are resampled as sheets are, or that alone would tell them apart.
                drawn = render_line(typeface.shape(text[:CJK_LENGTH]), PICTURE_EM, 4)
                specimen = Specimen(drawn.pixels, drawn.layout.text, drawn.centers, PICTURE_EM)
                sample = picture_sample(specimen, drawn.placement.dy, rng, media, alphabet)
        return sample.renumbered(self._classes[alphabet.script])


def _any_text(typeface: Typeface, writer: Writer, rng: Random) -> str:
    """Return something that a face can draw, when it lacks all of its group's letters."""
    spells = writer.alphabet.spells
    return writer.letters if spells else typeface.drawable(random_cjk(writer.letters, rng, 99))
