"""Shows how far a run is: a bar on a terminal, and plain lines in a log."""

import contextlib
import threading
import time
from collections.abc import Iterator

import click
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from ...reports.plain_text import counted, printable_line
from ...reports.record import Report

# CI servers take a long silence for a hang.
_LONGEST_SILENCE = 60
_SLOW_START = 0.8


@contextlib.contextmanager
def said_if_slow(what: str) -> Iterator[None]:
    """For the work before a run has a size. A mistake in the options shows sooner, and alone."""
    timer = threading.Timer(_SLOW_START, click.echo, [f"{0:4.0%}  {what}"], {"err": True})
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        # The run forks next, which a live thread would make unsafe.
        timer.join()


def status(report: Report, unreported: int = 0) -> str:
    """`unreported` calls were compared by units that have not ended."""
    compared = unreported + sum(result.compared for result in report.results)
    new = sum(finding.status == "new" for finding in report.findings)
    return f"{compared:,} calls compared, {counted(new, 'finding')}"


class RunProgress:
    def __init__(self, total: float) -> None:
        self._console = Console(stderr=True, highlight=False, markup=False, emoji=False)
        columns = (
            BarColumn(20),
            TaskProgressColumn(),
            TimeElapsedColumn(),
            TextColumn("{task.description}"),
        )
        quiet = not self._console.is_terminal
        self._bar = Progress(*columns, console=self._console, transient=True, disable=quiet)
        self._total, self._done, self._spoke = max(total, 1e-9), 0.0, time.monotonic()
        self._task = self._bar.add_task("starting workers", total=self._total)
        if quiet:
            self.say(f"{0:4.0%}  starting workers")

    def __enter__(self) -> "RunProgress":
        if self._console.is_terminal:
            self._bar.start()
        return self

    def __exit__(self, *error: object) -> None:
        if self._console.is_terminal:
            self._bar.stop()

    def reach(self, done: float, text: str) -> None:
        before, self._done = self._done, min(done, self._total)
        self._bar.update(self._task, completed=self._done, description=text)
        tenths = [int(10 * done / self._total + 1e-9) for done in (before, self._done)]
        is_overdue = time.monotonic() - self._spoke > _LONGEST_SILENCE
        is_due = tenths[0] != tenths[1] or is_overdue or before == 0 < self._done
        if is_due and not self._console.is_terminal:
            self._spoke = time.monotonic()
            self.say(f"{self._done / self._total:4.0%}  {text}")

    def say(self, text: str) -> None:
        for line in text.splitlines():
            self._console.print(printable_line(line), soft_wrap=True)
