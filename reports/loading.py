"""Reads a report.json that this release or an earlier one wrote."""

from pathlib import Path

import msgspec

from .record import FORMAT, Report

MOST_BYTES = 256 * 2**20


class BadReport(Exception):
    """Names the file, the place in it and the cause."""


class _Versioned(msgspec.Struct):
    format: int


def load(path: Path) -> Report:
    try:
        text = _read(path)
        # The number comes first, since a newer format may differ in any other field.
        version = msgspec.json.decode(text, type=_Versioned).format
        if version != FORMAT:
            raise ValueError(f"it has format {version}, and this opconform reads format {FORMAT}")
        return msgspec.json.decode(text, type=Report)
    except OSError as error:
        raise BadReport(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, RecursionError, msgspec.MsgspecError) as error:
        raise BadReport(f"{path} is not a usable report: {error}") from None


def _read(path: Path) -> str:
    if path.stat().st_size <= MOST_BYTES:
        # A pipe has no size, so the read is bounded too.
        with path.open(encoding="utf-8-sig", newline="") as file:
            text = file.read(MOST_BYTES + 1)
        if len(text) <= MOST_BYTES:
            return text
    raise ValueError(f"it is larger than the limit of {MOST_BYTES >> 20} MB")
