"""The output folder."""

import os
import tempfile
from pathlib import Path

import msgspec

from ..reports.record import Report
from .errors import Misuse

_FOLDERS = ("cases", "repros")


def require_writable(folder: Path) -> None:
    try:
        for name in _FOLDERS:
            (folder / name).mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder / name).close()
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise Misuse(f"cannot write to --out {folder}: {error.strerror}") from None
    if (folder / "report.json").is_dir():
        raise Misuse(f"cannot write to --out {folder}: report.json is a folder")


def write(path: Path, contents: bytes) -> None:
    """A reader sees the old file or the new one, and never half of one."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    draft.write_bytes(contents)
    draft.replace(path)


def write_report(folder: Path, report: Report) -> None:
    write(
        folder / "report.json", msgspec.json.format(msgspec.json.encode(report), indent=1) + b"\n"
    )
