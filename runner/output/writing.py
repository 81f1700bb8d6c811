"""The output folder."""

import itertools
import json
import os
import re
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import msgspec
from rich.console import Console

from ...reports import html, junit, markdown, terminal
from ...reports.outcomes import Place
from ...reports.record import Report

_SAVE_SECONDS = 10
_SAVING_SHARE, _SHARE_WITH_NEWS = 0.02, 0.2


def is_file_name(name: str) -> bool:
    """Whether a record that may come from elsewhere names a file where findings keep theirs."""
    return bool(re.fullmatch(r"cases/[\w.-]+\.json|repros/[\w.-]+\.py", name))


def write(path: Path, contents: bytes) -> None:
    """A reader sees the old file or the new one, and never half of one."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        # Only a new file, so that a link in its place is not followed.
        draft.unlink(missing_ok=True)
        with draft.open("xb") as file:
            file.write(contents)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def free_stem(stem: str, is_taken: Callable[[str], bool]) -> str:
    stems = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    return next(name for name in stems if not is_taken(name))


class Unwritten:
    """Files for the output folder. What cannot be written stays in hand, for another try."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.files: dict[str, bytes] = {}

    def flush(self) -> None:
        for name in list(self.files):
            write(self._folder / name, self.files[name])
            del self.files[name]


class Saver:
    """Says when to write the reports again. That takes a while, so it gets a share of the time."""

    def __init__(self) -> None:
        self._saved, self._seconds = time.monotonic(), 0.0
        self.has_news = False

    @property
    def is_due(self) -> bool:
        pause = max(_SAVE_SECONDS, self._seconds / _SAVING_SHARE)
        if self.has_news:
            pause = self._seconds / _SHARE_WITH_NEWS
        return time.monotonic() - self._saved > pause

    @contextmanager
    def saving(self) -> Iterator[None]:
        began = time.monotonic()
        yield
        self._saved, self.has_news = time.monotonic(), False
        self._seconds = self._saved - began


def write_report(
    folder: Path, report: Report, seconds: Mapping[Place, float] | None = None
) -> None:
    # The record comes first, so that no fault in presenting it can lose a run's work.
    write(folder / "report.json", msgspec.json.format(as_json(report), indent=1) + b"\n")
    write(folder / "junit.xml", junit.render(report, seconds))
    write(folder / "summary.md", markdown.render(report).encode())
    write(folder / "report.html", html.render(report, folder).encode())


def as_json(record: msgspec.Struct) -> bytes:
    try:
        return msgspec.json.encode(record)
    except UnicodeEncodeError:
        # A path or flag that is not UTF-8 holds lone surrogates. Replacing them takes three more
        # copies of the record, so it is done only where it is needed.
        plain = msgspec.to_builtins(record, enc_hook=msgspec.json.decode)  # The hook is for `Raw`.
        text = json.dumps(plain, ensure_ascii=False).encode(errors="replace")
        return msgspec.json.encode(json.loads(text))


def show(folder: Path, report: Report) -> None:
    console = Console(highlight=False)
    for part in terminal.render(report, folder, console.width):
        console.print(part, soft_wrap=True)


def publish(folder: Path, report: Report) -> None:
    try:
        write_report(folder, report)
    finally:
        # Even if no file could be written.
        show(folder, report)
