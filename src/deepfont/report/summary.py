"""Summaries: the fonts of many pages, pooled so that each face is counted once."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

from deepfont.fonts.faces import Face
from deepfont.fonts.pdf_names import face_from_pdf_name, names_family
from deepfont.report.names import FAKED_BOLD, face_of, not_embedded, stated_face, stated_name
from deepfont.report.records import Record
from deepfont.report.sizes import common_sizes
from deepfont.report.text import counted, printable
from deepfont.results import Font, Match, Result, html_table, percent

LEAST_RIVAL = 0.05  # A match with less probability is not preferred for being common elsewhere.
MOST_SIZES = 4  # A table shows only the most used ones.
HEADS = "Font", "Sizes", "Words", "Pages", "Probability"
_Size = tuple[str, float]  # The unit is "pt" or "px".


@dataclass(frozen=True, slots=True)
class FontUse:
    """How much one font is used."""

    embedded_name: str | None
    missing_name: str | None
    family: str | None
    style: str | None
    weight: int | None
    italic: bool | None
    probability: float | None
    """The pages' probabilities for this design, averaged over its words."""
    unnamed_script: str | None
    """The script, for text whose font cannot be named."""
    words: int
    share: float
    sizes_pt: tuple[int, ...]
    """The most used comes first. Where the resolution is not known, they are in `sizes_px`."""
    sizes_px: tuple[int, ...]
    documents: int
    pages: int
    page_numbers: tuple[int, ...]
    """Empty in the summary of all documents."""

    @property
    def name(self) -> str:
        """The file's own name for the font, or else its match's."""
        matched = " ".join(filter(None, (self.family, self.style)))
        if name := self.embedded_name:
            named = face_from_pdf_name(name) or Face(name)
            is_bolder = (named.weight or 400) < FAKED_BOLD <= (self.weight or 0)
            is_restyled = is_bolder or (self.italic and not named.italic)
            agrees = not self.family or (names_family(name, self.family) and not is_restyled)
            return name if agrees else f"{name} (matched as {matched})"
        if self.missing_name:
            return not_embedded(self.missing_name, self.style)
        return matched or f"{self.unnamed_script} script"


@dataclass(frozen=True, slots=True, repr=False)
class Summary:
    """The fonts of one document, or of all if `path` is None. The most used comes first."""

    path: str | None
    pages: int
    errors: int
    words: int
    fonts: tuple[FontUse, ...]
    documents: tuple["Summary", ...] = ()
    """In what `summarize` returns, the summary of each document."""

    @property
    def counts(self) -> str:
        """The numbers of pages, words and any errors."""
        counts = [counted(self.pages, "page"), counted(self.words, "word")]
        return ", ".join(counts + [counted(self.errors, "error")] * bool(self.errors))

    def to_dict(self) -> Record:
        """Return the record that `deepfont identify --summary --jsonl` prints."""
        record = asdict(replace(self, documents=()))
        del record["documents"]
        return record

    def __repr__(self) -> str:
        path = self.path or "all documents"
        return f"<Summary of {printable(path)}: {self.counts}, {counted(len(self.fonts), 'font')}>"

    def _repr_html_(self) -> str:
        title = f"{self.path or 'All documents'}: {self.counts}"
        return html_table(title, HEADS, map(cells, self.fonts))


class _Key(NamedTuple):
    """What tells one font from another: a file's name and a face, or a face, or else a script."""

    embedded_name: str | None = None
    missing_name: str | None = None
    face: Face | None = None
    script: str | None = None


class _Sighting(NamedTuple):
    """What a summary needs of one font on one page."""

    page: int
    stated: _Key | None
    """None unless the file names the font."""
    script: str | None
    candidates: tuple[Match, ...]
    sizes: Counter[_Size]
    words: int


@dataclass(slots=True)
class _Use:
    """How much one face is used."""

    words: int = 0
    pages: set[tuple[int, int]] = field(default_factory=set)
    """Each has the number of its document, and its own."""
    sizes: Counter[_Size] = field(default_factory=Counter)
    support: defaultdict[Face, float] = field(default_factory=lambda: defaultdict(float))
    """For each face, the number of words that are expected to be in its design."""


_Uses = defaultdict[_Key, _Use]


def summarize(results: Iterable[Result] | Result) -> Summary:
    """Sum up the fonts of some pages. Those that follow each other with one path are a document."""
    *documents, total = summaries([results] if isinstance(results, Result) else results)
    return replace(total, documents=tuple(documents))


