"""Learning the faces that a PDF embeds, from drawings of its words. No font program is read."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import cv2

from deepfont.engine.catalog.specimens import Specimen, describe
from deepfont.engine.model.folder import Model
from deepfont.errors import ImageError
from deepfont.fonts.alphabets import FEWEST_LETTERS, script_of
from deepfont.fonts.pdf_names import face_from_pdf_name
from deepfont.indexing.samples import (
    Sample,
    choose_lines,
    count_letters,
    file_digest,
    scaled_down,
    short_lines,
)
from deepfont.io.frames import Frame
from deepfont.io.loading import open_file
from deepfont.io.pages import Character, Setting, Span
from deepfont.io.pdf import document as pdf
from deepfont.io.pdf.spans import read_spans
from deepfont.io.pdf.word_images import EM, LineDrawer

# A font whose letters are read less well is a symbol font, or the PDF misstates its characters.
LEAST_LEGIBILITY = 0.25
MOST_DRAWN = 256  # A font with thousands of characters would never have enough lines.
INK_LEVEL = 32


def pdf_samples(path: Path, model: Model, skipped: list[str]) -> Iterator[Sample]:
    """Yield a sample for each font that can be learned. Raises ImageError for a bad file."""
    drawn, reasons, counts = _draw_fonts(path)
    if not reasons:
        raise ImageError("it has no text in fonts; learn from a scan with --pictures")
    digest = file_digest(path)
    for name, reason in reasons.items():
        face, specimens = face_from_pdf_name(name), drawn[name]
        specimens = [specimens[n] for n in choose_lines([line.text for line in specimens])]
        letters = {letter for line in specimens for letter in line.text if letter.isalpha()}
        if face and len(letters) >= FEWEST_LETTERS:
            if _is_legible(specimens, model):
                yield Sample(
                    face, "pdf", str(path), digest, specimens, counts[name], counts.total()
                )
                continue
            reason = "draws symbols, or other letters than the PDF says"
        skipped.append(f"{path}: {f'the font {name}' if name else 'a font'} {reason}")


def _draw_fonts(path: Path) -> tuple[dict[str, list[Specimen]], dict[str, str], Counter[str]]:
    """Return each font's lines, the reason to give if it has none, and its count of letters."""
    drawn: dict[str, list[Specimen]] = defaultdict(list)
    have: dict[str, Counter[str]] = defaultdict(Counter)
    reasons: dict[str, str] = {}
    counts: Counter[str] = Counter()
    with open_file(path) as file:
        for number in range(1, pdf.count_pages(file) + 1):
            with pdf.opened_page(file, number) as page:
                spans = read_spans(page, 1)
                for setting, words in spans:
                    counts[setting.font] += sum(c.text.isalnum() for word in words for c in word)
                    if setting.font not in reasons:
                        reasons[setting.font] = _why_not(setting)
                drawer = LineDrawer(page)
                for name, lines in _lines_by_font(spans).items():
                    texts = ["".join(c.text for c in _apart(line)) for _, line in lines]
                    chosen = choose_lines(texts, have[name])
                    for place in chosen[: max(0, MOST_DRAWN - len(drawn[name]))]:
                        if specimen := _specimen(drawer, *lines[place]):
                            drawn[name].append(specimen)
                            have[name] += count_letters(specimen.text)
    return drawn, reasons, counts


def _why_not(setting: Setting) -> str:
    if not setting.embedded:
        return "is not embedded"
    if not face_from_pdf_name(setting.font):
        return "has no name that means anything; save its text as pictures, and use --pictures"
    return "shows too few letters, not counting any that the PDF outlines, slants or stretches"


def _lines_by_font(spans: list[Span]) -> dict[str, list[tuple[Setting, list[Character]]]]:
    lines = defaultdict(list)
    named = {name for name in {span.setting.font for span in spans} if face_from_pdf_name(name)}
    for setting, words in spans:
        if setting.embedded and setting.plain and setting.font in named:
            for part in short_lines(words, len):
                lines[setting.font].append((setting, [c for word in part for c in word]))
    return lines


def _apart(characters: list[Character]) -> list[Character]:
    """Leave out the letters of ligatures, which have no shapes of their own."""
    boxes = Counter(character.box for character in characters)
    return [character for character in characters if boxes[character.box] == 1]


def _specimen(drawer: LineDrawer, setting: Setting, line: list[Character]) -> Specimen | None:
    ink, middles = drawer.draw(setting, line)
    left, top, width, height = cv2.boundingRect((ink > INK_LEVEL).view("uint8"))
    if not EM / 4 < height < len(ink):  # It is clipped away, or the font's em is not its size.
        return None
    frame, apart = Frame.around((left, top, left + width, top + height)), _apart(line)
    shown = [
        (character.text, x - frame.x)
        for character, x in zip(line, middles, strict=True)
        if character in apart and left <= x <= left + width
    ]
    text, centers = "".join(letter for letter, _ in shown), [x for _, x in shown]
    return scaled_down(Specimen(frame.cut(ink, 0), text, centers, EM)) if shown else None


def _is_legible(specimens: list[Specimen], model: Model) -> bool:
    """Read the Latin lines. A font that is mostly used for another script is taken on trust."""
    lettered = [line for line in specimens if any(map(str.isalpha, line.text))]
    latin = [line for line in lettered if script_of(line.text) == "latin"]
    return 2 * len(latin) < len(lettered) or describe(latin, model).legibility >= LEAST_LEGIBILITY
