"""The main job: plan, run, record and show."""

import sys
import time
from collections.abc import Sequence

import click

from ...adapters.targets import Target
from ...adapters.workers.supervision import Supervisor
from ...properties.cases.verdicts import one_line
from ...properties.search.confirming import ConfirmedFailure
from ...properties.search.units import Progress
from ...reports import outcomes
from ...reports.plain_text import printable_line
from ...reports.record import Report
from ..baselines import reading
from ..errors import CLEAN, FINDINGS, Untrusted
from ..jobs import elsewhere
from ..jobs.pool import JobPool, start_pool
from ..jobs.process import Job, Limits
from ..jobs.scheduling import Scheduler, perform_all
from ..output import writing
from ..output.folder import Reserve, claimed
from ..output.progress import RunProgress, said_if_slow, status
from ..output.recording import Recorder, empty_report, unreached
from ..planning import shards
from ..planning.demands import demands, target_order, unmet
from ..planning.settings import Settings
from ..planning.units import plan, selected


def check(settings: Settings) -> int:
    with said_if_slow("planning"):
        known = reading.load(settings.baseline)
        (whole, unfunded), folder = plan(settings, known), settings.out_folder
        wanted = demands([unit for unit in whole if unit.budget], settings)
    report = empty_report(settings, ["opconform", *sys.argv[1:]], selected(settings, whole))
    report.unreached = [unreached(unit, "budget") for unit in unfunded]
    units, report.shard = shards.share(whole, wanted, settings)
    limits, began = Limits(settings.timeout, settings.memory_cap), time.monotonic()
    with (
        claimed(folder, "check"),
        start_pool(min(settings.jobs, len(units)), settings.scheduler, limits) as pool,
    ):
        report.machine = pool.machine or report.machine
        scheduler, recorder = Scheduler(pool, units), Recorder(report, known, folder)
        progress = RunProgress(sum(unit.budget for unit in units))
        with progress:
            scheduler.start()
        reserve, has_ended = Reserve(folder / ".opconform-reserve"), False
        try:
            reserve.take()
            writing.write_report(folder, report)
            with progress:
                _run_units(scheduler, pool, recorder, report, progress)
            homes = [unit.subject.target.home for unit in whole]
            # The builtin baseline has hundreds, and each question may cost a compile.
            _ask_other_frameworks(pool, recorder, homes, settings.baseline != "builtin")
            # A shard need not reach everything, so `merge` asks for that.
            report.problem = None if report.shard else unmet(report, wanted)
            report.complete, has_ended = report.problem is None, True
        except (click.ClickException, OSError) as error:
            report.problem = one_line(str(error))
            raise
        finally:
            reserve.give_up()
            report.seconds = round(time.monotonic() - began, 1)
            try:
                _record_new_failures(pool, recorder)
                recorder.finish(target_order(wanted), has_ended)
            finally:
                # Even if no file could be written.
                writing.show(folder, report)
    if report.problem:
        raise Untrusted(printable_line(report.problem))
    if not outcomes.judged(report):
        raise Untrusted("nothing was compared in this shard")
    return FINDINGS if report.fails else CLEAN


def _run_units(
    scheduler: Scheduler, pool: JobPool, recorder: Recorder, report: Report, progress: RunProgress
) -> None:
    spent, running, ended = 0.0, dict[str, Progress](), set[str]()
    for done in scheduler.run():
        # News from a cluster may come after its unit's end.
        news = {x.name: x for x in _record_new_failures(pool, recorder) if x.name not in ended}
        running |= news
        if done is not None:
            recorder.add(done)
            spent += done.unit.budget
            running.pop(done.unit.name, None)
            ended.add(done.unit.name)
        if news or done is not None:
            text = status(report, sum(x.compared for x in running.values()))
            progress.reach(spent + sum(x.spent for x in running.values()), text)
        recorder.keep_current()


def _record_new_failures(pool: JobPool, recorder: Recorder) -> list[Progress]:
    """Gives the rest of the news."""
    rest = []
    for seen in pool.news():
        if isinstance(seen, Progress):
            rest.append(seen)
        else:
            recorder.note_new(seen)
    return rest


def _refresh(supervisor: Supervisor) -> None:
    """The invalid calls that ran last may have corrupted the worker."""
    supervisor.refresh()


def _ask_other_frameworks(
    pool: JobPool, recorder: Recorder, homes: Sequence[Target], of_known: bool
) -> None:
    """Each framework answers on its first eager target."""
    first = {home.framework: home for home in reversed(homes)}.values()
    for home in first:
        for number in (n for n in pool.idle if home in pool.homes[n]):
            pool.give(number, Job(home, _refresh, ()))
        while pool.is_working:
            pool.wait()
    jobs: list[tuple[Job, object]] = []
    in_order = sorted(recorder.filed, key=lambda f: (f.finding.key, str(f.finding.target)))
    for finding, subject, confirmed, _ in in_order:
        if not isinstance(confirmed, ConfirmedFailure) or not (finding.status == "new" or of_known):
            continue
        asked = [home for home in first if home.framework != finding.target.framework]
        for home in asked:
            if job := elsewhere.question(home, subject, confirmed.failing):
                jobs.append((job, (finding, asked)))
            else:
                elsewhere.add_answer(finding, elsewhere.unanswered(home), asked)
    for finished in perform_all(pool, jobs):
        finding, asked = finished.note
        elsewhere.add_answer(finding, finished.result(), asked)
