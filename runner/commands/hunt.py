"""Sets a hunt up, keeps its files current, and concludes it."""

import secrets
import sys
import time
from collections.abc import Collection, Iterator, Sequence
from datetime import timedelta

import click
import msgspec

from ...adapters.targets import Target
from ...properties.search.units import Unit
from ...reports.plain_text import counted, printable_line
from ...reports.record import HUNT, Unreached
from .. import tuning
from ..baselines import reading
from ..baselines.baseline import Baseline
from ..errors import CLEAN, FINDINGS, Misuse, Untrusted
from ..hunt import resuming
from ..hunt.findings import FindingStore
from ..hunt.loop import HuntLoop
from ..hunt.options import HuntOptions
from ..hunt.revising import code_digest, revise
from ..hunt.schedule import Schedule, scheduled_unit, schedules
from ..hunt.state import State, StateFolder
from ..hunt.triage import Triage
from ..hunt.tried import Tried
from ..jobs.pool import JobPool, start_pool
from ..jobs.process import Limits
from ..output import writing
from ..output.folder import claimed
from ..output.progress import RunProgress, said_if_slow, status
from ..output.recording import empty_report, put_in_order, unreached
from ..planning.demands import demands, describe, is_about, target_order, unmet
from ..planning.environments import environment_for
from ..planning.settings import Settings
from ..planning.units import plan_hunt, selected

# A hunt must try this many structures of each thing that it must compare, or it was too short.
_FEWEST_TURNS = 10


def hunt(settings: Settings, given: Collection[str], resume: bool, began: float) -> int:
    """`given` names the options of the command line, and `began` is the clock at its start."""
    if settings.seconds is None:
        raise Misuse("say how long to hunt, as in --time 10m")
    folder = StateFolder(settings.out_folder)
    if resume:
        settings = folder.load().options.restored(settings, given)
    elif not settings.seed and "seed" not in given:
        # Or every night's hunt would try the same cases.
        settings = msgspec.structs.replace(settings, seed=secrets.randbits(32))
    with said_if_slow("planning"):
        known = reading.load(settings.baseline)
        units = plan_hunt(settings, known)
    with claimed(folder.out, "hunt"):
        options = HuntOptions.of(settings)
        state = folder.load() if resume else State(options=options)
        state.options = options
        if not resume and (kept := folder.set_aside()):
            click.echo(f"The state of the last hunt here is kept in {kept}.", err=True)
        limits = Limits(settings.timeout, settings.memory_cap)
        with start_pool(settings.jobs, settings.scheduler, limits) as pool:
            if resume:
                revise(folder, state, units, known, pool, _say)
            state.baseline, state.code = known.digest, code_digest(units)
            return _Hunt(settings, units, known, folder, state, began).run(pool)


def _say(text: str) -> None:
    click.echo(printable_line(text), err=True)


def _homes(settings: Settings, units: Sequence[Unit]) -> list[Target]:
    """The selected ones, and then any other framework that is installed, for triage."""
    homes = list(dict.fromkeys(unit.subject.target.home for unit in units))
    environment, selected = environment_for(settings), {home.framework for home in homes}
    return homes + [environment.target(n) for n in environment.frameworks if n not in selected]


