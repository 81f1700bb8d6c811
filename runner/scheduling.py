"""Runs units of work side by side, each job with a worker process of its own."""

import queue
import threading
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from ..adapters.supervision import Stopped, Supervisor
from ..adapters.targets import Target
from ..properties.bench import Subject
from ..properties.search import Done, Search, Unit
from ..properties.values import VALUES
from ..properties.verdicts import FATAL, Failure


class Scheduler:
    """A job stays with one framework while it can, since changing costs an import."""

    def __init__(self, units: Sequence[Unit], jobs: int, timeout: float) -> None:
        self._timeout, self._jobs = timeout, min(jobs, len(units))
        self._waiting: dict[Target, deque[Unit]] = defaultdict(deque)
        for unit in units:
            self._waiting[unit.subject.target.home].append(unit)
        self._busy: dict[Target, int] = defaultdict(int)
        self._ready: dict[Target, Supervisor] = {}
        self._supervisors: list[Supervisor] = []
        self._checks_values = any(unit.prop is VALUES for unit in units)
        self._plain_failures: set[tuple[Subject, object]] = set()
        self._stopping = False
        self._lock = threading.Lock()
        self._threads = ThreadPoolExecutor(self._jobs)

    def __enter__(self) -> "Scheduler":
        return self

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._stopping = True
            for supervisor in self._supervisors:
                supervisor.stop()
        self._threads.shutdown(cancel_futures=True)
        for supervisor in self._supervisors:
            supervisor.close()

    def start(self) -> None:
        """Show that every target can run, before any work is done."""

        def prepare(home: Target) -> None:
            supervisor = self._ready[home] = self._new_supervisor()
            for target in dict.fromkeys(unit.subject.target for unit in self._waiting[home]):
                supervisor.prepare(target)

        list(self._threads.map(prepare, self._waiting))

    def run(self) -> Iterator[Done]:
        events: queue.SimpleQueue[Done | BaseException | None] = queue.SimpleQueue()
        for _ in range(self._jobs):
            job = self._threads.submit(self._job, events.put)
            job.add_done_callback(
                lambda job: events.put(None if job.cancelled() else job.exception())
            )
        for _ in range(self._jobs):
            while (event := events.get()) is not None:
                if isinstance(event, BaseException):
                    raise event
                yield event

    def in_each_framework(self, task: Callable[[Supervisor, Target], None]) -> None:
        """After the units: run a task once for each framework, on its first eager target."""
        homes = {home.framework: home for home in reversed(self._waiting)}.values()
        list(self._threads.map(lambda home: task(self._ready[home], home), homes))

    def _new_supervisor(self) -> Supervisor:
        with self._lock:
            if self._stopping:
                raise Stopped
            self._supervisors.append(Supervisor(self._timeout))
            return self._supervisors[-1]

    def _job(self, report: Callable[[Done], None]) -> None:
        while home := self._claim_home():
            supervisor = self._ready.pop(home, None) or self._new_supervisor()
            while unit := self._claim_unit(home):
                done = Search(unit, supervisor, partial(self._wants_plain, unit.subject)).run()
                if unit.prop is VALUES:
                    new = (d.witness.failure.kind for d in done.defects if not d.group.known)
                    self._plain_failures.update((unit.subject, kind) for kind in new)
                report(done)
            # Its parent stays, so that a later question costs no import.
            supervisor.refresh()
            if self._ready.setdefault(home, supervisor) is not supervisor:
                supervisor.close()

    def _wants_plain(self, subject: Subject, failure: Failure) -> bool:
        """Whether to report a failure of the plain call that another property came across."""
        selected = self._checks_values or failure.symptom in FATAL
        return selected and (subject, failure.kind) not in self._plain_failures

    def _claim_home(self) -> Target | None:
        def work_for_a_newcomer(home: Target) -> float:
            return sum(unit.budget for unit in self._waiting[home]) / (self._busy[home] + 1)

        with self._lock:
            homes = [home for home, units in self._waiting.items() if units]
            if not homes:
                return None
            home = max(homes, key=lambda home: (not self._busy[home], work_for_a_newcomer(home)))
            self._busy[home] += 1
            return home

    def _claim_unit(self, home: Target) -> Unit | None:
        with self._lock:
            if self._stopping:
                raise Stopped
            return self._waiting[home].popleft() if self._waiting[home] else None
