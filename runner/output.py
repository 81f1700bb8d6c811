"""The output folder."""

import json
import os
import tempfile
from pathlib import Path

import msgspec

from ..reports import html, junit, markdown
from ..reports.record import Report
from .errors import Misuse

_FOLDERS = ("cases", "repros")
_REPORTS = ("report.json", "junit.xml", "summary.md", "report.html")


def require_writable(folder: Path) -> None:
    try:
        for name in _FOLDERS:
            (folder / name).mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder / name).close()
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise Misuse(f"cannot write to --out {folder}: {error.strerror}") from None
    for name in _REPORTS:
        if (folder / name).is_dir():
            raise Misuse(f"cannot write to --out {folder}: {name} is a folder")


def write(path: Path, contents: bytes) -> None:
    """A reader sees the old file or the new one, and never half of one."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_bytes(contents)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_report(folder: Path, report: Report) -> None:
    # The record comes first, so that no fault in presenting it can lose a run's work.
    write(folder / "report.json", _record(report))
    write(folder / "junit.xml", junit.render(report))
    write(folder / "summary.md", markdown.render(report).encode())
    write(folder / "report.html", html.render(report, folder).encode())


def _record(report: Report) -> bytes:
    # A path or flag that is not UTF-8 holds lone surrogates, which msgspec refuses.
    text = json.dumps(msgspec.to_builtins(report), ensure_ascii=False).encode(errors="replace")
    return msgspec.json.format(msgspec.json.encode(json.loads(text)), indent=1) + b"\n"
