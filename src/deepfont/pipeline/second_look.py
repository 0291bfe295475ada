"""Reading again the lines that fit no face well."""

from dataclasses import dataclass, replace

import cv2

from deepfont.imaging.crops import Crop
from deepfont.imaging.ink import inks_on_colors
from deepfont.matching.matcher import Matcher, Ranked
from deepfont.matching.splitting import MatchLines
from deepfont.reading.pages import STEEPEST_LONE_LINE
from deepfont.reading.reader import Reader
from deepfont.reading.views import other_views

# A page with more level lines than this is a document. Its fonts have letters enough as they are.
FEW_LINES = 8
BETTER_INK = 0.02  # Another ink must raise the similarity by this much to be believed.


@dataclass(frozen=True, slots=True)
class SecondLook:
    """The stage that tries other inks, and then other views, on the lines that need them."""

    reader: Reader
    match: MatchLines
    matcher: Matcher

    def __call__(self, lines: list[list[Ranked]]) -> list[list[Ranked]]:
        """Return the runs of each line, as they are or from a better reading."""
        lines, limits = [runs for runs in lines if runs], self.matcher.thresholds()
        wanted = [
            number
            for number, runs in enumerate(lines)
            if len(lines) <= FEW_LINES or runs[0].run.line.crop.frame.tilt > STEEPEST_LONE_LINE
        ]
        self._try_other_inks(lines, [n for n in wanted if self._fit(lines[n]) < limits.ill_fitted])
        for number in wanted:
            (run, ranking), *others = lines[number]
            if not others and run.can_be_named and ranking.closeness < limits.well_fitted:
                views = other_views(self.matcher.model, run.line)
                lines[number] = [self.matcher.ranked(replace(run, views=views))]
        return lines

    def _try_other_inks(self, lines: list[list[Ranked]], numbers: list[int]) -> None:
        """The ink may be something else: the fill within an outline, or white on many colors."""
        tries = [
            (number, Crop(line.crop.pixels, ink, line.crop.frame))
            for number, line in ((number, lines[number][0].run.line) for number in numbers)
            for ink in (cv2.bitwise_not(line.ink), *inks_on_colors(line.crop.pixels))
        ]
        readings = self.reader([crop for _, crop in tries], sure_of_ink=True)
        for (number, _), other in zip(tries, readings, strict=True):
            line = lines[number][0].run.line
            if other and other.columns.clarity >= line.columns.clarity:
                (runs,) = self.match([replace(other, row=line.row)])
                if runs and self._fit(runs) > self._fit(lines[number]) + BETTER_INK:
                    lines[number] = runs

    def _fit(self, runs: list[Ranked]) -> float:
        """Return how well the longest run fits its best face; less if it has very few letters."""
        run, ranking = max(runs, key=lambda ranked: ranked.run.length)
        if not run.can_be_named:
            return self.matcher.thresholds().ill_fitted
        return ranking.closeness - 0.2 / (run.evidence.letters + 1)
