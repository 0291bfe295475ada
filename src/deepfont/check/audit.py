"""Checking files against a brand."""

import os
from collections import Counter, deque
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
from itertools import groupby
from pathlib import Path

from deepfont.batch.inputs import list_tasks, piped_task
from deepfont.batch.job import Job
from deepfont.batch.running import run_tasks
from deepfont.batch.tasks import Task
from deepfont.check.brand import Brand, choose_brand
from deepfont.check.findings import (
    COLORS,
    OUTCOMES,
    CheckedFile,
    CheckedPage,
    Finding,
    FoundFont,
    Outcome,
    checked_file,
    families_found,
)
from deepfont.check.html import check_html, with_pictures, without_surplus_pictures
from deepfont.check.judging import judge, judge_name
from deepfont.check.logos import Logo, read_logo
from deepfont.check.records import check_text
from deepfont.errors import DataError
from deepfont.identifier import FontIdentifier
from deepfont.io.files import PathLike
from deepfont.io.loading import ImageSource
from deepfont.io.pixels import Pixels
from deepfont.report.outputs import check_output, is_own_file, write_text
from deepfont.report.plot import Mark
from deepfont.report.plot_files import save_plot, with_plots
from deepfont.report.progress import page_progress
from deepfont.report.text import counted
from deepfont.results import Font, Line, Result, html_table

FORMATS = "html", "csv", "json", "jsonl"


@dataclass(frozen=True, slots=True, repr=False)
class Report:
    """What a check found in each of its files."""

    brand: Brand
    files: tuple[CheckedFile, ...]
    logos: tuple[str, ...] = ()
    """The names of the pictures whose lettering was allowed."""
    day: date = field(default_factory=date.today)

    @property
    def outcome(self) -> Outcome:
        """The outcome of the worst file."""
        return self.worst_first[0].outcome

    @property
    def passed(self) -> bool:
        """Whether every file is on-brand."""
        return self.outcome == "on-brand"

    @property
    def worst_first(self) -> list[CheckedFile]:
        """The files, in the order in which reports give them."""
        return sorted(self.files, key=lambda file: OUTCOMES.index(file.outcome))

    @property
    def outcomes(self) -> Counter[Outcome]:
        """How many files had each outcome."""
        return Counter(file.outcome for file in self.files)

    @property
    def fonts(self) -> list[FoundFont]:
        """The families that were found, the worst first, with their licenses, counts and files."""
        return families_found(self.files)

    @property
    def headline(self) -> str:
        """How many files did not pass."""
        failing = len(self.files) - self.outcomes["on-brand"]
        count = counted(len(self.files), "file")
        return f"{failing:,} of {count} did not pass" if failing else "every file passed"

    def render(self, kind: str = "html") -> str:
        """Return the report as "html", "csv", "json" or "jsonl"."""
        return "".join(self._pieces(kind))

    def save(self, path: PathLike) -> None:
        """Write the report in the format that `path` ends in.

        Raises DataError if `path` holds anything but an earlier report.
        """
        pieces = self._pieces(kind := Path(path).suffix[1:].lower())
        check_output(Path(path), kind)
        write_text(pieces, Path(path))

    def _pieces(self, kind: str) -> Iterator[str]:
        if kind not in FORMATS:
            raise DataError(f"a report is one of {', '.join(FORMATS)}, not {kind!r}")
        return check_html(self) if kind == "html" else check_text(self.files, kind)

    def __repr__(self) -> str:
        return f"<Report: {self.outcome}, {self.headline}>"

    def _repr_html_(self) -> str:
        files = [(file.outcome, file.path, file.problem) for file in self.worst_first]
        fonts = [(f.status, f.name, f.license, f.runs, len(f.files)) for f in self.fonts]
        return html_table(
            f"Font check: {self.headline}", ("Result", "Font", "License", "Runs", "Files"), fonts
        ) + html_table("Files", ("Result", "File", "Problem"), files)


