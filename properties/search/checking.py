"""One unit of `check` or pytest: fixed structures as far as the budget goes, then failures."""

import itertools
import math
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from ...adapters.workers.supervision import Supervisor
from ...reference.inputs.sampling import Draw
from ..cases.case import Case, Structure
from ..cases.costs import DEAR
from ..judging.executor import Executor
from ..judging.values import VALUES
from . import tiles
from .budgets import EstimatedCost
from .candidates import candidates, domain_traits, of_type
from .confirming import unconfirmed
from .failures import FailureGroup
from .history import History
from .loop import Search, Source
from .origins import Candidate
from .pools import PooledCall, pool
from .refining import refine
from .tally import Tally
from .tiles import Tiles
from .tracing import COST_OF_A_TRACE, price, reaching_new_code
from .trials import Trials
from .units import NewFailure, Progress, Unit, UnitResult

_TRIES_FOR_A_TYPE = 4
_CALLS_BEFORE_TILES = 4
# In estimated milliseconds. Only a narrow selection gives a framework's api the first.
_LEAST_FOR_TILES = 1000
_OWED_FOR_TILES = {"values": 3000, "gradients": 3500, "memory": 500}
_MOST_SHRINK_COST, _LEAST_FOR_ALL_FAILURES = 20_000, 4000
_LONG_SEARCH = 2500
# Enough for a turn of each kind of derivative.
_CALLS_PRICED = 7
_SECONDS_BETWEEN_NEWS = 1


@dataclass(frozen=True)
class _FixedSource(Source):
    trials: Trials
    unit: Unit
    offered: Iterable[Candidate]

    def __iter__(self) -> Iterator[Candidate]:
        return iter(self.offered)

    def cases(self, structure: Structure) -> list[Case]:
        seeds = range(self.unit.seed, self.unit.seed + self.unit.rounds)
        return [self.trials.fill(self.unit.prop, structure, seed) for seed in seeds]


class _Watch:
    """Notes the structures of a unit, and tells of its progress now and then."""

    def __init__(self, trials: Trials, unit: Unit, tell: Callable[[Progress], None]) -> None:
        self._trials, self._unit, self._tell = trials, unit, tell
        self._spent, self._told = 0.0, time.monotonic()
        self.tried: set[str] = set()

    def note(self, structure: Structure) -> None:
        self.tried.add(structure.identity)
        self._spent += self._unit.prop.cost(self._unit.subject, structure)
        if time.monotonic() - self._told > _SECONDS_BETWEEN_NEWS:
            self._told, spent = time.monotonic(), min(self._spent, self._unit.budget)
            self._tell(Progress(self._unit.name, self._trials.tally.compared, spent))


def check_unit(
    supervisor: Supervisor,
    unit: Unit,
    tell: Callable[[NewFailure | Progress], None],
    had: Collection[object] = (),
) -> UnitResult:
    """`had` are the kinds of failure of the plain call that `values` has reported already."""
    executor = Executor(unit.subject.binding, unit.subject.target, supervisor)

    def tell_of(group: FailureGroup) -> None:
        tell(NewFailure(unit, trials.version, trials.gpu, unconfirmed(group, supervisor.timeout)))

    trials = Trials(executor, unit.prop, unit.known, on_new=tell_of)
    watch = _Watch(trials, unit, tell)
    search = Search(trials, History(), on_turn=watch.note)
    if unit.budget:
        unit = _priced(trials, unit)
        _explore(search, trials, unit)
        _explore_new_code(search, trials, unit, watch.tried)
    # Afterwards, so that what is explored does not depend on the baseline.
    fixed = list(trials.replay_witnesses())
    groups = trials.failures.groups
    reported = [
        group
        for group in groups
        if group.simplest.prop is unit.prop
        or (group.known is None and group.simplest.failure.kind not in had)
    ]
    confirmed = refine(trials, unit, reported, _budget_for_each_failure(unit, reported))
    trials.damage.after_trials()
    trials.tally.undecided += sum(failure.is_stall for failure in confirmed)
    has_own_failure = any(group.simplest.prop is unit.prop for group in groups)
    return UnitResult(
        unit,
        trials.version,
        trials.tally,
        [failure for failure in confirmed if not failure.is_stall],
        groups,
        trials.passing_traits() if has_own_failure else set(),
        fixed,
        trials.gpu,
        trials.damage.culprits,
        search.turns,
    )


def _is_long(unit: Unit) -> bool:
    """A user's kernel is never traced apart, since it may do anything with a stand-in."""
    is_computed = unit.prop.calls == ("valid",)
    return is_computed and unit.budget > _LONG_SEARCH and not unit.subject.binding.is_users


