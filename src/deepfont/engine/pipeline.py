"""From a page to its fonts: reading, grouping, a second look, and assembly."""

from collections.abc import Iterator, Sequence

import numpy as np

from deepfont.engine.assembly import assemble
from deepfont.engine.matching.choices import Choice
from deepfont.engine.matching.designs import Designs
from deepfont.engine.matching.grouping import Group, join_groups, split_words
from deepfont.engine.matching.matcher import Matcher
from deepfont.engine.matching.naming import Namer
from deepfont.engine.reading.boxes import in_reading_order, in_region, read_boxes
from deepfont.engine.reading.evidence import Evidence
from deepfont.engine.reading.pages import Found, read_page, read_region, record
from deepfont.engine.reading.reader import Reader
from deepfont.engine.reading.words import Words
from deepfont.engine.second_look import look_again
from deepfont.io.frames import Box, search_region
from deepfont.io.pages import Page
from deepfont.io.pixels import Floats, Pixels
from deepfont.results import Font


class Pipeline:
    """The engine of a model with encoders. It names the faces that a user chose."""

    def __init__(self, matcher: Matcher, choice: Choice = Choice()) -> None:  # noqa: B008 (it is frozen)
        offered = choice.offered(matcher.faces, matcher.families, matcher.own)
        if choice.families or matcher.own:
            matcher.favor(offered if choice.families else matcher.own)
        self.matcher = matcher
        self.designs = Designs(matcher.faces, matcher.families, offered, own=matcher.own)
        self._namer = Namer(matcher.catalog, self.designs, open_only=choice.open_only)

    def fonts_in_region(self, page: Page, region: Box, top: int) -> list[Font]:
        """Name the fonts of the words in a region, which get the answers that the whole page gives.

        A region in which the page has no words is read as a line of its own.
        """
        reader, scripts = Reader(self.matcher.model, page.pixels), self.matcher.scripts

        def tries() -> Iterator[Found]:
            yield read_page(reader, scripts)
            if region != search_region(None, page.pixels.shape):
                yield read_region(reader, region, scripts)

        for words in filter(None, map(record, tries())):
            groups = self._groups(reader, words)
            kept = np.concatenate([np.zeros(0, np.intp), *(group.words for group in groups)])
            if len(chosen := in_region(words, np.sort(kept), region)):
                shown = in_reading_order(words, chosen)
                return assemble(self.matcher, self._namer, page, words, groups, shown, top)
        return []

    def fonts_in_boxes(self, page: Page, boxes: Sequence[Box | None], top: int) -> list[Font]:
        """Name the fonts of the lines or words in some boxes."""
        reader = Reader(self.matcher.model, page.pixels)
        if not (found := read_boxes(reader, boxes, self.matcher.scripts)):
            return []
        words, shown = found
        return assemble(
            self.matcher, self._namer, page, words, self._groups(reader, words), shown, top
        )

    def log_odds(self, pixels: Pixels) -> Floats | None:
        """Score each face by a picture of one line; None if it has no text."""
        evidence = self.evidence(pixels)
        return self.matcher.rank(evidence).log_odds if evidence else None

    def evidence(self, pixels: Pixels) -> Evidence | None:
        """Pool the letters in the main script of a picture of one line; None if it has no text."""
        reader, whole = Reader(self.matcher.model, pixels), search_region(None, pixels.shape)
        if not (words := record(read_region(reader, whole, self.matcher.scripts))):
            return None
        scripts = words.of_lines("script")
        return words.evidence(np.flatnonzero(scripts == scripts[words.letters.argmax()]))

    def _groups(self, reader: Reader, words: Words) -> list[Group]:
        groups = [
            look_again(reader, self.matcher, words, g) for g in split_words(self.matcher, words)
        ]
        return join_groups(self.matcher, words, groups)