class _Hunt:
    def __init__(
        self,
        settings: Settings,
        units: Sequence[Unit],
        known: Baseline,
        folder: StateFolder,
        state: State,
        began: float,
    ) -> None:
        assert settings.seconds is not None
        self._settings, self._units, self._folder, self._state = settings, units, folder, state
        self._span = began, began + settings.seconds
        self._earlier_seconds, self._wanted = state.seconds, demands(units, settings)
        self._report = empty_report(settings, ["opconform", *sys.argv[1:]], selected(settings))
        self._report.profile = HUNT
        self._store = FindingStore(folder, state, self._report, known, settings.timeout)
        self._tried = Tried(state.tried)
        self._schedules: dict[Target, Schedule] = {}
        self._saver = writing.Saver()

    def run(self, pool: JobPool) -> int:
        report = self._report
        report.machine = pool.machine or report.machine
        self._folder.open()
        try:
            with RunProgress(self._span[1] - self._span[0]) as progress:
                self._save()
                faults = self._loop(pool, progress)
            self._store.fill_in()
            if faults:
                report.problem = f"parts of the hunt were given up. The first: {faults[0].message}"
            elif not report.fails:
                # Findings take time, so a hunt that is red may well fall short.
                report.problem = unmet(report, self._wanted) or self._shortage_of_time()
            report.complete = report.problem is None
        except OSError as error:
            raise self._unwritable(error) from None
        finally:
            self._conclude()
        if report.problem:
            raise Untrusted(printable_line(report.problem))
        return FINDINGS if report.fails else CLEAN

    def _shortage_of_time(self) -> str | None:
        unit_states = self._state.unit_states
        for demand in self._wanted:
            own = (unit_states[unit.name] for unit in self._units if is_about(demand, unit))
            if (turns := sum(unit_state.turns for unit_state in own)) < _FEWEST_TURNS:
                tried = counted(turns, "structure")
                return f"the hunt tried only {tried} {describe(demand)}; give it more --time"
        return None

    def _loop(self, pool: JobPool, progress: RunProgress) -> list[click.ClickException]:
        settings, units, (began, end) = self._settings, self._units, self._span
        triage = Triage(_homes(settings, units), {unit.subject.target for unit in units})
        members = [scheduled_unit(unit, self._state.unit_states) for unit in units]
        earlier = sum(result.compared for result in self._report.results)
        self._schedules = schedules(members, (end - began) * len(pool), self._state.laps)
        loop = HuntLoop(
            pool, self._schedules, self._store, triage, self._tried, self._span, progress.say
        )
        new = (e for e in self._store.saved.values() if e.finding.status == "new")
        unfinished = [saved for saved in new if not saved.is_triaged]
        for work in resuming.replays(unfinished, units, self._folder.out, progress.say):
            loop.resume(*work)
        shown = began
        while loop.step():
            if (now := time.monotonic()) - shown > 0.25:
                shown = now
                self._keep_current()
                progress.reach(now - began, self._status(now, earlier))
        return loop.faults

    def _status(self, now: float, earlier: int) -> str:
        compared = sum(result.compared for result in self._report.results) - earlier
        left = timedelta(seconds=round(max(self._span[1] - now, 0)))
        return (
            f"{status(self._report)}; {compared / (now - self._span[0]):,.0f} a second, {left} left"
        )

    def _keep_current(self) -> None:
        before = [(f.case, f.runs) for f in self._report.findings if f.status == "new"]
        self._store.fill_in()
        after = [(f.case, f.runs) for f in self._report.findings if f.status == "new"]
        self._saver.has_news |= sorted(before) != sorted(after)
        if self._saver.is_due:
            self._save()

    def _save(self) -> None:
        with self._saver.saving():
            self._save_state()
            writing.write_report(self._folder.out, self._report)
            tuning.return_freed_memory()

    def _save_state(self) -> None:
        report, state = self._report, self._state
        self._store.fill_in()
        report.unreached = list(self._unreached())
        put_in_order(report, target_order(self._wanted))
        spent = time.monotonic() - self._span[0]
        report.seconds = state.seconds = round(self._earlier_seconds + spent, 1)
        state.laps |= {str(home): schedule.laps for home, schedule in self._schedules.items()}
        state.tried = self._tried.to_bytes()
        self._store.save_findings()
        self._folder.save(state)

    def _unreached(self) -> Iterator[Unreached]:
        for unit in self._units:
            state = self._state.unit_states.get(unit.name)
            if state is None or not state.turns:
                has_run = state is not None and state.has_replayed
                yield unreached(unit, "domain" if has_run else "budget")

    def _conclude(self) -> None:
        self._folder.reserve.give_up()
        try:
            self._save_state()
            writing.write_report(self._folder.out, self._report)
        except OSError as error:
            raise self._unwritable(error) from None
        finally:
            # Even if no file could be written.
            writing.show(self._folder.out, self._report)

    def _unwritable(self, error: OSError) -> Untrusted:
        return Untrusted(f"{error}. What was found is in {self._folder.out}; go on with --resume")
