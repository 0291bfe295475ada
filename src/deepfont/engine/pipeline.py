"""The five stages from a page to its fonts. Each takes all of the page's items at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from operator import add
from typing import Self

from deepfont.engine.assembly import assemble
from deepfont.engine.detection.lines import find_lines
from deepfont.engine.handing import hand_to_boxes
from deepfont.engine.matching.choices import Choice
from deepfont.engine.matching.designs import Designs
from deepfont.engine.matching.matcher import Matcher, Ranked
from deepfont.engine.matching.naming import Namer
from deepfont.engine.matching.splitting import MatchLines, match_lines
from deepfont.engine.reading.boxes import read_boxes
from deepfont.engine.reading.crops import Crop
from deepfont.engine.reading.cutting import Detect
from deepfont.engine.reading.evidence import Evidence
from deepfont.engine.reading.looks import part_by_size
from deepfont.engine.reading.pages import read_page
from deepfont.engine.reading.reader import Read, Reader
from deepfont.engine.reading.runs import Reading
from deepfont.engine.second_look import SecondLook
from deepfont.io.frames import Box
from deepfont.io.pages import Page
from deepfont.io.pixels import Floats, Pixels
from deepfont.results import Font


@dataclass(frozen=True, slots=True)
class Pipeline:
    """The engine of a model with an encoder. `dataclasses.replace` swaps any of its stages."""

    matcher: Matcher
    designs: Designs
    detect: Detect
    read: Read
    match: MatchLines
    look_again: Callable[[list[list[Ranked]]], list[list[Ranked]]]
    """Takes the runs of each line, and returns them with the ill-fitting lines read anew."""
    assemble: Callable[[Page, list[Ranked], int], list[Font]]
    """Gathers a page's runs into fonts, each with a number of matches."""

    @classmethod
    def of(cls, matcher: Matcher, choice: Choice = Choice()) -> Self:  # noqa: B008 (it is frozen)
        """Put the usual stages together, to name the faces that a user chose."""
        offered = choice.offered(matcher.faces, matcher.families, matcher.own)
        if choice.families or matcher.own:
            matcher.favor(offered if choice.families else matcher.own)
        designs = Designs(matcher.faces, matcher.families, offered, own=matcher.own)
        reader, match = Reader(matcher.model), partial(match_lines, matcher)
        second_look = SecondLook(reader, match, matcher)
        return cls(
            matcher,
            designs,
            find_lines,
            reader,
            match,
            second_look,
            partial(assemble, matcher, Namer(matcher.catalog, designs, open_only=choice.open_only)),
        )

    def fonts_in_region(self, page: Page, region: Box, top: int) -> list[Font]:
        """Find the lines in a region, and name their fonts."""
        lines = read_page(self.detect, self.read, page.pixels, region)
        return self.assemble(page, self._runs(lines), top)

    def fonts_in_boxes(self, page: Page, boxes: Sequence[Box | None], top: int) -> list[Font]:
        """Name the fonts of the lines or words in some boxes."""
        lines, chains = read_boxes(self.read, page.pixels, boxes)
        fonts = self.assemble(page, self._runs(lines), top)
        return hand_to_boxes(fonts, chains, boxes, page.pixels.shape)

    def log_odds(self, pixels: Pixels) -> Floats | None:
        """Score each face by a picture of one line; None if it has no text."""
        evidence = self.evidence(pixels)
        return self.matcher.rank(evidence).log_odds if evidence else None

    def evidence(self, pixels: Pixels) -> Evidence | None:
        """Pool all the letters in a picture of one line; None if it has no text."""
        runs = self._runs([line for line in self.read([Crop(pixels)]) if line])
        found = sorted((run.evidence for run, _ in runs), key=lambda evidence: -evidence.letters)
        return reduce(add, (e for e in found if e.alphabet is found[0].alphabet)) if found else None

    def _runs(self, lines: list[Reading]) -> list[Ranked]:
        matched = self.match(part_by_size(self.read, lines))
        return [run for line in self.look_again(matched) for run in line]
