"""The loop of a hunt: keeps every process busy with the most urgent job, until the time is up."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import click

from ...adapters.targets import Target
from ...properties.cases.verdicts import one_line
from ...properties.programs.searching import hunt_programs
from ...properties.search.failures import FailureGroup
from ...properties.search.hunting import refine_one, run_round
from ...properties.search.rounds import Round, RoundResult
from ...properties.search.shrinking import FailingCase
from ...properties.search.units import Unit
from ..errors import Untrusted
from ..jobs import elsewhere, news
from ..jobs.pool import Finished, JobPool
from ..jobs.process import Job
from . import resuming
from .findings import FindingStore
from .schedule import Schedule, ScheduledUnit
from .state_files import SavedFinding
from .triage import Question, Triage
from .tried import Tried

# For confirming and triaging the last findings. A hunt of five minutes or more has it inside.
GRACE_SECONDS = 15
_MOST_SHRINK_SECONDS = 15
_TRIAGE_SHARE = 0.15
# A framework that no process has started is worth its import after this long.
_SECONDS_BEFORE_UNSTARTED = 45
_LAPS_FOR_A_KERNEL = 3
# Seconds that no round takes, even with a worker to start. Compiling gets as many again.
_STUCK_SECONDS = 20

Settle = Callable[[Finished], None]


class HuntLoop:
    def __init__(
        self,
        pool: JobPool,
        schedules: dict[Target, Schedule],
        store: FindingStore,
        triage: Triage,
        tried: Tried,
        span: tuple[float, float],
        say: Callable[[str], None],
    ) -> None:
        """`span` is the clock's reading at the start and at the end."""
        self._pool, self._schedules, self._store = pool, schedules, store
        self._triage, self._tried, self._say = triage, tried, say
        self._began, self._seconds = span[0], span[1] - span[0]
        self._closing = span[1] - min(self._seconds / 20, GRACE_SECONDS)
        self._urgent: deque[tuple[Job, Settle]] = deque()
        self._empty_rounds, self._has_compared = 0, False
        # By the name of its unit, the key of a failure that a running round has seen.
        self._seen: dict[str, str] = {}
        self.faults: list[click.ClickException] = []

    def step(self) -> bool:
        """Waits for one job, or for a moment. Gives whether the hunt goes on."""
        self._give_out()
        if not self._pool.is_working:
            return False
        finished = self._pool.wait(0.5)
        self._seen |= {seen.unit.name: seen.key for seen in self._pool.news()}
        if finished:
            finished.note(finished)
        if time.monotonic() < self._closing + GRACE_SECONDS:
            return True
        self._note_stuck_rounds()
        return False

    def _note_stuck_rounds(self) -> None:
        """A hang, or a failure that is still being looked into, must not leave a hunt green."""
        for job, seconds in self._pool.running:
            if job.function not in (run_round, hunt_programs):
                continue
            name = job.arguments[0].unit.name
            if name in self._seen:
                problem = f"the time was up while {self._seen[name]} was being looked into"
                self.faults.append(Untrusted(f"{problem}; give the hunt more --time"))
            elif seconds > (
                2 * _STUCK_SECONDS if job.target.mode_spec.compiled else _STUCK_SECONDS
            ):
                problem = f"{name} had not answered for {seconds:.0f} s when the time was up"
                self.faults.append(Untrusted(f"{problem}; a shorter --timeout reports a hang"))

    def resume(self, saved: SavedFinding, job: Job, unit: Unit) -> None:
        self._urgent.append((job, partial(self._resumed, saved, unit)))

    def _give_out(self) -> None:
        for number in self._pool.idle:
            sources = [self._take_urgent, self._question, self._round]
            if any(schedule.is_ending_first_lap for schedule in self._schedules.values()):
                # Or confirming one finding could use up a short hunt before each property has run.
                sources.insert(0, self._round)
            if work := next(filter(None, (source(number) for source in sources)), None):
                self._pool.give(number, *work)

    def _take_urgent(self, number: int) -> tuple[Job, Settle] | None:
        for work in self._urgent:
            if work[0].target.home in self._reachable(number, is_urgent=True):
                self._urgent.remove(work)
                return work
        return None

    def _reachable(self, number: int, is_urgent: bool) -> list[Target]:
        """The homes that this process has started and, if that is urgent, those that none has."""
        started = {home for homes in self._pool.homes for home in homes}
        unstarted = [home for home in self._triage.homes if home not in started]
        return self._pool.homes[number] + (unstarted if is_urgent else [])

    def _question(self, number: int) -> tuple[Job, Settle] | None:
        now = time.monotonic()
        elapsed, is_closing = now - self._began, now >= self._closing
        if not is_closing and self._triage.seconds > _TRIAGE_SHARE * elapsed * len(self._pool):
            return None
        homes = self._reachable(number, is_closing or elapsed > _SECONDS_BEFORE_UNSTARTED)
        question = self._triage.take(homes, self._closing - now)
        return None if question is None else (question.job, partial(self._answered, question))

    def _round(self, number: int) -> tuple[Job, Settle] | None:
        time_left = self._closing - time.monotonic()
        if time_left <= 0 or not (schedule := self._next_schedule(number)):
            return None
        member, unit = schedule.take()
        schedule.spent += unit.budget / 1000
        had = self._store.had(unit.subject)
        this_round = Round(unit, member.state.recall(), had, time_left)
        function = run_round if unit.blocks is None else hunt_programs
        job = Job(unit.subject.target, function, (this_round, news.tell))
        return job, partial(self._round_ended, schedule, member, unit)

    def _next_schedule(self, number: int) -> Schedule | None:
        """The one that is furthest behind. Moving is dear, so a process first gets well ahead."""
        current = self._pool.homes[number][-1:]
        lead = min(self._seconds / 10, 30)

        def progress(home: Target) -> float:
            schedule = self._schedules[home]
            return (schedule.spent - (lead if home in current else 0)) / schedule.weight

        homes = [home for home, schedule in self._schedules.items() if schedule.is_open]
        return self._schedules[min(homes, key=progress)] if homes else None

    def _round_ended(
        self, schedule: Schedule, member: ScheduledUnit, unit: Unit, finished: Finished
    ) -> None:
        self._seen.pop(unit.name, None)
        if finished.fault is not None:
            member.is_retired = True
            self._fail(finished, unit.name)
            return
        result: RoundResult = finished.answer
        granted, name = unit.budget / 1000, unit.name
        structures = self._tried.add(f"{name} {call}" for call in result.calls)
        schedule.spent += result.seconds - granted
        member.settle(granted, result, max(structures - result.done.tally.failed, 0))
        before = set(self._store.saved)
        for saved, group in self._store.add(result.done, structures):
            if group.known is None:
                self._refine(saved, unit, group)
                schedule.put_back(member, unit)
        for key, target, known in sorted(self._store.saved.keys() - before, key=str):
            if known is None:
                self._say(f"Found {key} on {target}")
        self._give_up_if_nothing_runs(bool(result.calls or result.done.groups))

    def _give_up_if_nothing_runs(self, has_compared: bool) -> None:
        """A night is not to be spent on a selection that has no kernel."""
        members = [member for schedule in self._schedules.values() for member in schedule.members]
        self._has_compared |= has_compared
        self._empty_rounds += not has_compared
        if not self._has_compared and self._empty_rounds >= _LAPS_FOR_A_KERNEL * len(members):
            for member in members:
                member.is_retired = True

    def _refine(self, saved: SavedFinding, unit: Unit, group: FailureGroup) -> None:
        time_left = self._closing + GRACE_SECONDS - time.monotonic()
        seconds = min(self._seconds / 10, _MOST_SHRINK_SECONDS, time_left / 4)
        job = Job(unit.subject.target, refine_one, (replace(unit, budget=1000 * seconds), group))
        self._urgent.append((job, partial(self._refined, saved, unit)))

    def _refined(self, saved: SavedFinding, unit: Unit, finished: Finished) -> None:
        if finished.fault is not None:
            self._fail(finished, saved.finding.key)
            return
        confirmed, passing = finished.answer
        if self._store.confirm(saved, unit.subject, confirmed, passing):
            self._raise_questions(saved, unit, confirmed.failing)
        else:
            self._say(f"Withdrawn, since no fresh worker repeats it: {saved.finding.key}")

    def _raise_questions(self, saved: SavedFinding, unit: Unit, failing: FailingCase) -> None:
        self._triage.raise_questions(saved, unit.subject, failing)
        self._store.changed(saved)

    def _resumed(self, saved: SavedFinding, unit: Unit, finished: Finished) -> None:
        if finished.fault is not None:
            self._fail(finished, saved.finding.key)
        elif (failing := finished.answer) and saved.finding.runs:
            self._raise_questions(saved, unit, failing)
        elif failing:
            self._refine(saved, unit, resuming.as_group(saved, failing))
        elif not saved.finding.runs:
            self._store.doubt(saved)

    def _answered(self, question: Question, finished: Finished) -> None:
        answer = finished.answer
        if finished.fault is not None:
            # Nobody asked for this target, so a hunt does not fail for want of it.
            answer = elsewhere.unanswered(question.job.target)
            answer.outcome, answer.message = "undecided", one_line(finished.fault.message)
        self._triage.settle(question, answer, finished.seconds)
        self._store.changed(question.saved)

    def _fail(self, finished: Finished, what: str) -> None:
        """A target that never ran ends the hunt. A later fault ends only its part, and is kept."""
        assert finished.fault is not None
        has_run = self._store.has_run(finished.job.target)
        if not has_run or "No space left" in finished.fault.message:
            raise finished.fault
        self.faults.append(finished.fault)
        self._say(f"Giving up on {what}: {finished.fault.message}")
