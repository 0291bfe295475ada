"""Setting a window on a line whose words may differ in face, size, weight, slope and marks."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, groupby
from random import Random
from typing import NamedTuple

import cv2
import numpy as np

from deepfont.engine.catalog.specimens import Description, Specimen
from deepfont.engine.model.encoder import Mark
from deepfont.fonts.alphabets import ICONS, LATIN, SCRIPTS
from deepfont.fonts.faces import Face
from deepfont.fonts.rendering import augment
from deepfont.fonts.rendering.raster import Bend, Placement, rasterize
from deepfont.fonts.rendering.scripts import OtherScripts, random_cjk
from deepfont.fonts.rendering.shaping import Typeface
from deepfont.fonts.rendering.text import phrase, random_string, with_accents
from deepfont.io.frames import MARGIN, Frame
from deepfont.io.pixels import Floats, Gray, resize
from deepfont.training.encoder.samples import ASPECT, COLUMNS
from deepfont.training.samples.figures import BULLETS
from deepfont.training.samples.framing import Medium, choose_bend, frame
from deepfont.training.samples.media import rasterizer

LENGTH = 15  # This many characters fill the window in all but the narrowest faces.
ITALIC_LEAN = 0.2
ALONG = (np.arange(COLUMNS) + 0.5) / COLUMNS
FOREIGN = {"cyrillic": 4, "greek": 3, "cjk": 6, "arabic": 2, "other": 2}


class Known(NamedTuple):
    """A face, and how the catalog describes it."""

    face: Face
    typeface: Typeface
    description: Description


class Piece(NamedTuple):
    """A part of a line that is set in one way."""

    text: str
    typeface: Typeface
    known: Known | None
    script: str = LATIN.script
    scale: float = 1.0
    lean: float = 0.0
    marks: tuple[Mark, ...] = ()
    shrunk: bool = False
    """Whether its letters are capitals that stand for small ones."""


class _Squat(NamedTuple):
    """The heights by which a line is framed when its small letters are taken for capitals."""

    ascent: float
    descent: float


class Letter(NamedTuple):
    """A character in the window."""

    kind: int
    column: float
    plain: Floats | None = None
    """The catalog's descriptor of it."""
    altered: bool = False
    """Whether it was stretched, emboldened or struck, which misleads the teacher."""


@dataclass
class Line:
    """A window that is ASPECT times as wide as it is high, and what is true of its columns."""

    letters: Gray
    others: Gray
    """The ink that is not the line's letters: rules, icons and slivers of other lines."""
    em: float
    medium: Medium
    characters: list[Letter] = field(default_factory=list)
    geometry: Floats = field(default_factory=lambda: np.full((COLUMNS, 4), np.nan, np.float32))
    scripts: Floats = field(default_factory=lambda: np.full(COLUMNS, -1))
    marks: Floats = field(default_factory=lambda: np.full((COLUMNS, len(Mark)), np.nan, np.float32))
    edges: list[int] = field(default_factory=list)
    """The x at which each piece after the first starts."""
    symbol: tuple[tuple[float, float], float] | None = None
    """The middle and the size of a picture that is to stand before the text."""
    clean: Gray | None = None
    """For a line of a reference sheet, the window as it is there."""

    def note(self, start: float, end: float, script: str, marks: Sequence[Mark] = ()) -> slice:
        """Label the columns between two x, and return them."""
        scale = COLUMNS / self.letters.shape[1]
        columns = slice(max(0, round(start * scale - 1)), max(0, round(end * scale + 1)))
        self.scripts[columns], self.marks[columns] = SCRIPTS.index(script), 0
        self.marks[columns, list(marks)] = 1
        return columns


