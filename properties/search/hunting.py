"""A hunt's unit of work: a few seconds of fresh structures for one api, target and property."""

import itertools
import random
import time
from collections.abc import Callable, Iterator

import numpy as np

from ...adapters.workers.supervision import Supervisor
from ..cases.case import Case, Structure
from ..cases.traits import Traits
from ..cases.verdicts import Verdict
from ..judging.executor import Executor
from . import tiles
from .budgets import Deadline
from .candidates import candidates
from .confirming import ConfirmedFailure
from .failures import FailureGroup
from .fresh_pools import fresh_pool
from .history import History
from .loop import Search, Source
from .origins import Candidate, Origin
from .refining import refine
from .rounds import Round, RoundResult, Seen, UnitMemory
from .steering import Steering
from .tiles import Tiles
from .trials import Trials
from .units import Unit, UnitResult

# The share of structures that run although they resemble a failure, which may hide another.
_PROBED = 0.1
_STEERED = 0.25
# In estimated milliseconds, what other calls get for each one with long axes.
_COST_BETWEEN_TILES = 400


class _FreshSource(Source):
    """A fresh pool's structures, and neighbours of those whose errors came nearest to a bound."""

    def __init__(self, unit: Unit, memory: UnitMemory) -> None:
        self._unit, self._subject, self._prop, self._turn = (
            unit,
            unit.subject,
            unit.prop,
            memory.turns,
        )
        self._pool = fresh_pool(unit.subject.op, unit.pool_size, unit.seed)
        self._chance = random.Random(f"{unit.seed} {memory.turns} {unit.subject.binding.api}")
        self._rng = np.random.default_rng(self._chance.getrandbits(63))
        self.steering = Steering(unit.subject, unit.prop, memory.worst_errors)

    def __iter__(self) -> Iterator[Candidate]:
        least, tiled = self._prop.least_cost(self._subject), self._tiled()
        for candidate in self._offered():
            if self._chance.random() < least / (least + _COST_BETWEEN_TILES):
                yield from itertools.islice(tiled, 1)
            # A few large calls would otherwise take most of the time.
            share = least / self._prop.cost(self._subject, candidate.structure)
            if candidate.structure.elements <= 1000 or self._chance.random() ** 2 <= share:
                yield candidate
        # A domain of whole tiles has few other calls.
        yield from tiled

    def _tiled(self) -> Iterator[Candidate]:
        if tiles.applies(self._subject, self._prop):
            source = Tiles(self._subject, self._prop, f"{self._unit.seed} {self._turn}")
            yield from source.systematic() if self._turn == 0 else ()
            yield from source.by_chance()

    def _offered(self) -> Iterator[Candidate]:
        spent = self._unit.budget / 2
        for candidate in candidates(self._subject, self._prop, self._pool, self._turn, spent):
            yield candidate
            if self._chance.random() < _STEERED:
                near = self.steering.neighbour(self._chance, self._unit.pool_size)
                if near and near.structure.elements <= self._prop.room(self._subject, spent):
                    yield near

    def cases(self, structure: Structure) -> list[Case]:
        return [self._prop.fill_freely(self._subject, structure, self._rng)]

    def insists(self) -> bool:
        return self._chance.random() < _PROBED

    def note_pass(self, origin: Origin, verdict: Verdict) -> None:
        self.steering.observe(origin, verdict.worst_error)


def run_round(supervisor: Supervisor, given: Round, tell: Callable[[Seen], None]) -> RoundResult:
    unit, past, latest = given.unit, given.memory, time.monotonic() + given.time_left

    def tell_of(group: FailureGroup) -> None:
        if group.key not in given.had:
            tell(Seen(unit, group.key))

    def has_news() -> bool:
        """A new finding ends the round, so that it reaches the disk at once."""
        groups = trials.failures.groups
        is_new = any(not group.known and group.key not in given.had for group in groups)
        return is_new or bool(trials.damage.culprits)

    executor = Executor(unit.subject.binding, unit.subject.target, supervisor)
    trials, source = (
        Trials(executor, unit.prop, unit.known, given.had, tell_of),
        _FreshSource(unit, past),
    )
    began, history = time.monotonic(), History(past.failing, past.passing, avoids_all=True)
    fixed = [] if past.has_replayed else list(trials.replay_witnesses())
    search = Search(trials, history, past.unsupported)
    search.explore(source, Deadline(executor, min(began + unit.budget / 1000, latest), has_news))
    trials.damage.after_trials()
    passing = list(history.passing) if history.failing else []
    memory = UnitMemory(
        past.turns + search.turns,
        True,
        source.steering.worst_errors,
        list(history.failing),
        passing,
        past.unsupported | trials.tally.unsupported_dtypes,
    )
    done = UnitResult(
        unit,
        trials.version,
        trials.tally,
        [],
        trials.failures.groups,
        set(passing),
        fixed,
        trials.gpu,
        trials.damage.culprits,
        search.turns,
    )
    seconds = time.monotonic() - began
    return RoundResult(done, memory, trials.calls, seconds, source.steering.has_climbed)


def refine_one(
    supervisor: Supervisor, unit: Unit, group: FailureGroup
) -> tuple[ConfirmedFailure, set[Traits]]:
    """Also gives the traits of what passed. The unit's budget is in real milliseconds."""
    executor = Executor(unit.subject.binding, unit.subject.target, supervisor)
    trials = Trials(executor, group.simplest.prop, unit.known)
    (confirmed,) = refine(trials, unit, [group], unit.budget, unit.budget / 1000)
    if confirmed.failing.case.structure.neighbour is not None:
        supervisor.refresh()
    return confirmed, trials.passing_traits()
