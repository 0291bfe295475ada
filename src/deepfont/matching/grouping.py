"""Gathering the runs of a page that are in one face, so that their evidence is pooled."""

from collections.abc import Callable, Sequence

import numpy as np

from deepfont.matching.engine import Group, Ranking, Sighting
from deepfont.matching.evidence import Evidence

LIKE_LETTERS = 0.84  # the cosine between two runs' letters that joins fonts in no catalog
UNLIKE_LETTERS = 0.55
FEWEST_SHARED = 3  # different letters, for that cosine to count
FAMILIAR_ODDS = 6.0  # log odds for a face that is already on the page, against a new one
CLOSE_ENOUGH = 0.63  # the similarity under which a face does not explain a run at all
IN_CATALOG = 0.87  # the similarity over which a run's font is probably in the catalog
LONE_LETTER = 0.945  # the same for one letter, which some face or other always resembles
FEWEST_LETTERS = 2.5  # fewer, if they are like nothing else on the page, are marks or icons
SHORTEST_FOREIGN = 1.7  # heights of a run in another script; two CJK characters are longer


class _Pool:
    """A group as it grows."""

    def __init__(self, number: int, run: Sighting[Evidence], score: Callable[[Evidence], Ranking]):
        self.members, self.evidence, self.script = [number], run.evidence, run.script
        self.longest = run.evidence.letters
        """The letters in its longest run."""
        self._score = score
        self._ranking, self._ranked_letters = run.ranking, run.evidence.letters

    def take(self, other: "_Pool") -> None:
        self.members += other.members
        self.evidence += other.evidence
        self.longest = max(self.longest, other.longest)

    def ranking(self, slack: float = 2.0) -> Ranking:
        """Rank the faces again only if the letters have grown by more than the factor `slack`."""
        if self._ranking is None or self.evidence.letters > slack * self._ranked_letters:
            self._ranking, self._ranked_letters = self._score(self.evidence), self.evidence.letters
        return self._ranking

    @property
    def face(self) -> int:
        return int(self.ranking().log_odds.argmax())

    def closeness(self, face: int | None = None) -> float:
        similarity = self.ranking().similarity
        assert similarity is not None
        return float(similarity[self.face if face is None else face])


def group_runs(
    runs: Sequence[Sighting[Evidence]], score: Callable[[Evidence], Ranking]
) -> list[Group]:
    """Let each run, the longest first, join the group that it fits best or start its own."""
    pools = [_Pool(number, run, score) for number, run in enumerate(runs)]
    for _ in range(2):  # groups that began with different letters meet in the second round
        waiting, pools = sorted(pools, key=lambda pool: -pool.evidence.letters), []
        for pool in waiting:
            if home := _home(pool, [other for other in pools if other.script == pool.script]):
                home.take(pool)
            else:
                pools.append(pool)
    kept = [pool for pool in pools if len(runs) == 1 or not _is_stray(pool, runs)]
    # A few odd letters within a line, such as figures in another style, stay with their line.
    lines = {id(runs[n].frame): pool for pool in kept[::-1] for n in pool.members}
    for number in (n for pool in pools if pool not in kept for n in pool.members):
        if home := lines.get(id(runs[number].frame)):
            home.members.append(number)
    return [Group(sorted(pool.members), pool.ranking(slack=1)) for pool in kept]


def _home(run: _Pool, pools: list[_Pool]) -> _Pool | None:
    if not pools or run.script != "latin":  # faces in other scripts cannot be told apart
        return pools[0] if pools else None
    cosines, shared = run.evidence.likeness([pool.evidence for pool in pools])
    compared = shared >= FEWEST_SHARED
    nearest = int(np.where(compared, cosines, 0).argmax())
    likeness = cosines[nearest] * compared[nearest]

    odds, fits = run.ranking().likelihood, []
    assert odds is not None
    for pool, unlike in zip(pools, compared & (cosines < UNLIKE_LETTERS), strict=True):
        regret = float(odds.max() - odds[pool.face])
        explained = run.longest < 2 * FEWEST_LETTERS or run.closeness(pool.face) > CLOSE_ENOUGH
        allowed = FAMILIAR_ODDS * (1.5 if run.longest < FEWEST_LETTERS else 1)
        if explained and not unlike and regret < allowed:
            fits.append((regret - np.log(pool.evidence.letters) / 2, pool))
    if fits:
        return min(fits, key=lambda fit: fit[0])[1]
    if likeness >= LIKE_LETTERS and min(run.closeness(), pools[nearest].closeness()) < IN_CATALOG:
        return pools[nearest]
    return None


def _is_stray(pool: _Pool, runs: Sequence[Sighting[Evidence]]) -> bool:
    """Tell whether a group is more likely a few icons, or parts of a picture, than text."""
    members = [runs[member] for member in pool.members]
    if pool.script == "latin":
        letters = {c for run in members for *_, text in run.words for c in text if c.isalnum()}
        if pool.longest >= FEWEST_LETTERS or len(letters) > FEWEST_SHARED:
            return False
        return not letters or pool.closeness() < (IN_CATALOG if len(letters) > 1 else LONE_LETTER)
    return all(run.span[1] - run.span[0] < SHORTEST_FOREIGN * run.frame.height for run in members)
