"""What a check finds: a judgment for each font of a page, and their sums for files."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

from deepfont.check.judging import Status
from deepfont.fonts.families import known_families
from deepfont.fonts.pdf_names import face_from_pdf_name
from deepfont.report.names import example_of, not_embedded, stated_name
from deepfont.report.text import counted
from deepfont.results import Font, Line, Result

Outcome = Literal["off-brand", "unreadable", "unjudged", "on-brand"]
STATUSES: tuple[Status, ...] = get_args(Status)
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
"""Both are in order from the worst."""
RED, AMBER, GREEN = "#d1242f", "#9a6700", "#1a7f37"
COLORS = {
    "off-brand": RED,
    "unreadable": RED,
    "unsure": AMBER,
    "unjudged": AMBER,
    "on-brand": GREEN,
}
UNIDENTIFIED = "Unidentified font"


@dataclass(frozen=True, slots=True)
class Finding:
    """A font on a page, and its judgment."""

    status: Status
    reason: str
    font: Font | str
    """Only a name, for one of the result's `missing_without_runs`."""
    logo: str | None = None
    """The name of the allowed picture whose lettering this is."""
    crop: bytes = field(default=b"", repr=False)
    """A JPEG file of some of its text."""

    @property
    def missing_name(self) -> str | None:
        """The file's name for the font, if the file does not embed it."""
        return self.font if isinstance(self.font, str) else self.font.missing_name

    @property
    def lines(self) -> tuple[Line, ...]:
        """The font's runs."""
        return () if isinstance(self.font, str) else self.font.lines

    @property
    def name(self) -> str:
        """What the reports call the font. The name of a mere lookalike would mislead."""
        font = self.font
        if self.logo:
            return f"Lettering of {self.logo}"
        if isinstance(font, str):
            return not_embedded(font, None)
        if font.missing_name:
            return not_embedded(font.missing_name, font.matches[0].style)
        if font.embedded_name or not font.is_named:
            return font.name
        if self.status == "on-brand" or font.verdict == "confident":
            return font.name
        return f"probably {font.name}" if font.verdict == "likely" else UNIDENTIFIED


@dataclass(frozen=True, slots=True)
class CheckedPage:
    """A result, and its findings, which start with one for each of its `fonts`."""

    result: Result
    findings: tuple[Finding, ...]
    picture: bytes = field(default=b"", repr=False)
    """A JPEG file of the page, if it did not pass."""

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


@dataclass(frozen=True, slots=True)
class FoundFont:
    """All the uses of a font that have one status, in a file or in a whole check."""

    name: str
    status: Status
    family: str | None
    """None if the font was not identified."""
    license: str | None
    runs: int
    files: tuple[str, ...]
    example: str
    """Some of its text, and where that is."""
    embedded: bool = True
    """False if a file only names the font."""
    crop: bytes = field(default=b"", repr=False)
    lookalike: str | None = field(default=None, repr=False)
    """The nearest family of an unidentified font, which tells it from other such fonts."""


@dataclass(frozen=True, slots=True, repr=False)
class CheckedFile:
    """One input, with its fonts, the worst first."""

    path: str
    outcome: Outcome
    problem: str
    """Which page could not be read, or that no text was judged. Otherwise it is empty."""
    fonts: tuple[FoundFont, ...]
    pages: tuple[CheckedPage, ...]

    def names(self, status: Status) -> list[str]:
        """Name the fonts that have a status. Those that were not identified are counted."""
        names = Counter(font.name for font in self.fonts if font.status == status)
        return [name if n == 1 else counted(n, name.lower()) for name, n in names.items()]

    def __repr__(self) -> str:
        return f"<CheckedFile {self.path!r}: {self.outcome}>"


def checked_file(path: str, pages: tuple[CheckedPage, ...]) -> CheckedFile:
    """Sum up a file's pages. The worst decides, but a blank one does not keep it from passing."""
    judged = {page.outcome for page in pages} - {"unjudged"}
    outcome: Outcome = min(judged, key=OUTCOMES.index) if judged else "unjudged"
    found = [_found(finding, page.result) for page in pages for finding in page.findings]
    problem = ""
    if failed := next((page.result for page in pages if page.result.error), None):
        problem = f"page {failed.page}: {failed.error}" if failed.pages > 1 else f"{failed.error}"
    elif outcome == "unjudged":
        problem = "none of its text could be judged" if found else "no text was found"
    fonts = [_joined(uses) for uses in _grouped(found, lambda font: font.name)]
    return CheckedFile(path, outcome, problem, tuple(fonts), pages)


def families_found(files: Iterable[CheckedFile]) -> list[FoundFont]:
    """Sum up the fonts of many files by family: the worst first, and then the most used."""
    families = []
    for uses in _grouped((font for f in files for font in f.fonts), lambda f: f.family or f.name):
        font = _joined(uses)
        hedge = "probably " * all(use.name.startswith("probably ") for use in uses)
        families.append(replace(font, name=hedge + font.family) if font.family else font)
    return sorted(families, key=lambda font: (STATUSES.index(font.status), -font.runs))


def _identity(finding: Finding) -> tuple[str | None, str | None]:
    """Return a font's family and license, as far as they are known."""
    font = finding.font
    if finding.logo or finding.name == UNIDENTIFIED:
        return None, None
    if isinstance(font, Font) and not stated_name(font):
        return (font.matches[0].family, font.matches[0].license) if font.is_named else (None, None)
    stated = font if isinstance(font, str) else font.name
    family = face.family if (face := face_from_pdf_name(stated)) else stated
    if isinstance(font, Font) and font.matches[0].family == family:  # It may be a user's own.
        return family, font.matches[0].license
    return family, known_families()[family].license if family in known_families() else None


def _found(finding: Finding, result: Result) -> FoundFont:
    font = finding.font
    nearest = font.matches[0].family if isinstance(font, Font) else None
    page = f"page {result.page}: " if result.pages > 1 else ""
    return FoundFont(
        finding.name,
        finding.status,
        *_identity(finding),
        runs=len(finding.lines),
        files=(result.path or "image",),
        example=page + (example_of(finding.lines) if finding.lines else "judged by its name"),
        embedded=not finding.missing_name,
        crop=finding.crop,
        lookalike=nearest if finding.name == UNIDENTIFIED else None,
    )


def _grouped(
    fonts: Iterable[FoundFont], name_of: Callable[[FoundFont], str]
) -> Iterable[list[FoundFont]]:
    groups: dict[Hashable, list[FoundFont]] = {}
    for font in sorted(fonts, key=lambda font: STATUSES.index(font.status)):
        groups.setdefault((font.status, name_of(font), font.lookalike), []).append(font)
    return groups.values()


def _joined(uses: list[FoundFont]) -> FoundFont:
    return replace(
        uses[0],
        runs=sum(use.runs for use in uses),
        files=tuple(dict.fromkeys(path for use in uses for path in use.files)),
        embedded=all(use.embedded for use in uses),
        crop=max(uses, key=lambda use: (bool(use.crop), use.runs)).crop,
    )
