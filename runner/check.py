"""The main job: plan, run, record and show."""

import sys
import time
from collections.abc import Sequence

from rich.console import Console

from ..adapters.supervision import Supervisor
from ..adapters.targets import Target
from ..properties.search import Unit
from ..reports import outcomes, terminal
from ..reports.record import Report
from . import baseline, elsewhere, output
from .errors import CLEAN, FINDINGS, Untrusted
from .planning import plan
from .progress import RunProgress
from .recording import Recorder, empty_report
from .scheduling import Scheduler
from .settings import Settings


def check(settings: Settings) -> int:
    known = baseline.load(settings.baseline)
    units, folder = plan(settings, known), settings.out_folder
    output.require_writable(folder)
    report = empty_report(settings, ["opconform", *sys.argv[1:]])
    recorder = Recorder(report, known, folder)
    began, working = time.monotonic(), False
    try:
        with (
            Scheduler(units, settings.jobs, settings.timeout) as scheduler,
            RunProgress(sum(u.budget for u in units)) as progress,
        ):
            scheduler.start()
            working = True
            # If this run is killed outright, an earlier report must not pass for its own.
            output.write_report(folder, report)
            for done in scheduler.run():
                recorder.add(done)
                compared = sum(result.compared for result in report.results)
                new = sum(finding.status == "new" for finding in report.findings)
                progress.advance(done.unit.budget, compared, new)
            _ask_other_frameworks(scheduler, recorder)
        report.complete = not (idle := _idle(report, units))
    except KeyboardInterrupt:
        working = True
        raise
    finally:
        if working:
            report.seconds = round(time.monotonic() - began, 1)
            recorder.finish([*dict.fromkeys(str(unit.subject.target) for unit in units)])
            output.write_report(folder, report)
            console = Console(highlight=False)
            for part in terminal.render(report, folder, console.width):
                console.print(part, soft_wrap=True)
    if idle:
        raise Untrusted(f"nothing was compared on {', '.join(idle)}")
    return FINDINGS if report.fails else CLEAN


def _ask_other_frameworks(scheduler: Scheduler, recorder: Recorder) -> None:
    filed = sorted(recorder.filed, key=lambda triple: (triple[0].key, str(triple[0].target)))

    def ask(supervisor: Supervisor, target: Target) -> None:
        for finding, done, defect in filed:
            if finding.target.framework != target.framework:
                answer = elsewhere.ask(supervisor, target, done.unit.subject, defect.witness)
                finding.elsewhere.append(answer)

    scheduler.in_each_framework(ask)
    for finding, _, _ in filed:
        finding.elsewhere.sort(key=lambda answer: answer.framework)


def _idle(report: Report, units: Sequence[Unit]) -> list[str]:
    """A run must compare something in every framework, on every device, and in a user's kernel."""
    busy = outcomes.judged(report)
    places = {(outcomes.family(entry.target), entry.target.device) for entry in busy}
    apis = {(entry.op, entry.api, str(entry.target)) for entry in busy}
    idle = []
    for unit in units:
        binding, target = unit.subject.binding, unit.subject.target
        if (target.name or target.framework, target.device) not in places:
            idle.append(str(target))
        elif unit.must_compare and (binding.op, binding.api, str(target)) not in apis:
            idle.append(f"{binding.api} ({target})")
    return list(dict.fromkeys(idle))
