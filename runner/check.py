"""The main job: plan, run, record and show."""

import sys
import time
from collections.abc import Sequence

from ..adapters.supervision import Supervisor
from ..adapters.targets import Target
from ..properties.values import VALUES
from ..reports import outcomes
from . import baseline, elsewhere, output, sharding
from .crew.dispatch import Crew, assemble
from .crew.station import Job, Limits
from .demands import demands, target_order, unmet
from .errors import CLEAN, FINDINGS, Untrusted
from .planning import plan
from .progress import RunProgress, status
from .recording import Recorder, empty_report
from .scheduling import Scheduler, perform_all
from .settings import Settings


def check(settings: Settings) -> int:
    known = baseline.load(settings.baseline)
    whole, folder = plan(settings, known), settings.out_folder
    units, shard = sharding.share(whole, settings)
    output.require_writable(folder)
    report = empty_report(settings, ["opconform", *sys.argv[1:]])
    report.shard = shard
    recorder, wanted = Recorder(report, known, folder), demands(whole)
    began, working = time.monotonic(), False
    limits = Limits(settings.timeout, settings.memory_cap)
    try:
        with (
            assemble(min(settings.jobs, len(units)), settings.scheduler, limits) as crew,
            RunProgress(sum(u.budget for u in units)) as progress,
        ):
            scheduler = Scheduler(crew, units, any(unit.prop is VALUES for unit in whole))
            scheduler.start()
            working = True
            # If this run is killed outright, an earlier report must not pass for its own.
            output.write_report(folder, report)
            for done in scheduler.run():
                recorder.add(done)
                progress.advance(done.unit.budget, status(report))
            _ask_other_frameworks(crew, recorder, [unit.subject.target.home for unit in whole])
        # A shard need not reach every framework, so `merge` asks for that.
        idle = [] if shard and outcomes.judged(report) else unmet(report, wanted)
        report.complete = bool(shard) or not idle
    except KeyboardInterrupt:
        working = True
        raise
    finally:
        if working:
            report.seconds = round(time.monotonic() - began, 1)
            recorder.finish(target_order(wanted))
            output.publish(folder, report)
    if idle:
        raise Untrusted(f"nothing was compared on {', '.join(idle)}")
    return FINDINGS if report.fails else CLEAN


def _refresh(supervisor: Supervisor) -> None:
    """The invalid calls that ran last may have corrupted the worker."""
    supervisor.refresh()


def _ask_other_frameworks(crew: Crew, recorder: Recorder, homes: Sequence[Target]) -> None:
    """Each framework answers on its first eager target."""
    first = {home.framework: home for home in reversed(homes)}.values()
    for home in first:
        for number in (n for n in crew.idle if home in crew.homes[n]):
            crew.give(number, Job(home, _refresh, ()))
        while crew.is_working:
            crew.wait()
    jobs: list[tuple[Job, object]] = []
    for finding, done, defect in sorted(recorder.filed, key=lambda t: (t[0].key, str(t[0].target))):
        asked = [home for home in first if home.framework != finding.target.framework]
        for home in asked:
            if job := elsewhere.question(home, done.unit.subject, defect.witness):
                jobs.append((job, (finding, asked)))
            else:
                elsewhere.add_answer(finding, elsewhere.unanswered(home), asked)
    for finished in perform_all(crew, jobs):
        finding, asked = finished.note
        elsewhere.add_answer(finding, finished.result(), asked)