def check(
    paths: PathLike | Iterable[PathLike] | Mapping[str, bytes],
    families: Iterable[str] = (),
    *,
    catalog: PathLike | None = None,
    allow: ImageSource | list[ImageSource] | tuple[ImageSource, ...] = (),
    strict: bool = False,
    pages: Container[int] | None = None,
    box: Sequence[float] | None = None,
    model: PathLike | None = None,
    identifier: FontIdentifier | None = None,
    jobs: int | None = None,
    plot: PathLike | None = None,
    pictures: bool = True,
    progress: bool | None = None,
    stream: Callable[[Iterator[CheckedFile]], object] | None = None,
) -> Report:
    """Check that all the text in some files and folders is in a brand's `families` or `catalog`.

    `paths` may also map names to the bytes of files. Most arguments mean what the options of
    `deepfont check` do. An `identifier` that was made `with_builtin` saves loading the model, and
    takes the place of `catalog`, `model` and `jobs`. Without `pictures`, an HTML report has none.
    Unless `progress` is None, errors are printed as they come, and if it is true, also a bar.
    `stream` is given the files as they are done, and the report then keeps none of their pages.
    Raises DataError for an unknown family.
    """
    folder, own_fonts, plots = (None if p is None else Path(p) for p in (model, catalog, plot))
    region = None if box is None else tuple(box)
    job = Job(folder, catalog=own_fonts, with_builtin=True, box=region, loaded=identifier)
    workers = 1 if identifier else jobs or 1
    identifier = job.identifier
    names = (families,) if isinstance(families, str) else tuple(families)
    brand = choose_brand(identifier.engine.designs, names, strict=strict)
    allowed = allow if isinstance(allow, list | tuple) else [allow]
    logos = tuple(read_logo(picture, identifier) for picture in allowed)
    tasks = _tasks(paths, pages, plots)
    job = job if workers > 1 else replace(job, loaded=identifier)
    checked = run_tasks(job, tasks, workers, partial(_finish, brand, logos, pictures))
    files: list[CheckedFile] = []

    def gathered(announce: Callable[[Result], object] | None) -> Iterator[CheckedFile]:
        announced = (page for page in checked if not announce or announce(page.result))
        for path, own in groupby(announced, lambda page: page.result.path):
            file = checked_file(path or "image", tuple(without_surplus_pictures(own)))
            files.append(replace(file, pages=()) if stream else file)
            yield file

    inputs = [task.name for task in tasks]
    with nullcontext() if progress is None else page_progress(inputs, progress) as announce:
        coming = gathered(announce)
        if stream:
            stream(coming)
        deque(coming, maxlen=0)
    return Report(brand, tuple(files), tuple(logo.name for logo in logos))


def check_page(
    result: Result, brand: Brand, logos: Sequence[Logo] = (), pixels: Pixels | None = None
) -> CheckedPage:
    """Judge each font of a result. The runs that are a logo's lettering become a font apart."""
    findings = []
    for font in result.fonts:
        judgment = judge(font, brand)
        if not logos or pixels is None or judgment.status == "on-brand":
            findings.append(Finding(*judgment, font))
            continue
        for logo, part in _by_logo(font, logos, pixels):
            if logo:
                findings.append(Finding("on-brand", "This lettering is allowed.", part, logo))
            else:
                findings.append(Finding(*judge(part, brand), part))
    fonts = tuple(finding.font for finding in findings if isinstance(finding.font, Font))
    findings += [Finding(*judge_name(name, brand), name) for name in result.missing_without_runs]
    return CheckedPage(replace(result, fonts=fonts), tuple(findings))


def _by_logo(
    font: Font, logos: Sequence[Logo], pixels: Pixels
) -> Iterator[tuple[str | None, Font]]:
    parts: dict[str | None, list[Line]] = {}
    for line in font.lines:
        name = next((logo.name for logo in logos if logo.shows(line, pixels)), None)
        parts.setdefault(name, []).append(line)
    return ((name, replace(font, lines=tuple(lines))) for name, lines in parts.items())


def _tasks(
    paths: PathLike | Iterable[PathLike] | Mapping[str, bytes],
    pages: Container[int] | None,
    plots: Path | None,
) -> list[Task]:
    if isinstance(paths, Mapping):
        tasks = [piped_task(name, data)._replace(pages=pages) for name, data in paths.items()]
    else:
        given = [paths] if isinstance(paths, str | os.PathLike) else paths
        names = [os.fspath(path) for path in given]
        tasks = list_tasks(names, pages, leave_out=partial(is_own_file, plots=plots))
    if not tasks:
        raise DataError("there are no files to check")
    return with_plots(tasks, plots) if plots else tasks


def _finish(
    brand: Brand,
    logos: Sequence[Logo],
    pictures: bool,
    task: Task,
    result: Result,
    pixels: Pixels | None,
) -> CheckedPage:
    page = check_page(result, brand, logos, pixels)
    marks = [Mark(f"{f.status}: {f.name}", COLORS[f.status], f.lines) for f in page.worst_first]
    save_plot(task, result, pixels, marks)
    return with_pictures(page, pixels) if pictures and pixels is not None else page
