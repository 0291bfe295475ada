"""Users' text, made safe to print."""


def printable(text: str) -> str:
    """Spell out control characters, so that a file or font name cannot steer a terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
