"""Shares a hunt's time. Each framework goes round its ops in laps, with a fresh pool for each.

In each lap a unit earns seconds by its weight and its priority, and pays for those that it uses.
A unit whose share buys less than one call saves up for several laps.
"""

import random
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...adapters.targets import Target
from ...properties.judging.registry import PROPERTIES
from ...properties.search.pools import PoolSize
from ...properties.search.rounds import RoundResult
from ...properties.search.units import Unit
from .unit_state import UnitState

# Also the most that a kill can lose of one process's work.
LONGEST_ROUND = 5
_SHORTEST_ROUND = 0.05
_LEAST_LAPS = 6
# A shorter visit to an op would go mostly to drawing its pool.
_LEAST_SECONDS_FOR_AN_OP = 2
# The longest axis and the volume of each lap in turn.
_SIZES = ((17, 2**11), (33, 2**13), (65, 2**15), (257, 2**17), (33, 2**13), (1025, 2**19))
# Hypothesis takes about 5 ms for each, and each then serves every form and element type.
_DRAWN_IN_A_SECOND = 6
_LEAST_PRIORITY = 0.1


@dataclass
class ScheduledUnit:
    """One api, target and property."""

    unit: Unit
    state: UnitState
    weight: float
    least_seconds: float
    is_retired: bool = False

    def settle(self, granted: float, result: RoundResult, fresh: int) -> None:
        """`fresh` counts the structures that passed and that no earlier round had tried."""
        state = self.state
        # Unused time is kept only for the next lap.
        state.credit += min(granted - result.seconds, LONGEST_ROUND / 2)
        state.remember(result.memory)
        priority = max(fresh / max(result.done.turns, 1), _LEAST_PRIORITY)
        if result.has_climbed:
            priority *= 2
        state.priority = (state.priority + priority) / 2


def scheduled_unit(unit: Unit, unit_states: dict[str, UnitState]) -> ScheduledUnit:
    least = max(unit.prop.least_cost(unit.subject) / 1000, _SHORTEST_ROUND)
    # Or all the dear units would come due in the same lap.
    head_start = least * random.Random(f"{unit.seed} {unit.name}").random()
    state = unit_states.setdefault(unit.name, UnitState(head_start))
    return ScheduledUnit(unit, state, unit.weight, least)


class Schedule:
    """The units that share one kind of worker. `seconds` is their part of the whole hunt."""

    def __init__(self, members: Sequence[ScheduledUnit], seconds: float, laps: int) -> None:
        self.members, self.laps = members, laps
        self.weight = sum(member.weight for member in members)
        self.spent = 0.0
        self._by_op: dict[str, list[ScheduledUnit]] = defaultdict(list)
        for member in members:
            self._by_op[member.unit.subject.op.name].append(member)
        longest = LONGEST_ROUND * self.weight / max(member.weight for member in members)
        least = _LEAST_SECONDS_FOR_AN_OP * len(self._by_op)
        self._lap_seconds = max(min(seconds / _LEAST_LAPS, longest), least)
        self._due: deque[tuple[ScheduledUnit, Unit]] = deque()

    @property
    def is_open(self) -> bool:
        return not all(member.is_retired for member in self.members)

    @property
    def is_ending_first_lap(self) -> bool:
        return self.laps == 1 and 0 < len(self._due) <= len(PROPERTIES)

    def take(self) -> tuple[ScheduledUnit, Unit]:
        """The next unit, also with this lap's pool and the time that it has earned."""
        while True:
            while not self._due:
                self._start_lap()
            member, unit = self._due.popleft()
            if not member.is_retired and member.state.credit >= member.least_seconds:
                seconds = min(member.state.credit, max(LONGEST_ROUND, member.least_seconds))
                member.state.credit -= seconds
                return member, replace(unit, budget=1000 * seconds)

    def put_back(self, member: ScheduledUnit, unit: Unit) -> None:
        self._due.appendleft((member, unit))

    def _start_lap(self) -> None:
        def demand(member: ScheduledUnit) -> float:
            return 0 if member.is_retired else member.weight * member.state.priority

        chance = random.Random(f"{self.members[0].unit.seed} {self.laps}")
        rate = self._lap_seconds / sum(map(demand, self.members))
        seed = chance.getrandbits(63)
        for name in chance.sample(sorted(self._by_op), len(self._by_op)):
            members = self._by_op[name]
            drawn = _DRAWN_IN_A_SECOND * rate * sum(map(demand, members))
            # The first lap is mostly boundary cases, which the enumerator gives.
            size = PoolSize(
                150 if self.laps else 600,
                int(min(max(drawn, 18), 240)),
                *_SIZES[self.laps % len(_SIZES)],
            )
            for member in members:
                member.state.credit = min(
                    member.state.credit + rate * demand(member),
                    2 * LONGEST_ROUND + member.least_seconds,
                )
                self._due.append((member, replace(member.unit, pool_size=size, seed=seed)))
        self.laps += 1


def schedules(
    members: Sequence[ScheduledUnit], seconds: float, laps: dict[str, int]
) -> dict[Target, Schedule]:
    by_home: dict[Target, list[ScheduledUnit]] = defaultdict(list)
    for member in members:
        by_home[member.unit.subject.target.home].append(member)
    rate = seconds / sum(member.weight for member in members)
    return {
        home: Schedule(own, rate * sum(member.weight for member in own), laps.get(str(home), 0))
        for home, own in by_home.items()
    }
