"""Shows how far a run is: a bar on a terminal, and plain lines in a log."""

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn


class RunProgress:
    def __init__(self, total: float) -> None:
        self._console = Console(stderr=True, highlight=False, markup=False)
        columns = (
            BarColumn(),
            TaskProgressColumn(),
            TimeElapsedColumn(),
            TextColumn("{task.description}"),
        )
        quiet = not self._console.is_terminal
        self._bar = Progress(*columns, console=self._console, transient=True, disable=quiet)
        self._task = self._bar.add_task("starting workers", total=total)
        self._total, self._done = total, 0.0

    def __enter__(self) -> "RunProgress":
        if self._console.is_terminal:
            self._bar.start()
        return self

    def __exit__(self, *error: object) -> None:
        if self._console.is_terminal:
            self._bar.stop()

    def advance(self, work: float, compared: int, findings: int) -> None:
        status = f"{compared:,} calls compared, {findings} finding{'s' * (findings != 1)}"
        self._bar.update(self._task, advance=work, description=status)
        before, self._done = self._done, self._done + work
        tenths = [int(10 * done / self._total + 1e-9) for done in (before, self._done)]
        if not self._console.is_terminal and tenths[0] != tenths[1]:
            self._console.print(f"{self._done / self._total:4.0%}  {status}")
