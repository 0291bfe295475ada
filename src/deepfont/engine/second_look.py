"""Reading again the lines that fit no face well, and those that may be lettering."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import median

from deepfont.engine.matching.matcher import Matcher, Ranked
from deepfont.engine.matching.splitting import MatchLines
from deepfont.engine.reading.crops import Crop
from deepfont.engine.reading.lettering import filled, fills, on_any_ground
from deepfont.engine.reading.pages import STEEPEST_LONE_LINE
from deepfont.engine.reading.reader import Reader
from deepfont.engine.reading.runs import Reading
from deepfont.engine.reading.views import other_views

# A page with more level lines than this is a document. Its fonts have letters enough as they are,
# so only this many of its lines are read again, if they fit worse than the rest by ODD.
FEW_LINES, ODD = 8, 0.08
FEWEST_LETTERS = 4  # On such a page, a shorter line is not worth it.
SMALLEST_LETTERING = 26  # Outlines and shadows are sought in text of this many pixels to the em.
HOLLOW_CLARITY = 0.86  # Hollow letters that resemble a face are read less clearly than this.
BETTER_INK = 0.02  # Another ink must raise the similarity by this much to be believed.
WHOLE = 0.85  # It must keep this share of the length, so that no word in another color is lost.
CLARITY_WEIGHT = 0.35  # Some odd face resembles any wrong ink, but its letters are hard to read.


@dataclass(frozen=True, slots=True)
class SecondLook:
    """The stage that tries other inks, and then other views, on the lines that need them."""

    reader: Reader
    match: MatchLines
    matcher: Matcher

    def __call__(self, lines: list[list[Ranked]]) -> list[list[Ranked]]:
        """Return the runs of each line, as they are or from a better reading."""
        lines, limits = [runs for runs in lines if runs], self.matcher.thresholds()
        self._try_other_inks(lines, self._suspects(lines))
        for number, ((run, ranking), *others) in enumerate(lines):
            alone = len(lines) <= FEW_LINES or run.line.crop.frame.tilt > STEEPEST_LONE_LINE
            main = run.script == self.matcher.model.alphabet.script
            if alone and main and not others and ranking.closeness < limits.well_fitted:
                views = other_views(self.matcher.model, run.line)
                lines[number] = [self.matcher.ranked(replace(run, views=views))]
        return lines

    def _suspects(self, lines: list[list[Ranked]]) -> list[int]:
        """Return the numbers of the lines whose ink may be wrong."""
        if len(lines) <= FEW_LINES:
            return list(range(len(lines)))
        fits, sizes = list(map(self._fit, lines)), [runs[0].run.line.em for runs in lines]
        least, large = median(fits) - ODD, 2 * median(sizes)
        odd = [
            number
            for number, runs in enumerate(lines)
            if (fits[number] < least or sizes[number] > large)
            and runs[0].run.line.frame.width > FEWEST_LETTERS * sizes[number] / 2
        ]
        return sorted(odd, key=lambda number: (fits[number] - 1) * sizes[number])[:FEW_LINES]

    def _try_other_inks(self, lines: list[list[Ranked]], numbers: list[int]) -> None:
        tries = [
            (number, crop)
            for number in numbers
            for crop in self._other_crops(lines[number][0].run.line, self._fit(lines[number]))
        ]
        readings = self.reader([crop for _, crop in tries], sure_of_ink=True)
        first = {number: lines[number] for number in numbers}
        for (number, crop), other in zip(tries, readings, strict=True):
            before = first[number]
            runs = self.match([replace(other, row=before[0].run.line.row)])[0] if other else []
            if not runs:
                continue
            # A plain fill is believed even if it only fits as well, since it has the right color.
            lead = -BETTER_INK if crop.painted is crop.ink else BETTER_INK
            least = self._merit(lines[number]) + lead * (lines[number] is before)
            if _keeps(before, runs) and self._merit(runs) > least:
                lines[number] = runs

    def _other_crops(self, line: Reading, fit: float) -> Iterator[Crop]:
        """The ink may be a fill within an outline, an outline's inside, or on a changing ground."""
        pixels, frame, limits = line.crop.pixels, line.crop.frame, self.matcher.thresholds()
        if line.em >= SMALLEST_LETTERING and fit < limits.well_fitted + BETTER_INK:
            yield from (Crop(pixels, ink, frame, painted=ink) for ink in fills(pixels, line.ink))
            odd = line.columns.clarity < HOLLOW_CLARITY or fit < limits.ill_fitted
            if odd and (solid := filled(line.ink, line.em)) is not None:
                yield Crop(pixels, solid, frame, painted=line.crop.ink)
        if fit < limits.ill_fitted:
            yield from (Crop(pixels, ink, frame) for ink in on_any_ground(pixels, line.ink))

    def _merit(self, runs: list[Ranked]) -> float:
        """Judge an ink by how well its letters fit a face, and by how clearly they are read."""
        return self._fit(runs) + CLARITY_WEIGHT * runs[0].run.line.columns.clarity

    def _fit(self, runs: list[Ranked]) -> float:
        """Return how well the longest run fits its best face; less if it has very few letters."""
        run, ranking = max(runs, key=lambda ranked: ranked.run.length)
        if not run.can_be_named:
            return self.matcher.thresholds().ill_fitted
        return ranking.closeness - 0.2 / (run.evidence.letters + 1)


def _keeps(before: list[Ranked], after: list[Ranked]) -> bool:
    """Tell whether a new reading has all of a line. It may lack a border that passed for an I."""
    lengths = [sum(run.length for run, _ in runs) for runs in (before, after)]
    letters = [sum(run.evidence.letters for run, _ in runs) for runs in (before, after)]
    return lengths[1] > WHOLE * lengths[0] or letters[1] > letters[0] - 2