def _priced(trials: Trials, unit: Unit) -> Unit:
    if not (_is_long(unit) and unit.subject.costs.step):
        return unit
    offered = candidates(unit.subject, unit.prop, pool(unit.subject.op, unit.pool_size))
    first = (candidate.structure for candidate in itertools.islice(offered, _CALLS_PRICED))
    # Never under what a wider selection gives it.
    return replace(unit, budget=max(unit.budget / price(trials, first), _LONG_SEARCH))


def _explore_new_code(search: Search, trials: Trials, unit: Unit, tried: Collection[str]) -> None:
    """A dear mode affords few calls, and most would take the same way through the compiler."""
    if not (_is_long(unit) and unit.subject.costs.call >= DEAR):
        return
    offered = candidates(unit.subject, unit.prop, pool(unit.subject.op, unit.pool_size))
    most_traces = int(unit.budget / 4 / COST_OF_A_TRACE)
    source = _FixedSource(trials, unit, reaching_new_code(trials, offered, {*tried}, most_traces))
    search.explore(source, EstimatedCost(unit.subject, unit.prop, unit.budget / 3))


def _budget_for_each_failure(unit: Unit, groups: Sequence[FailureGroup]) -> float:
    """A framework's failures share one budget, or many of them would outlast the search."""
    own = min(2 * unit.budget, _MOST_SHRINK_COST)
    if unit.subject.binding.is_users:
        return own
    new = sum(group.known is None for group in groups)
    return min(own, max(unit.budget / 3, _LEAST_FOR_ALL_FAILURES) / max(new, 1))


def _explore(search: Search, trials: Trials, unit: Unit) -> None:
    subject, prop = unit.subject, unit.prop

    def explore(offered: Iterable[Candidate], budget: float) -> None:
        until = EstimatedCost(subject, prop, budget, unit.owed)
        search.explore(_FixedSource(trials, unit, offered), until)

    def is_offered(candidate: Candidate) -> bool:
        staging, tally = candidate.structure.staging, trials.tally
        lacking = tally.unsupported_derivatives - tally.derivatives
        return not staging.wrt or staging.derivative not in lacking

    entries, is_users = pool(subject.op, unit.pool_size), subject.binding.is_users
    has_tiles = tiles.applies(subject, prop) and (_is_owed_tiles(unit) or _affords_tiles(unit))
    explore(candidates(subject, prop, entries), unit.budget / (2 if has_tiles and is_users else 1))
    tiled: list[Candidate] = []
    if has_tiles:
        source = Tiles(subject, prop, wanted=is_offered)
        explore(_noted(source.systematic(), tiled), _budget_for_tiles(unit))
        explore(_noted(source.by_chance(), tiled), unit.budget / 4)
    if prop is not VALUES or not is_users:
        return
    # Whatever the budget, a user's kernel gets each of its types.
    found = (PooledCall(subject.op, Draw.replaying(x.origin.picks)) for x in tiled)
    entries = [*entries, *sorted(found, key=lambda entry: entry.elements)]
    for dtype in subject.op.element_types:
        explore(
            _until_compared(of_type(subject, prop, entries, dtype), dtype, trials.tally), math.inf
        )
    trials.tally.domain_traits = domain_traits(subject, prop, entries)


def _is_owed_tiles(unit: Unit) -> bool:
    """However wide the selection is, a user's kernel gets them in the first selected mode."""
    subject = unit.subject
    return subject.binding.is_users and subject.target.mode in (unit.modes[:1] or ["eager"])


def _affords_tiles(unit: Unit) -> bool:
    if unit.subject.binding.is_users:
        return unit.budget >= _CALLS_BEFORE_TILES * unit.prop.least_cost(unit.subject)
    return unit.budget >= _LEAST_FOR_TILES


def _budget_for_tiles(unit: Unit) -> float:
    return max(unit.budget / 4, _OWED_FOR_TILES[unit.prop.name] if _is_owed_tiles(unit) else 0)


def _noted(offered: Iterable[Candidate], notes: list[Candidate]) -> Iterator[Candidate]:
    for candidate in offered:
        notes.append(candidate)
        yield candidate


def _until_compared(offered: Iterator[Candidate], dtype: str, tally: Tally) -> Iterator[Candidate]:
    for turn in range(_TRIES_FOR_A_TYPE):
        is_settled = dtype in tally.dtypes or (turn > 0 and dtype in tally.unsupported_dtypes)
        if is_settled or (candidate := next(offered, None)) is None:
            return
        yield candidate