class Typesetter:
    """Sets lines in some faces, each as often as its `odds` say."""

    def __init__(self, faces: list[Known], odds: list[float], others: OtherScripts) -> None:
        self._faces, self._odds, self.others = faces, list(accumulate(odds)), others
        self._families = defaultdict[str, list[Known]](list)
        for known in faces:
            self._families[known.face.family].append(known)

    def line(self, medium: Medium, rng: Random, *, display: bool) -> Line:
        """Set a line. A `display` line is more often in capitals, spaced out or stretched."""
        pieces = self._pieces(rng, display=display)
        trackings = 0, rng.uniform(-0.05, 0.06), rng.uniform(0.05, 0.3), rng.uniform(0.3, 0.9)
        tracking = rng.choices(trackings, [55, 28, 11, 6] if display else [77, 17, 5, 1])[0]
        main = pieces[0].typeface
        whole = main.shape(main.drawable("".join(p.text for p in pieces)).strip() or pieces[0].text)
        left, top, right, bottom = whole.ink
        # The detector frames a line by its baseline and its ascent, whatever letters it has.
        if rng.random() < 0.5 or any(Mark.UNDERLINE in piece.marks for piece in pieces):
            top, bottom = -main.ascent, main.ascent * rng.uniform(0.18, 0.36)
        if whole.ink[1] > -0.85 * main.ascent and rng.random() < 0.45:  # It may miss the ascent.
            top, bottom = whole.ink[1], max(whole.ink[3], -whole.ink[1] * rng.uniform(0, 0.36))
            whole = replace(whole, typeface=_Squat(-top, bottom))  # type: ignore[arg-type]
        bend = choose_bend(medium, rng)
        placement, shape = frame(
            replace(whole, ink=(left, top, right, bottom)), medium, rng, ASPECT, bend
        )
        stretch = math.exp(rng.uniform(-0.3, 0.25)) if display and rng.random() < 0.06 else 1
        placement = placement._replace(xx=placement.xx * stretch, yx=placement.yx * stretch)
        line = Line(np.zeros(shape, np.uint8), np.zeros(shape, np.uint8), placement.yy, medium)
        hinted = medium.on_pixel_grid and pieces[0].known is not None and rng.random() < 0.4
        spread = rng.uniform(0, 0.012) * (rng.random() < 0.1)
        draw, x = (
            rasterizer(medium, rng, bend, spread, hinted=hinted),
            placement.dx + left * line.em,
        )
        x = x if len(whole.text) > 3 else max(x, line.em * rng.uniform(0.05, 0.4))
        if rng.random() < (0.12 if display else 0.05):
            x = self._symbol(line, x, placement, rng)
        for piece in pieces:
            scale = piece.scale * (rng.uniform(0.68, 0.8) if piece.shrunk else 1)
            text = piece.text.upper() if piece.shrunk else piece.text
            xx, yx, xy, yy = (number * scale for number in placement[:4])
            if x > shape[1] or not text.strip():
                x += xx * (0.25 + tracking)
                continue
            layout = piece.typeface.shape(text, tracking, ligatures=not hinted)
            dx = x - xx * min(layout.ink[0], 0.03)
            foot = placement.dy + (dx - placement.dx) * yx / xx
            place = Placement(xx, yx, xy - piece.lean * yy, yy, dx, foot)
            if piece.lean or Mark.EMBOLDENED in piece.marks:
                extra = rng.uniform(0.026, 0.05) * (Mark.EMBOLDENED in piece.marks)
                line.letters |= rasterize(layout, place, shape, bend=bend, embolden=extra)
            else:
                line.letters |= draw(layout, place, shape)
            start, end = (dx + xx * edge for edge in layout.ink[::2])
            _label(line, piece, place, layout.centers, (start, end), bend, scale / piece.scale)
            line.edges += [round(start - 0.04 * xx)] * (piece is not pieces[0])
            x = end + xx * (0.04 + tracking + 0.26 * text.endswith(" "))
        if stretch != 1:
            line.characters = [letter._replace(altered=True) for letter in line.characters]
        _add_clutter(line, placement, main.ascent + max(main.descent, 0.1), x, rng)
        return line

    def column(self, medium: Medium, rng: Random) -> Line:
        """Set Chinese or Japanese from top to bottom, and lay the column on its side."""
        face, em = self.others.line("cjk", rng, 1)[0], min(medium.random_em(rng) + 6, 60)
        width, step = round(em * rng.uniform(1, 1.4)), em * rng.uniform(1, 1.15)
        ink, y = np.zeros((ASPECT * width, width), np.uint8), em * rng.uniform(0.5, 1.1)
        for number, character in enumerate(face.drawable(random_cjk("漢か", rng, 6))):
            place = Placement(em, 0, 0, em, (width - em) / 2, y + number * step)
            ink |= rasterize(face.shape(character), place, ink.shape[:2])
        turns = rng.choice([1, 3])
        line = Line(np.rot90(ink, turns).copy(), np.zeros(ink.shape[::-1], np.uint8), em, medium)
        line.note(0, len(ink), "cjk", [Mark.SIDEWAYS, *[Mark.UPSIDE_DOWN] * (turns == 3)])
        size = em / width
        line.geometry[:] = math.log(size), math.log(0.75 * size), 0.5 + 0.38 * size, 0
        return line

    def _known(self, rng: Random) -> Known:
        return rng.choices(self._faces, cum_weights=self._odds)[0]

    def _pieces(self, rng: Random, *, display: bool) -> list[Piece]:
        first = self._foreign(rng) if rng.random() < 0.11 else None
        first = first or self._latin(self._known(rng), rng, capitals=display and rng.random() < 0.3)
        kind = rng.random()
        if kind < 0.055 and first.known and first.typeface.x_height < 0.9 * first.typeface.ascent:
            parts = groupby(first.text.title(), lambda character: character.islower())
            first = first._replace(marks=(Mark.SMALL_CAPS,))
            return [first._replace(text="".join(part), shrunk=small) for small, part in parts]
        if kind < 0.14:  # This is a lone character or a short word.
            text = str(rng.randrange(10**5)) if first.known and rng.random() < 0.35 else first.text
            return [first._replace(text=text[: rng.choice([1, 1, 2, 3, 5])].strip())]
        if kind < 0.72:
            return [self._marked(first, rng) if rng.random() < 0.17 else first]
        cut, space = rng.randint(1, 5), " " * (rng.random() < 0.8)
        middle = self._marked(first, rng) if rng.random() < 0.4 else self._other(first, rng)
        text = middle.text[rng.randrange(len(middle.text)) :].strip()[: rng.choice([3, 5, 15])]
        pieces = [
            first._replace(text=first.text[:cut].strip() + space),
            middle._replace(text=text.strip() + space),
        ]
        return [*pieces[:: rng.choice([1, -1])], first._replace(text=first.text[cut:].strip())]

    def _latin(self, known: Known, rng: Random, *, capitals: bool = False) -> Piece:
        text = (phrase if rng.random() < 0.78 else random_string)(rng, LENGTH)[:LENGTH]
        if rng.random() < 0.08:
            text = with_accents(text.upper() if rng.random() < 0.4 else text, rng, 0.5)
        elif rng.random() < 0.05:  # Without ascenders, small letters are easily taken for capitals.
            text = "".join(letter for letter in phrase(rng, 40) if letter in "acegmnopqrsuvwxyz ")
        text = known.typeface.drawable(text.upper() if capitals else text).strip()[:LENGTH] or "a"
        small_caps = known.face.family.endswith(" SC") and text != text.upper()
        return Piece(text, known.typeface, known, marks=(Mark.SMALL_CAPS,) * small_caps)

    def _foreign(self, rng: Random) -> Piece | None:
        if not (scripts := [script for script in FOREIGN if script in self.others.names]):
            return None
        script = rng.choices(scripts, [FOREIGN[script] for script in scripts])[0]
        typeface, text = self.others.line(script, rng, LENGTH)
        return Piece(text.strip(), typeface, None, script) if text.strip() else None

    def _marked(self, piece: Piece, rng: Random) -> Piece:
        """Underline a piece, strike it through, or fake its bold or its italic."""
        kind, face = rng.random(), piece.known.face if piece.known else Face("")
        if 0.27 < kind < 0.5 and (face.weight or 400) <= 500:
            return piece._replace(marks=(*piece.marks, Mark.EMBOLDENED))
        if kind < 0.2 and not face.italic:
            return piece._replace(lean=rng.uniform(0.16, 0.32))
        return piece._replace(
            marks=(*piece.marks, Mark.UNDERLINE if kind < 0.8 else Mark.STRIKETHROUGH)
        )

    def _other(self, piece: Piece, rng: Random) -> Piece:
        """Return other text for the same line: in another face, script or size, or just alike."""
        kind = rng.random()
        if not piece.known or kind < 0.1:
            return self._latin(self._known(rng), rng) if kind < 0.6 else piece
        if kind < 0.17:
            return self._foreign(rng) or piece
        if kind < 0.45:
            return self._latin(rng.choice(self._families[piece.known.face.family]), rng)
        return piece._replace(scale=rng.uniform(0.35, 0.78)) if kind < 0.65 else piece

    def _symbol(self, line: Line, x: float, placement: Placement, rng: Random) -> float:
        """Put a bullet, an icon or room for a picture at `x`. Return where the text starts."""
        em, x = line.em, x - line.em * rng.choice([0, rng.uniform(0, 0.6)])
        if ICONS not in self.others.names or rng.random() < 0.3:
            width = em * rng.uniform(0.8, 1.8)
            line.symbol = (x + width / 2, placement.dy - 0.35 * em), width
        else:
            face, text = self.others.line(ICONS, rng, 6)
            bullet = face.drawable(rng.choice(BULLETS)) * (rng.random() < 0.6)
            layout, size = face.shape((bullet or text.strip())[:1]), em * rng.uniform(0.7, 1.3)
            left, top, right, bottom = (size * edge for edge in layout.ink)
            foot, width = placement.dy - 0.33 * em - (top + bottom) / 2, right - left
            place = Placement(size, 0, 0, size, x - left, foot)
            line.others |= rasterize(layout, place, line.others.shape[:2])
        line.note(x, x + width, ICONS)
        return x + width + em * rng.uniform(0.12, 0.6)


