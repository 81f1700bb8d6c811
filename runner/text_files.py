"""Reads the files that users write by hand."""

from pathlib import Path

from .errors import Misuse


def read_text(path: Path, what: str, most_bytes: int) -> str:
    """Without a byte-order mark, and with LF line ends."""
    try:
        if path.stat().st_size > most_bytes:
            raise Misuse(f"the {what} {path} is larger than the limit of {most_bytes >> 20} MB")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise Misuse(f"cannot read the {what} {path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        raise Misuse(f"the {what} {path} is not UTF-8 text, at byte {error.start}") from None
