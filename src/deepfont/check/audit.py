"""Judging whole pages and files."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Literal, NamedTuple, get_args

from deepfont.check.brand import Brand
from deepfont.check.judging import Status, judge, judge_name
from deepfont.results import Font, Line, Result

Outcome = Literal["off-brand", "unreadable", "unjudged", "on-brand"]
STATUSES: tuple[Status, ...] = get_args(Status)
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
"""Both are in order from the worst."""


class Finding(NamedTuple):
    """A font on a page, and its judgment."""

    status: Status
    reason: str
    font: Font | str
    """Only a name, for one of the result's `missing_without_runs`."""

    @property
    def missing_name(self) -> str | None:
        """A PDF's name for the font, if the PDF does not embed it."""
        return self.font if isinstance(self.font, str) else self.font.missing_name

    @property
    def lines(self) -> tuple[Line, ...]:
        """The font's runs."""
        return () if isinstance(self.font, str) else self.font.lines


class CheckedPage(NamedTuple):
    """A result, and its findings, which start with one for each of its `fonts`."""

    result: Result
    findings: list[Finding]

    @property
    def worst_first(self) -> list[Finding]:
        """The findings, in the order in which reports give them."""
        return sorted(self.findings, key=lambda finding: STATUSES.index(finding.status))

    @property
    def outcome(self) -> Outcome:
        """A page on which no text could be judged does not pass."""
        statuses = {finding.status for finding in self.findings}
        if "off-brand" in statuses:
            return "off-brand"
        if self.result.error:
            return "unreadable"
        return "on-brand" if "on-brand" in statuses else "unjudged"


class CheckedFile(NamedTuple):
    """The pages of one input."""

    path: str
    pages: list[CheckedPage]

    @property
    def outcome(self) -> Outcome:
        """The worst of the pages'. But a blank page does not keep a document from passing."""
        judged = {page.outcome for page in self.pages} - {"unjudged"}
        return min(judged, key=OUTCOMES.index, default="unjudged")


def check_page(result: Result, brand: Brand) -> CheckedPage:
    """Judge each font of a result."""
    findings = [Finding(*judge(font, brand), font) for font in result.fonts]
    findings += [Finding(*judge_name(name, brand), name) for name in result.missing_without_runs]
    return CheckedPage(result, findings)


def check_files(results: Iterable[Result], brand: Brand) -> Iterator[CheckedFile]:
    """Yield each file when all of its pages have come."""
    for path, pages in groupby(results, lambda result: result.path):
        yield CheckedFile(path or "image", [check_page(page, brand) for page in pages])