def reference_line(specimen: Specimen, medium: Medium, rng: Random) -> Line:
    """Cut a window from a clean line of a face that has no font file."""
    _, top, _, rows = cv2.boundingRect(cv2.inRange(specimen.pixels, np.array(64), np.array(255)))
    above, below = (rows * MARGIN * rng.choice([1, 1, 1, 3]) * rng.uniform(0.4, 1.8) for _ in "ab")
    height = max(round(rows + above + below), 20)
    left = rng.uniform(-0.2 * height, max(specimen.pixels.shape[1] - ASPECT * height, 0))
    window = Frame(round(left), round(top - above), ASPECT * height, height)
    clean, em = window.cut(specimen.pixels, 0), min(medium.random_em(rng), specimen.em)
    rows = round(height * em / specimen.em)
    letters = resize(clean, rows, ASPECT * rows)
    line = Line(letters, np.zeros_like(letters), em, medium, clean=clean)
    xs = [(x - window.x) * rows / height for x in specimen.centers]
    line.note(min(xs), max(xs), LATIN.script)
    pairs = zip(map(LATIN.class_of, specimen.text), xs, strict=True)
    line.characters = [Letter(kind, x * COLUMNS / letters.shape[1] - 0.5) for kind, x in pairs]
    return line


def _label(
    line: Line,
    piece: Piece,
    place: Placement,
    centers: list[float],
    extent: tuple[float, float],
    bend: Bend,
    shrink: float,
) -> None:
    """Note a piece's characters and geometry, and draw any line under or through it."""
    (height, width), (xx, yx, xy, yy, dx, dy), known = line.letters.shape, place, piece.known
    middle = dx - xy * piece.typeface.ascent * 0.4
    altered = bool({Mark.EMBOLDENED, Mark.STRIKETHROUGH} & {*piece.marks})
    for character, center in zip(piece.text, centers, strict=False) if known else ():
        kind, drawn = (
            LATIN.class_of(c)
            for c in (character, character.upper()[0] if piece.shrunk else character)
        )
        plain = (
            known.description.glyphs[drawn]
            if known and 0 <= drawn < len(LATIN.letters) and not piece.lean
            else None
        )
        column = (xx * center + middle) * COLUMNS / width - 0.5
        line.characters.append(Letter(kind, column, plain, altered))
    columns = line.note(*extent, piece.script, piece.marks)
    scales, drops = np.array([bend.at(along - 0.5) for along in ALONG.tolist()]).T
    size, feet = yy / shrink * scales / height, dy + (ALONG * width - dx) * yx / xx + yy * drops
    # The catalog corrects the teacher's estimate of each face's em, so that estimate is wanted.
    em = size / (known.description.em_scale if known else 1)
    lean = (
        ITALIC_LEAN * bool(known and known.face.italic)
        - xy / yy
        - yx / xx
        + bend.fan * (0.5 - ALONG)
    )
    facts = np.log(em), np.log(size * piece.typeface.ascent), feet / height, lean
    line.geometry[columns] = np.column_stack(facts)[columns]
    if not known and piece.script != "cjk":
        line.geometry[columns, 3] = np.nan
    rng = Random(dx)
    for mark, depth in (
        (Mark.UNDERLINE, rng.uniform(0.07, 0.19)),
        (Mark.STRIKETHROUGH, -rng.uniform(0.22, 0.36)),
    ):
        if mark in piece.marks:
            ends = [
                (round(x), round(np.interp(x / width, ALONG, feet) + depth * yy)) for x in extent
            ]
            rule, thickness = (
                np.zeros_like(line.letters),
                max(1, round(yy * rng.uniform(0.03, 0.1))),
            )
            for row in range(thickness):
                start, end = ((x, y + row - thickness // 2) for x, y in ends)
                cv2.line(rule, start, end, (255,))
            if mark is Mark.UNDERLINE and rng.random() < 0.5:  # Browsers spare the descenders.
                rule[cv2.dilate(line.letters, np.ones((1, 1 + 2 * thickness))) > 100] = 0
            line.others |= rule


def _add_clutter(line: Line, place: Placement, body: float, end: float, rng: Random) -> None:
    """Add slivers of the lines above and below, and the rules of a table or a frame."""
    (height, width), em, slope = line.letters.shape, line.em, place.yx / place.xx
    if rng.random() < 0.35:
        leading = em * body * rng.uniform(0.82 if rng.random() < 0.2 else 1, 1.4)
        line.others |= augment.add_neighbors(line.letters, rng, leading) & ~line.letters
    boxed, level = end < width and rng.random() < 0.3, rng.randint(100, 255)
    for depth in (rng.uniform(0.25, 0.6), -rng.uniform(0.85, 1.3)):
        if boxed or rng.random() < 0.04:
            y = place.dy - slope * place.dx + em * depth
            ends = (0, round(y)), (width, round(y + slope * width))
            cv2.line(line.others, *ends, (level,), max(1, round(em * rng.uniform(0, 0.07))))
    for x in (place.dx - em * rng.uniform(0.05, 0.5), end + em * rng.uniform(0.05, 0.6)):
        if boxed or rng.random() < 0.04:
            thickness = max(1, round(em * rng.uniform(0, 0.1)))
            cv2.line(line.others, (round(x), 0), (round(x), height), (level,), thickness)
