"""Units of work as pytest tests. pytest never loads this on its own, so it costs others nothing."""

import contextlib
import io
import itertools
import os
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click
import pytest
from rich.console import Console

from ..adapters.targets import Target
from ..adapters.workers.supervision import Supervisor, WorkerError
from ..properties.cases.verdicts import one_line
from ..properties.programs.searching import check_programs
from ..properties.search.checking import check_unit
from ..properties.search.units import NewFailure, Progress, Unit
from ..reports import terminal
from ..reports.findings import file_name
from ..reports.plain_text import printable_line
from ..reports.record import Demand, Report
from .baselines import reading
from .baselines.baseline import Baseline
from .errors import Misuse
from .output import writing
from .output.folder import claimed, refuse_link, withdraw_verdict
from .output.recording import Recorder, empty_report
from .planning.demands import demands, is_about, shortfall, unmet
from .planning.settings import Settings, keyword_settings, load_settings, out_folder
from .planning.units import plan, selected
from .pytest_options import CHOSEN

_SUPERVISORS = pytest.StashKey[dict[tuple[Target, float, int | None], Supervisor]]()
# Two selections in one session may hold the same unit, with other options.
_taken_folders: set[Path] = set()


def conformance_tests(**options: Any) -> Callable[..., None]:
    """A test for each api, target and property. Assign it to a name that starts with `test`.

    The options are those of [tool.opconform], and override the pyproject.toml above the caller.
    """
    caller = Path(sys._getframe(1).f_code.co_filename).absolute()
    options |= CHOSEN
    try:
        settings = load_settings(caller.parent, **keyword_settings(options, caller.parent))
        known = reading.load(settings.baseline)
        units = plan(settings, known).units
    except click.ClickException as problem:
        given = options.get("out") and os.path.join(caller.parent, str(options["out"]))
        _withdraw_verdicts(out_folder(given, caller.parent))
        raise pytest.Collector.CollectError(f"opconform: {problem.message}") from None
    gate = _Gate(settings, known, units)

    @pytest.mark.parametrize("unit", units, ids=_name)
    def test_conformance(unit: Unit, pytestconfig: pytest.Config) -> None:
        try:
            report = gate.run(unit, pytestconfig)
        except (WorkerError, click.ClickException) as error:
            raise pytest.fail.Exception(one_line(str(error)), pytrace=False) from None
        _conclude(report, gate.folder(unit))

    return test_conformance


def _withdraw_verdicts(out: Path) -> None:
    for folder in out.glob("pytest/*/"):
        # Another process of xdist may be at it too.
        with contextlib.suppress(Misuse):
            for path in folder.parent, folder:
                refuse_link(path)
            withdraw_verdict(folder, "test")


class _Gate:
    """The tests of one selection, which together give the verdict that `check` does."""

    def __init__(self, settings: Settings, known: Baseline, units: list[Unit]) -> None:
        self._settings, self._known, self._units = settings, known, units
        # A test may change the working folder before these run.
        self._out = settings.out_folder.absolute() / "pytest"
        self._selection = selected(settings, units)
        self._wanted = demands([unit for unit in units if unit.budget], settings)
        self._met: set[Demand] = set()
        self._reports: dict[str, Report] = {}
        self._folders: dict[str, Path] = {}
        for name in map(_name, units):
            stem = file_name(f"{settings.profile}-{name}")
            folder = self._out / writing.free_stem(stem, lambda x: self._out / x in _taken_folders)
            _taken_folders.add(folder)
            self._folders[name] = folder

    def folder(self, unit: Unit) -> Path:
        return self._folders[_name(unit)]

    def run(self, unit: Unit, config: pytest.Config) -> Report:
        for path in self._out, (folder := self.folder(unit)):
            refuse_link(path)
        with claimed(folder, "test"):
            report = self._search(unit, config, folder)
            lacking = [
                d
                for d in self._wanted
                if is_about(d, unit) and not self._is_met(d, unit, report, config)
            ]
            report.problem = unmet(report, lacking)
            report.complete = report.problem is None
            writing.write_report(folder, report)
        return report

    def _is_met(self, demand: Demand, unit: Unit, report: Report, config: pytest.Config) -> bool:
        """Other tests may run elsewhere or not at all, so this one tries their units if it must."""

        def other_reports() -> Iterator[Report]:
            for other in self._units:
                if other is not unit and is_about(demand, other):
                    if _name(other) not in self._reports:
                        with tempfile.TemporaryDirectory() as name, claimed(Path(name), "test"):
                            self._search(other, config, Path(name))
                    yield self._reports[_name(other)]

        if demand not in self._met:
            reports = itertools.chain([report], other_reports())
            if any(shortfall(demand, each) is None for each in reports):
                self._met.add(demand)
        return demand in self._met

    def _search(self, unit: Unit, config: pytest.Config, folder: Path) -> Report:
        report = empty_report(self._settings, ["pytest", *sys.argv[1:]], self._selection)
        recorder = Recorder(report, self._known, folder)
        writing.write_report(folder, report)

        def note_new(seen: NewFailure | Progress) -> None:
            if isinstance(seen, NewFailure):
                recorder.note_new(seen)
                writing.write_report(folder, report)

        supervisor = _supervisor(config, unit.subject.target, self._settings)
        try:
            search = check_unit if unit.blocks is None else check_programs
            recorder.add(search(supervisor, unit, note_new))
        except BaseException:
            # Its answers to this test would reach the next one.
            supervisor.close()
            raise
        recorder.finish([str(unit.subject.target)], has_run_to_its_end=True)
        self._reports[_name(unit)] = report
        return report


def _name(unit: Unit) -> str:
    binding = unit.subject.binding
    return f"{binding.op}-{binding.api}-{unit.subject.target}-{unit.prop.name}"


def _supervisor(config: pytest.Config, target: Target, settings: Settings) -> Supervisor:
    """One for each framework and pytest process, since a new one has to import its framework."""
    running = config.stash.setdefault(_SUPERVISORS, {})
    key = target.home, settings.timeout, settings.memory_cap
    if key not in running:
        running[key] = Supervisor(settings.timeout, settings.memory_cap)
        config.add_cleanup(running[key].close)
    return running[key]


def _conclude(report: Report, folder: Path) -> None:
    if report.fails:
        text = io.StringIO()
        console = Console(file=text, highlight=False, color_system=None)
        for part in terminal.problems(report, Path(os.path.relpath(folder))):
            console.print(part, soft_wrap=True)
        pytest.fail(text.getvalue().strip(), pytrace=False)
    if report.problem:
        pytest.fail(printable_line(report.problem), pytrace=False)
    for fixed in report.fixed:
        warnings.warn(f"fixed, so it can leave the baseline: {fixed.key}", stacklevel=1)
    if report.findings:
        pytest.xfail(
            one_line("; ".join(f"{f.defect}, {f.key}: {f.reason}" for f in report.findings))
        )
    if not any(result.compared for result in report.results):
        pytest.skip("nothing could be compared")
