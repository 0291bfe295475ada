"""Pooling the fonts of many pages, so that each face is counted once."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from deepfont.fonts.faces import Face
from deepfont.report.names import embedded_face
from deepfont.report.records import Record
from deepfont.report.sizes import common_sizes
from deepfont.results import Font, Match, Result

LEAST_RIVAL = 0.05  # A match with less probability is not preferred for being common elsewhere.
_Size = tuple[str, float]  # The unit is "pt" or "px".


class _Sighting(NamedTuple):
    """What a summary needs of one font on one page."""

    page: int
    pdf_name: str | None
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


_Uses = defaultdict[tuple[str | None, Face | None, str | None], _Use]
"""The key is a PDF's name for a font, or a matched face, or a script that cannot be named."""


def summaries(results: Iterable[Result]) -> Iterator[Record]:
    """Yield a record for each document as its pages end, and then one for all of them."""
    everywhere: _Uses = defaultdict(_Use)
    totals, all_missing = Counter[str](), set[str]()
    for number, (path, pages) in enumerate(groupby(results, lambda result: result.path)):
        sightings, counts, missing = [], Counter[str](), set[str]()
        for result in pages:
            counts["errors" if result.error else "pages"] += 1
            missing.update(result.missing_fonts)
            sightings += [_sighting(result.page, font) for font in result.fonts]
        here: _Uses = defaultdict(_Use)
        for sighting, match in zip(sightings, _agreed(sightings), strict=True):
            for uses in here, everywhere:
                _count(uses, number, sighting, match)
        totals += counts
        all_missing |= missing
        yield _summary(path or "-", counts, missing, here)
    yield _summary(None, totals, all_missing, everywhere)


def _sighting(page: int, font: Font) -> _Sighting:
    sizes, words = Counter[_Size](), 0
    for run in font.lines:
        words += (count := len(run.words) or 1)
        if size := run.size_pt or run.size_px:
            sizes["pt" if run.size_pt else "px", size] += count
    rivals = (m for m in font.matches[1:] if m.probability >= LEAST_RIVAL)
    candidates = (font.matches[0], *(rivals if font.verdict != "confident" else ()))
    name = font.missing_name or (font.embedded_name if embedded_face(font) else None)
    return _Sighting(page, name, font.lines[0].script, candidates * font.is_named, sizes, words)


def _agreed(sightings: list[_Sighting]) -> Iterator[Match | None]:
    """Choose each font's match. Where a page is in doubt, the rest of its document decides."""
    usage: defaultdict[str, float] = defaultdict(float)
    for sighting in sightings:
        for match in sighting.candidates:
            usage[match.family] += sighting.words * match.probability
    for sighting in sightings:
        yield max(sighting.candidates, key=lambda m: m.probability * usage[m.family], default=None)


def _count(uses: _Uses, document: int, sighting: _Sighting, match: Match | None) -> None:
    face = Face(match.family, match.style, match.weight, match.italic) if match else None
    name = sighting.pdf_name
    use = uses[name, None if name else face, None if name or face else sighting.script]
    use.words += sighting.words
    use.pages.add((document, sighting.page))
    use.sizes += sighting.sizes
    if match and face:
        use.support[face] += sighting.words * match.probability


def _summary(path: str | None, counts: Counter[str], missing: set[str], uses: _Uses) -> Record:
    words, fonts = sum(use.words for use in uses.values()), []
    for (name, _, script), use in sorted(uses.items(), key=lambda item: -item[1].words):
        face = max(use.support, key=use.support.__getitem__, default=None)
        fonts.append(
            {
                "embedded_name": None if name in missing else name,
                "missing_name": name if name in missing else None,
                **(face._asdict() if face else dict.fromkeys(Face._fields)),
                "probability": round(use.support[face] / use.words, 4) if face else None,
                "unnamed_script": script,
                "words": use.words,
                "share": round(use.words / words, 4),
                "sizes_pt": _sizes(use.sizes, "pt"),
                "sizes_px": _sizes(use.sizes, "px"),
                "documents": len({document for document, _ in use.pages}),
                "pages": len(use.pages),
                "page_numbers": sorted(page for _, page in use.pages) if path else [],
            }
        )
    facts = {"pages": counts["pages"], "errors": counts["errors"], "words": words}
    return {"path": path, **facts, "fonts": fonts}


def _sizes(measured: Counter[_Size], unit: str) -> list[int]:
    """List the sizes in one unit, with the most used first."""
    words = Counter({size: count for (own, size), count in measured.items() if own == unit})
    gathered = Counter[int]()
    for size, common in common_sizes(words).items():
        gathered[round(common)] += words[size]
    return [size for size, _ in gathered.most_common()]
