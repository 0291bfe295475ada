"""What can be downloaded for a family, or for any name that a user may type."""

import re
import unicodedata
from typing import NamedTuple

from deepfont.fonts.faces import did_you_mean, name_key
from deepfont.fonts.families import BUILT_IN, known_families
from deepfont.fonts.pdf_names import STYLE_WORD, face_from_pdf_name

MOST_ALTERNATIVES = 3
WIDTH = "(semi|extra|ultra)?(condensed|narrow|expanded|extended|wide)"
SIZE = r"[\d.]+pt"
PLAIN_STYLE = re.compile(rf"({STYLE_WORD}|[1-9][05]0)*")
ANY_STYLE = re.compile(rf"({STYLE_WORD}|[1-9][05]0|{WIDTH}|{SIZE}|display)*")
LONGEST_STYLE = 6  # words


class Offer(NamedTuple):
    """The way to get a family. If it has neither a package nor alternatives, there is none."""

    family: str
    """The family that the package holds: the one that was asked for, or else its twin."""
    package: str | None = None
    alternatives: tuple[str, ...] = ()
    """Open families to use in place of one that is commercial or freeware."""


class Choice(NamedTuple):
    """One reading of a typed name."""

    family: str
    offer: Offer
    cut: str = ""
    """The style, if it names a width or an optical size. Packages have only the usual ones."""


def offer_for(family: str) -> Offer:
    """Say what can be downloaded for a built-in family. This does not use the network."""
    known, family = known_families(), family.removesuffix(BUILT_IN)
    facts = known.get(family)
    if not facts or not facts.is_open:
        return Offer(family, None, (facts and facts.free_alternatives) or _stand_ins(family))
    # A font for another script often borrows its Latin letters, but seldom all of their faces.
    twins = [name for name in facts.twins if facts.other_script or not known[name].other_script]
    twins.sort(key=lambda name: -known[name].popularity)
    source = next((name for name in (family, *twins) if known[name].package), family)
    return Offer(source, known[source].package)


def choices_for(name: str) -> list[Choice]:
    """List what a family's or a face's name may mean, in the order to try them.

    Fontsource has more families than the table, so a name that is not there gets a guessed package.
    """
    name, spellings = name.replace(BUILT_IN, ""), _spellings()
    words = name.replace("-", " ").split()
    choices: list[Choice] = []
    for end in range(len(words), max(len(words) - LONGEST_STYLE - 1, 0), -1):
        family, style = " ".join(words[:end]), " ".join(words[end:])
        if not ANY_STYLE.fullmatch(name_key(style)):
            continue
        cut = "" if PLAIN_STYLE.fullmatch(name_key(style)) else style
        if name_key(family) in spellings:
            return [*choices, *_known(spellings[name_key(family)], cut)]
        if not re.fullmatch(f"{PLAIN_STYLE.pattern}|{SIZE}", name_key(words[end - 1])):
            choices.append(Choice(family, _guess(family), cut))
    if (face := face_from_pdf_name(name)) and name_key(face.family) in spellings:
        return _known(spellings[name_key(face.family)], "")
    return choices or [Choice(name, _guess(name))]


def why_not(choice: Choice) -> str:
    """Say why a choice cannot be downloaded, and what to do instead."""
    family, facts = choice.family, known_families().get(choice.family)
    if alternatives := choice.offer.alternatives:
        ways = ", or ".join(map(_way_to, alternatives))
        kind = "a free" if not facts or facts.is_commercial else "an open"
        return f"{no_package(family)}; for {kind} alternative, {ways}"
    if not facts:
        return f"Fontsource does not have {family!r}{did_you_mean(family, _spellings())}"
    return no_package(family) + (f"; get it from {facts.url}" if facts.url else "")


def no_package(family: str) -> str:
    """Say why a family in the table, or one that the table has stand-ins for, has no package."""
    facts = known_families().get(family)
    if not facts or facts.is_commercial:
        return f"{family} is a commercial font"
    return f"{family} is {'' if facts.is_open else 'freeware, which is '}not on Fontsource"


def namesake_of(family: str) -> str | None:
    """Return the family that may have a face of this name, as Archivo has "Archivo Black"."""
    other, _, last_word = family.rpartition(" ")
    is_style = re.fullmatch(STYLE_WORD, name_key(last_word))
    return other if is_style and other in known_families() else None


def package_name(family: str) -> str:
    """Return a name in the form that Fontsource's packages have, such as "pt-serif"."""
    plain = unicodedata.normalize("NFKD", family).encode("ascii", "ignore").decode()
    return re.sub(r"[^a-z0-9]+", "-", plain.lower()).strip("-")


def _way_to(family: str) -> str:
    if offer_for(family).package:
        return f'run deepfont get "{family}"'
    return f"get {family} from {known_families()[family].url}"


def _known(family: str, cut: str) -> list[Choice]:
    """Return the choices for a name that the table has, as a family or in another's row."""
    known, offer = known_families(), offer_for(family)
    if family in known or offer.alternatives:
        return [Choice(family, offer, cut)]
    same = next(offer_for(name) for name, facts in known.items() if family in facts.aliases)
    own = [] if same.package == _guess(family).package else [Choice(family, _guess(family), cut)]
    return [*own, Choice(family, same, cut)]


def _guess(family: str) -> Offer:
    name = package_name(family)
    return Offer(family, f"@fontsource/{name}" if name else None)


def _stand_ins(family: str) -> tuple[str, ...]:
    known = known_families()
    names = [name for name, facts in known.items() if family in facts.stands_in_for]
    names.sort(key=lambda name: (not known[name].package, -known[name].popularity))
    return tuple(names[:MOST_ALTERNATIVES])


def _spellings() -> dict[str, str]:
    known = known_families()
    others = [name for facts in known.values() for name in (*facts.stands_in_for, *facts.aliases)]
    return {name_key(name): name for name in (*others, *known)}
