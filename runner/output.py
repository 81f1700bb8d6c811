"""The output folder."""

import json
import os
import re
import tempfile
from pathlib import Path

import msgspec
from rich.console import Console

from ..reports import html, junit, markdown, terminal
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


def is_file_name(name: str) -> bool:
    """Whether a record that may come from elsewhere names a file where findings keep theirs."""
    return bool(re.fullmatch(r"cases/[\w.-]+\.json|repros/[\w.-]+\.py", name))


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
    write(folder / "report.json", msgspec.json.format(as_json(report), indent=1) + b"\n")
    write(folder / "junit.xml", junit.render(report))
    write(folder / "summary.md", markdown.render(report).encode())
    write(folder / "report.html", html.render(report, folder).encode())


def as_json(record: msgspec.Struct) -> bytes:
    # A path or flag that is not UTF-8 holds lone surrogates, which msgspec refuses.
    text = json.dumps(msgspec.to_builtins(record), ensure_ascii=False).encode(errors="replace")
    return msgspec.json.encode(json.loads(text))


def show(folder: Path, report: Report) -> None:
    console = Console(highlight=False)
    for part in terminal.render(report, folder, console.width):
        console.print(part, soft_wrap=True)


def publish(folder: Path, report: Report) -> None:
    write_report(folder, report)
    show(folder, report)