def summaries(results: Iterable[Result]) -> Iterator[Summary]:
    """Yield the summary of each document as soon as its pages end, and then the one of all."""
    everywhere: _Uses = defaultdict(_Use)
    totals = Counter[str]()
    for number, (path, pages) in enumerate(groupby(results, lambda result: result.path)):
        sightings, counts = [], Counter[str]()
        for result in pages:
            counts["errors" if result.error else "pages"] += 1
            sightings += [_sighting(result.page, font) for font in result.fonts]
        here: _Uses = defaultdict(_Use)
        for sighting, match in zip(sightings, _agreed(sightings), strict=True):
            for uses in here, everywhere:
                _count(uses, number, sighting, match)
        totals += counts
        yield _summary(path or "-", counts, here)
    yield _summary(None, totals, everywhere)


def _sighting(page: int, font: Font) -> _Sighting:
    sizes, words = Counter[_Size](), 0
    for run in font.lines:
        words += (count := len(run.words) or 1)
        if size := run.size_pt or run.size_px:
            sizes["pt" if run.size_pt else "px", size] += count
    rivals = (m for m in font.matches[1:] if m.probability >= LEAST_RIVAL)
    candidates = (font.matches[0], *(rivals if font.verdict != "confident" else ()))
    names = font.embedded_name, font.missing_name
    stated = _Key(*names, stated_face(font)) if stated_name(font) else None
    return _Sighting(page, stated, font.lines[0].script, candidates * font.is_named, sizes, words)


def _agreed(sightings: list[_Sighting]) -> Iterator[Match | None]:
    """Choose each font's match. Where a page is in doubt, the rest of its document decides."""
    usage: defaultdict[str, float] = defaultdict(float)
    for sighting in sightings:
        for match in sighting.candidates:
            usage[match.family] += sighting.words * match.probability
    for sighting in sightings:
        yield max(sighting.candidates, key=lambda m: m.probability * usage[m.family], default=None)


def _count(uses: _Uses, document: int, sighting: _Sighting, match: Match | None) -> None:
    face = face_of(match) if match else None
    use = uses[sighting.stated or _Key(face=face, script=None if face else sighting.script)]
    use.words += sighting.words
    use.pages.add((document, sighting.page))
    use.sizes += sighting.sizes
    if match and face:
        use.support[face] += sighting.words * match.probability


def _summary(path: str | None, counts: Counter[str], uses: _Uses) -> Summary:
    words, fonts = sum(use.words for use in uses.values()), []
    for key, use in sorted(uses.items(), key=lambda item: -item[1].words):
        face = max(use.support, key=use.support.__getitem__, default=None)
        fonts.append(
            FontUse(
                embedded_name=key.embedded_name,
                missing_name=key.missing_name,
                **(face._asdict() if face else dict.fromkeys(Face._fields)),
                probability=round(use.support[face] / use.words, 4) if face else None,
                unnamed_script=key.script,
                words=use.words,
                share=round(use.words / words, 4),
                sizes_pt=_sizes(use.sizes, "pt"),
                sizes_px=_sizes(use.sizes, "px"),
                documents=len({document for document, _ in use.pages}),
                pages=len(use.pages),
                page_numbers=tuple(sorted(page for _, page in use.pages)) if path else (),
            )
        )
    return Summary(path, counts["pages"], counts["errors"], words, tuple(fonts))


def _sizes(measured: Counter[_Size], unit: str) -> tuple[int, ...]:
    """List the sizes in one unit, with the most used first."""
    words = Counter({size: count for (own, size), count in measured.items() if own == unit})
    gathered = Counter[int]()
    for size, common in common_sizes(words).items():
        gathered[round(common)] += words[size]
    return tuple(size for size, _ in gathered.most_common())


def cells(font: FontUse) -> list[str]:
    """Return a font's row in a table that has `HEADS`."""
    sizes = [
        ", ".join([*map(str, sorted(sizes[:MOST_SIZES])), *["..."] * (len(sizes) > MOST_SIZES)])
        + f" {unit}"
        for unit, sizes in (("pt", font.sizes_pt), ("px", font.sizes_px))
        if sizes
    ]
    return [
        font.name,
        "; ".join(sizes),
        percent(font.share),
        _ranges(font.page_numbers) or f"{font.pages:,} in all",
        "" if font.probability is None else percent(font.probability),
    ]


def _ranges(numbers: Iterable[int]) -> str:
    """Write rising numbers as `--pages` takes them."""
    stretches = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    runs = [[number for _, number in stretch] for _, stretch in stretches]
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
