"""Users' text, made safe to print."""

import re
from collections.abc import Sequence

# `str.isprintable` is too strict here. It also refuses the spaces, joiners and newer emoji that
# ordinary file names have.
UNSAFE = re.compile(
    r"""[\x00-\x1f\x7f-\x9f]          # Control characters can steer a terminal.
      | [\u2028\u2029]                # These end a line.
      | [\u202a-\u202e\u2066-\u2069]  # These can reorder the rest of a line.
      | [\ud800-\udfff]               # These stand for bytes of a file's name that are not UTF-8.
    """,
    re.VERBOSE,
)


def printable(text: str) -> str:
    """Spell out control characters, so that a file or font name cannot steer a terminal."""
    return UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def shortened(text: str, length: int) -> str:
    """Cut text to `length` characters, of which the last three then say so."""
    return text if len(text) <= length else text[: length - 3] + "..."


def counted(number: int, noun: str) -> str:
    """Put a number before a noun."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Sequence[str], most: int) -> str:
    """Join the first names, and count the others."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def encodable(text: str) -> str:
    """Spell out only what UTF-8 cannot hold. A file's name need not be valid Unicode."""
    return text.encode(errors="backslashreplace").decode()
