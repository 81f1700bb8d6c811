"""Shares a hunt's time. Each framework goes round its ops in laps, with a fresh pool for each.

In each lap an arm earns seconds by its weight and its appetite, and pays for those that it uses. An
arm whose share buys less than one call saves up for several laps.
"""

import random
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

from msgspec import Struct

from ...adapters.targets import Target
from ...properties.outings import Experience, Haul
from ...properties.pools import PoolSize
from ...properties.registry import PROPERTIES
from ...properties.search import Unit

# Also the most that a kill can lose of one station's work.
LONGEST_OUTING = 5
_SHORTEST_OUTING = 0.05
_LEAST_LAPS = 6
# A shorter visit to an op would go mostly to drawing its pool.
_LEAST_SECONDS_FOR_AN_OP = 2
# The longest axis and the volume of each lap in turn.
_SIZES = ((17, 2**11), (33, 2**13), (65, 2**15), (257, 2**17), (33, 2**13), (1025, 2**19))
# Hypothesis takes about 5 ms for each, and each then serves every form and element type.
_DRAWN_IN_A_SECOND = 6
_LEAST_APPETITE = 0.1


class Standing(Struct):
    """What a hunt remembers of one arm."""

    # In seconds.
    credit: float
    appetite: float = 1
    experience: Experience = Experience()


@dataclass
class Arm:
    """One api, target and property."""

    unit: Unit
    standing: Standing
    weight: float
    least_seconds: float
    is_retired: bool = False

    def settle(self, granted: float, haul: Haul, fresh: int) -> None:
        """`fresh` counts the structures that passed and that no earlier outing had tried."""
        standing = self.standing
        # Unused time is kept only for the next lap.
        standing.credit += min(granted - haul.seconds, LONGEST_OUTING / 2)
        standing.experience = haul.experience
        appetite = max(fresh / max(haul.turns, 1), _LEAST_APPETITE) * (1 + haul.has_climbed)
        standing.appetite = (standing.appetite + appetite) / 2


def arm_name(unit: Unit) -> str:
    subject = unit.subject
    return f"{subject.op.name}/{subject.binding.api}/{unit.prop.name} {subject.target}"


def make_arm(unit: Unit, standings: dict[str, Standing]) -> Arm:
    least = max(unit.prop.least_cost(unit.subject) / 1000, _SHORTEST_OUTING)
    # Or all the dear arms would come due in the same lap.
    head_start = least * random.Random(f"{unit.seed} {arm_name(unit)}").random()
    standing = standings.setdefault(arm_name(unit), Standing(head_start))
    return Arm(unit, standing, unit.prop.weight(unit.subject), least)


class Circuit:
    """The arms that share one kind of worker. `seconds` is their part of the whole hunt."""

    def __init__(self, arms: Sequence[Arm], seconds: float, laps: int) -> None:
        self.arms, self.laps = arms, laps
        self.weight = sum(arm.weight for arm in arms)
        self.spent = 0.0
        self._by_op: dict[str, list[Arm]] = defaultdict(list)
        for arm in arms:
            self._by_op[arm.unit.subject.op.name].append(arm)
        longest = LONGEST_OUTING * self.weight / max(arm.weight for arm in arms)
        least = _LEAST_SECONDS_FOR_AN_OP * len(self._by_op)
        self._lap_seconds = max(min(seconds / _LEAST_LAPS, longest), least)
        self._due: deque[tuple[Arm, Unit]] = deque()

    @property
    def is_open(self) -> bool:
        return not all(arm.is_retired for arm in self.arms)

    @property
    def is_ending_first_lap(self) -> bool:
        return self.laps == 1 and 0 < len(self._due) <= len(PROPERTIES)

    def take(self) -> tuple[Arm, Unit]:
        """The next arm, and its unit with this lap's pool and the time that it has earned."""
        while True:
            while not self._due:
                self._start_lap()
            arm, unit = self._due.popleft()
            if not arm.is_retired and arm.standing.credit >= arm.least_seconds:
                seconds = min(arm.standing.credit, max(LONGEST_OUTING, arm.least_seconds))
                arm.standing.credit -= seconds
                return arm, replace(unit, budget=1000 * seconds)

    def put_back(self, arm: Arm, unit: Unit) -> None:
        self._due.appendleft((arm, unit))

    def _start_lap(self) -> None:
        def demand(arm: Arm) -> float:
            return 0 if arm.is_retired else arm.weight * arm.standing.appetite

        chance = random.Random(f"{self.arms[0].unit.seed} {self.laps}")
        rate, seed = self._lap_seconds / sum(map(demand, self.arms)), chance.getrandbits(63)
        for name in chance.sample(sorted(self._by_op), len(self._by_op)):
            arms = self._by_op[name]
            drawn = _DRAWN_IN_A_SECOND * rate * sum(map(demand, arms))
            # The first lap is mostly boundary cases, which the enumerator gives.
            size = PoolSize(
                150 if self.laps else 600,
                int(min(max(drawn, 18), 240)),
                *_SIZES[self.laps % len(_SIZES)],
            )
            for arm in arms:
                arm.standing.credit = min(
                    arm.standing.credit + rate * demand(arm), 2 * LONGEST_OUTING + arm.least_seconds
                )
                self._due.append((arm, replace(arm.unit, pool_size=size, seed=seed)))
        self.laps += 1


def circuits(arms: Sequence[Arm], seconds: float, laps: dict[str, int]) -> dict[Target, Circuit]:
    by_home: dict[Target, list[Arm]] = defaultdict(list)
    for arm in arms:
        by_home[arm.unit.subject.target.home].append(arm)
    rate = seconds / sum(arm.weight for arm in arms)
    return {
        home: Circuit(own, rate * sum(arm.weight for arm in own), laps.get(str(home), 0))
        for home, own in by_home.items()
    }
