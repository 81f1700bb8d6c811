"""The main job: plan, run, record and show."""

import time
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from rich.console import Console

from ..adapters.supervision import DEFAULT_TIMEOUT
from ..properties.registry import PROPERTIES
from ..properties.search import Unit
from ..reports import findings, terminal
from ..reports.record import Report, TargetRecord, rank
from . import output
from .environments import Environment
from .errors import CLEAN, FINDINGS, Untrusted
from .profiles import Profile
from .progress import RunProgress
from .scheduling import Done, Scheduler
from .selection import Selection


def check(
    selection: Selection,
    environment: Environment,
    profile: Profile,
    folder: Path,
    seed: int,
    jobs: int,
    timeout: float | None,
) -> int:
    units = profile.plan(selection.work(environment, profile), seed)
    output.require_writable(folder)
    report = Report(
        complete=False,
        opconform=version("opconform"),
        profile=profile.name,
        seed=seed,
        preload=environment.preload,
        seconds=0,
        results=[],
        findings=[],
    )
    finders: dict[object, int] = {}
    began, working = time.monotonic(), False
    try:
        with (
            Scheduler(units, jobs, timeout or DEFAULT_TIMEOUT) as scheduler,
            RunProgress(sum(u.budget for u in units)) as progress,
        ):
            scheduler.start()
            working = True
            # If this run is killed outright, an earlier report must not pass for its own.
            output.write_report(folder, report)
            for done in scheduler.run():
                _record(report, done, folder, finders)
                compared = sum(result.compared for result in report.results)
                progress.advance(done.unit.budget, compared, len(report.findings))
        report.complete = True
    except KeyboardInterrupt:
        working = True
        raise
    finally:
        if working:
            report.seconds = round(time.monotonic() - began, 1)
            _finish(report, units, folder)
    _require_comparisons(report, units)
    return FINDINGS if report.findings else CLEAN


def _record(report: Report, done: Done, folder: Path, finders: dict[object, int]) -> None:
    subject, prop, tally = done.unit.subject, done.unit.prop, done.tally
    target = TargetRecord(
        subject.target.framework, done.version, subject.target.mode, subject.target.device
    )
    for defect in done.defects:
        finding, files = findings.file(subject, target, defect)
        # Several properties may meet one failure of the plain call. The first of them keeps it.
        place, precedence = (finding.key, target), [*PROPERTIES].index(prop.name)
        if precedence < finders.get(place, len(PROPERTIES)):
            finders[place] = precedence
            for name, contents in files.items():
                output.write(folder / name, contents)
            report.findings = [f for f in report.findings if (f.key, f.target) != place] + [finding]
    # An api may have no invalid call in its domain.
    if tally.compared or tally.unsupported or tally.undecided:
        report.results.append(findings.result(subject, prop, target, tally))


def _finish(report: Report, units: Sequence[Unit], folder: Path) -> None:
    order = list(dict.fromkeys(str(unit.subject.target) for unit in units))
    report.results.sort(key=lambda r: (order.index(str(r.target)), r.op, r.api, r.property))
    report.findings.sort(key=rank)
    output.write_report(folder, report)
    console = Console(highlight=False)
    for part in terminal.render(report, folder, console.width):
        console.print(part, soft_wrap=True)


def _require_comparisons(report: Report, units: Sequence[Unit]) -> None:
    """A run must have compared something in every framework, on every device."""
    judged = [r.target for r in report.results if r.compared] + [f.target for f in report.findings]
    compared = {(target.framework, target.device) for target in judged}
    targets = dict.fromkeys(unit.subject.target for unit in units)
    if idle := [str(t) for t in targets if (t.framework, t.device) not in compared]:
        raise Untrusted(f"nothing was compared on {', '.join(idle)}")
