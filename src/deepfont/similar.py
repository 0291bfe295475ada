"""The open designs that are nearest to a font which a user names, or gives as a file."""

from dataclasses import asdict
from pathlib import Path

from deepfont.engine.catalog.store import MAIN, Catalog
from deepfont.engine.matching.choices import choose_faces, most_regular
from deepfont.engine.matching.designs import Designs
from deepfont.engine.matching.lookalikes import Lookalikes, Sample, evidence_of
from deepfont.engine.model.folder import Model
from deepfont.fonts.alphabets import CJK, Alphabet
from deepfont.fonts.faces import name_key
from deepfont.results import Similar


class SimilarFonts:
    """Finds lookalikes among the `designs` on offer."""

    def __init__(self, model: Model, catalog: Catalog, designs: Designs) -> None:
        self._model, self._catalog, self._designs = model, catalog, designs
        self._lookalikes = Lookalikes(catalog, designs)

    def to_name(self, name: str, top: int) -> list[Similar]:
        """Return the designs nearest to a face, or to a family's most regular face.

        An open family is not listed as its own lookalike. A commercial font that the catalog lacks
        stands for its best-known clone, which is then listed first.
        """
        faces, families, own = self._designs.faces, self._designs.families, self._designs.own
        numbers = choose_faces(faces, families, [name])
        family = max((faces[n].family for n in numbers), key=lambda other: families[other].renown)
        numbers.sort(key=lambda number: number not in own)
        face = most_regular(faces, (n for n in numbers if faces[n].family == family))
        facts = families[family]
        is_clone = name_key(name) in map(name_key, facts.stands_in_for)
        left_out = set() if is_clone else {family, *facts.twins} if facts.is_open else {family}
        blocks = self._catalog.blocks.items()
        scripts = [script for script, block in blocks if block.has_letters(face)]
        sample = self._lookalikes.sample_of_face(face, self._alphabet(scripts))
        return self._nearest(sample, top, left_out)

    def to_file(self, path: Path, top: int) -> list[Similar]:
        """Return the designs nearest to the most regular face in a font file."""
        from deepfont.fonts.folders import no_fonts
        from deepfont.indexing.entries import index_fonts

        skipped: list[str] = []
        if not (entries := index_fonts([path], self._model, skipped)):
            raise no_fonts(skipped)
        faces = list(entries)
        font = entries[faces[most_regular(faces, range(len(faces)))]].description
        assert font
        scripts = {MAIN: font, **font.others}
        alphabet = self._alphabet([name for name, one in scripts.items() if one.glyphs.any()])
        sample = self._lookalikes.sample_of_letters(evidence_of(scripts[alphabet.script], alphabet))
        return self._nearest(sample, top, set())

    def _alphabet(self, scripts: list[str]) -> Alphabet:
        """Choose the script by which to compare a font: CJK if it has it, or else its first."""
        tunings, blocks = self._model.tunings, self._catalog.blocks
        usable = (
            s for s in (CJK.script, *tunings) if s in scripts and s in tunings and s in blocks
        )
        return tunings[next(usable, MAIN)].alphabet

    def _nearest(self, sample: Sample, top: int, left_out: set[str]) -> list[Similar]:
        found = []
        for pair in self._lookalikes.nearest(sample, top + len(left_out)):
            match = asdict(self._designs.match(*pair))
            if match["family"] not in left_out:
                found.append(Similar(similarity=match.pop("probability"), **match))
        return found[:top]
