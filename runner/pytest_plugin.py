"""Units of work as pytest tests. pytest never loads this on its own, so it costs others nothing."""

import io
import os
import re
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
import pytest
from rich.console import Console

from ..adapters.supervision import Supervisor, WorkerError
from ..adapters.targets import Target
from ..properties.search import Search, Unit
from ..properties.verdicts import FATAL, one_line
from ..reports import terminal
from ..reports.record import Report
from . import baseline, output
from .baseline import Baseline
from .planning import plan
from .recording import Recorder, empty_report
from .settings import Settings, keyword_settings, load_settings

_SUPERVISORS = pytest.StashKey[dict[tuple[Target, float, int | None], Supervisor]]()


def conformance_tests(**options: Any) -> Callable[..., None]:
    """A test for each api, target and property. Assign it to a name that starts with `test`.

    The options are those of [tool.opconform], and override the pyproject.toml above the caller.
    """
    caller = Path(sys._getframe(1).f_code.co_filename).absolute()
    try:
        settings = load_settings(caller.parent, **keyword_settings(options, caller.parent))
        known = baseline.load(settings.baseline)
        units = plan(settings, known)
    except click.ClickException as problem:
        raise pytest.Collector.CollectError(f"opconform: {problem.message}") from None
    # A test may change the working folder before these run.
    out = settings.out_folder.absolute()

    @pytest.mark.parametrize("unit", units, ids=_name)
    def test_conformance(unit: Unit, pytestconfig: pytest.Config) -> None:
        folder = out / "pytest" / re.sub(r"[^\w.]+", "-", f"{settings.profile}-{_name(unit)}")
        try:
            supervisor = _supervisor(pytestconfig, unit.subject.target, settings)
            report = _run(unit, supervisor, settings, known, folder)
        except (WorkerError, click.ClickException) as error:
            raise pytest.fail.Exception(one_line(str(error)), pytrace=False) from None
        _conclude(unit, report, folder)

    return test_conformance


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


def _run(
    unit: Unit, supervisor: Supervisor, settings: Settings, known: Baseline, folder: Path
) -> Report:
    output.require_writable(folder)
    report = empty_report(settings, ["pytest", *sys.argv[1:]])
    recorder = Recorder(report, known, folder)
    output.write_report(folder, report)
    try:
        # A failure of the plain call has a test of its own, which may not meet the same crash.
        recorder.add(Search(unit, supervisor, lambda failure: failure.symptom in FATAL).run())
    except BaseException:
        # Its answers to this test would reach the next one.
        supervisor.close()
        raise
    recorder.finish([str(unit.subject.target)])
    report.complete = True
    output.write_report(folder, report)
    return report


def _conclude(unit: Unit, report: Report, folder: Path) -> None:
    if report.fails:
        text = io.StringIO()
        console = Console(file=text, highlight=False, color_system=None)
        for part in terminal.problems(report, Path(os.path.relpath(folder))):
            console.print(part, soft_wrap=True)
        pytest.fail(text.getvalue().strip(), pytrace=False)
    for fixed in report.fixed:
        warnings.warn(f"fixed, so it can leave the baseline: {fixed.key}", stacklevel=1)
    if report.findings:
        pytest.xfail(one_line("; ".join(f"{f.key}: {f.reason}" for f in report.findings)))
    if not any(result.compared for result in report.results):
        if unit.must_compare:
            pytest.fail(f"nothing was compared for {unit.subject.binding.api}", pytrace=False)
        pytest.skip("nothing could be compared")
