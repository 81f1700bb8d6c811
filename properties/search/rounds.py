"""What a round of a hunt is given, and what it gives back."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ..cases.traits import Traits
from .history import PastFailure
from .steering import WorstError
from .units import Unit, UnitResult


@dataclass(frozen=True)
class UnitMemory:
    """What earlier rounds have learnt of one api, target and property."""

    turns: int = 0
    has_replayed: bool = False
    worst_errors: dict[str, WorstError] = field(default_factory=dict)
    failing: list[PastFailure] = field(default_factory=list)
    passing: list[Traits] = field(default_factory=list)
    # Element types that would spoil a pack.
    unsupported: frozenset[str] = frozenset()
    # For programs, what `programs.steering` has counted.
    tried_pairs: bytes = b""
    found: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Round:
    """The unit's budget is in real milliseconds, and its seed also chooses the structures."""

    unit: Unit
    memory: UnitMemory
    # The keys of the new findings that the hunt has for this api and target.
    had: frozenset[str]
    # The seconds that the hunt has left, which starting a worker also uses.
    time_left: float


@dataclass(frozen=True)
class RoundResult:
    # It has no confirmed failures, since nothing is shrunk yet.
    done: UnitResult
    memory: UnitMemory
    calls: set[str]
    seconds: float
    has_climbed: bool


class Seen(NamedTuple):
    """A new failure in a round that has not come back yet."""

    unit: Unit
    key: str
