"""Text for people: counts in words, and foreign text that cannot act on a terminal or a parser."""

import re

_SUSPECT = re.compile(r"[^ -~\n]")


def printable(text: str) -> str:
    """Spells control characters, lone surrogates and direction overrides as Python escapes."""
    return _SUSPECT.sub(lambda c: c[0] if c[0].isprintable() else ascii(c[0])[1:-1], text)


def printable_line(text: str) -> str:
    return printable(text).replace("\n", r"\n")


def counted(number: int, singular: str, plural: str | None = None) -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"
