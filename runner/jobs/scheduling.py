"""Runs the units of `check` side by side."""

import itertools
import time
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...adapters.targets import Target
from ...adapters.workers.supervision import Supervisor
from ...properties.cases.costs import IMPORTS, mode_costs
from ...properties.cases.subject import Subject
from ...properties.judging.values import VALUES
from ...properties.programs.searching import check_programs
from ...properties.search.checking import check_unit
from ...properties.search.units import Unit, UnitResult
from ..planning.units import cost
from . import news
from .pool import Finished, JobPool
from .process import Job

# How many times the cost of starting a framework or a mode the work that waits for it must be.
_WORK_FOR_A_START = 5
# With fewer ops for each process, their shares would be too uneven.
_OPS_FOR_A_SHARE = 20


def _prepare(supervisor: Supervisor, targets: Sequence[Target]) -> None:
    """The first decides what the workers' parent imports."""
    for target in sorted(
        targets, key=lambda target: (not target.mode_spec.compiled, -mode_costs(target).start)
    ):
        supervisor.prepare(target)


def _search(supervisor: Supervisor, unit: Unit, had: set[object]) -> UnitResult:
    began = time.monotonic()
    if unit.blocks is not None:
        done = check_programs(supervisor, unit, news.tell)
    else:
        done = check_unit(supervisor, unit, news.tell, had)
    return replace(done, seconds=time.monotonic() - began)


def perform_all(pool: JobPool, jobs: Sequence[tuple[Job, object]]) -> Iterator[Finished]:
    """Takes each job with its note. A process does first what it has a worker for."""
    waiting: dict[Target, deque[tuple[Job, object]]] = defaultdict(deque)
    for job, note in jobs:
        waiting[job.target.home].append((job, note))
    while any(waiting.values()) or pool.is_working:
        for number in pool.idle:
            started = {home for homes in pool.homes for home in homes}
            own = [*reversed(pool.homes[number]), *(h for h in waiting if h not in started)]
            if home := next((home for home in own if waiting.get(home)), None):
                pool.give(number, *waiting[home].popleft())
        if finished := pool.wait():
            yield finished


def shares_by_op(units: Sequence[Unit], processes: int) -> list[deque[Unit]]:
    """Each op goes to one process, which alone builds its pool. Empty where that does not pay."""
    ops = dict.fromkeys(unit.subject.op for unit in units)
    targets = {unit.subject.target for unit in units}
    imports = sum(IMPORTS.get(home.framework, 0) for home in {x.home for x in targets})
    starts = imports + sum(mode_costs(target).start for target in targets)
    has_much_work = sum(map(cost, units)) > _WORK_FOR_A_START * starts * processes
    if len(ops) < _OPS_FOR_A_SHARE * processes or not has_much_work:
        return []
    shares: list[deque[Unit]] = [deque() for _ in range(processes)]
    owners = dict(zip(ops, itertools.cycle(shares)))
    for unit in units:
        owners[unit.subject.op].append(unit)
    return shares


class _ByOp:
    """A process that has ended its own share helps with the longest."""

    def __init__(self, shares: list[deque[Unit]]) -> None:
        self._shares = shares

    def next_unit(self, number: int) -> Unit | None:
        share = self._shares[number] or max(self._shares, key=len)
        return share.popleft() if share else None


class _ByFramework:
    """A process stays with one framework, to save an import."""

    def __init__(self, pool: JobPool, units: Sequence[Unit]) -> None:
        self._pool = pool
        self._waiting: dict[Target, deque[Unit]] = defaultdict(deque)
        for unit in units:
            self._waiting[unit.subject.target.home].append(unit)
        # The targets that each process has run.
        self._started: dict[int, set[Target]] = defaultdict(set)
        for number, homes in enumerate(pool.homes):
            self._started[number] = {u.subject.target for h in homes for u in self._waiting[h]}

    def next_unit(self, number: int) -> Unit | None:
        home = self._next_home(number)
        return None if home is None else self._take(number, home)

    def _take(self, number: int, home: Target) -> Unit | None:
        """A process leaves a compiler to another that has it, unless much work is waiting."""
        waiting, own = self._waiting[home], self._started[number]
        for position, unit in enumerate(waiting):
            target = unit.subject.target
            if target not in own:
                work = sum(cost(x) for x in waiting if x.subject.target == target)
                if work < _WORK_FOR_A_START * mode_costs(target).start:
                    continue
            own.add(target)
            del waiting[position]
            return unit
        return None

    def _next_home(self, number: int) -> Target | None:
        own = [home for home in reversed(self._pool.homes[number]) if self._waiting[home]]
        if own:
            return own[0]

        def work_for_one_more_process(home: Target) -> float:
            there = sum(homes[-1:] == [home] for homes in self._pool.homes)
            return sum(unit.budget for unit in self._waiting[home]) / (there + 1)

        def repays_an_import(home: Target) -> bool:
            work = sum(map(cost, self._waiting[home]))
            return work > _WORK_FOR_A_START * IMPORTS.get(home.framework, 0)

        homes = [home for home in self._waiting if repays_an_import(home)]
        return max(homes, key=work_for_one_more_process, default=None)


class Scheduler:
    def __init__(self, pool: JobPool, units: Sequence[Unit]) -> None:
        self._pool, self._units = pool, units
        self._plain_failures: dict[Subject, set[object]] = defaultdict(set)

    def start(self) -> None:
        """Show that every target can run, before any work is done."""
        homes: dict[Target, list[Target]] = defaultdict(list)
        for target in dict.fromkeys(unit.subject.target for unit in self._units):
            homes[target.home].append(target)
        jobs = [(Job(home, _prepare, (targets,)), None) for home, targets in homes.items()]
        for finished in perform_all(self._pool, jobs):
            finished.result()

    def run(self) -> Iterator[UnitResult | None]:
        """Gives None at short intervals, while no unit finishes."""
        shares = shares_by_op(self._units, len(self._pool))
        queue = _ByOp(shares) if shares else _ByFramework(self._pool, self._units)
        self._give_out(queue)
        while self._pool.is_working:
            if (finished := self._pool.wait(0.1)) is None:
                yield None
                continue
            done: UnitResult = finished.result()
            if done.unit.prop is VALUES:
                new = (d.failing.failure.kind for d in done.confirmed_failures if not d.group.known)
                self._plain_failures[done.unit.subject].update(new)
            self._give_out(queue)
            yield done

    def _give_out(self, queue: _ByOp | _ByFramework) -> None:
        for number in self._pool.idle:
            if unit := queue.next_unit(number):
                had = self._plain_failures[unit.subject]
                self._pool.give(number, Job(unit.subject.target.home, _search, (unit, had)))
