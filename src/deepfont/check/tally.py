"""What is kept of each checked file for a report's overview."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from deepfont.check.audit import OUTCOMES, STATUSES, CheckedFile, Outcome
from deepfont.check.judging import Status
from deepfont.check.wording import font_name, why_unchecked
from deepfont.report.names import example_of


class FileSummary(NamedTuple):
    """A file's outcome, and its fonts."""

    path: str
    outcome: Outcome
    problem: str
    examples: dict[Status, dict[str, str]]
    """For each status, the names of the fonts that have it, and where each is first used."""


class Tally:
    """The summaries of the files that have passed through `noted`."""

    def __init__(self) -> None:
        self._files: list[FileSummary] = []
        self.runs = Counter[Status]()
        self.missing: dict[str, Status] = {}
        """The statuses of the fonts that PDFs name and do not embed."""

    @property
    def files(self) -> list[FileSummary]:
        """The files, the worst first."""
        return sorted(self._files, key=lambda file: OUTCOMES.index(file.outcome))

    @property
    def outcomes(self) -> Counter[Outcome]:
        """How many files had each outcome."""
        return Counter(file.outcome for file in self._files)

    def noted(self, files: Iterable[CheckedFile]) -> Iterator[CheckedFile]:
        """Pass files on, and count each."""
        for file in files:
            examples: dict[Status, dict[str, str]] = {status: {} for status in STATUSES}
            for result, findings in file.pages:
                page = f"page {result.page}: " if result.pages > 1 else ""
                for finding in findings:
                    self.runs[finding.status] += len(finding.lines)
                    if finding.missing_name:
                        self.missing[finding.missing_name] = finding.status
                    where = example_of(finding.lines) if finding.lines else "judged by its name"
                    examples[finding.status].setdefault(font_name(finding), page + where)
            self._files.append(FileSummary(file.path, file.outcome, why_unchecked(file), examples))
            yield file
