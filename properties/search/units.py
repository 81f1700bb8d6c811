"""A unit of work, which is one api, target and property, and what comes of one."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ...adapters.binding import Binding
from ..cases.subject import Subject
from ..cases.traits import Traits
from ..judging.property import Property
from ..programs.blocks import SHARES, Blocks
from ..programs.failures import ProgramFailure
from .confirming import ConfirmedFailure
from .culprits import Culprit
from .failures import FailureGroup
from .known import Known
from .pools import PoolSize
from .tally import Tally


@dataclass(frozen=True)
class Unit:
    subject: Subject
    prop: Property
    pool_size: PoolSize
    # Estimated milliseconds, never the clock, so that a run is the same on any machine.
    budget: float
    seed: int
    # The structures that it tries whatever the budget, if not one for each form and element type.
    owed: int | None = None
    # Each structure gets the values of this many seeds in a row.
    rounds: int = 1
    # What the baseline knows of this api and target, in any version.
    known: tuple[Known, ...] = ()
    # The modes that the run has selected for this framework and device.
    modes: tuple[str, ...] = ()
    # For a unit of programs, what they are made of.
    blocks: Blocks | None = None

    @property
    def bindings(self) -> tuple[Binding, ...]:
        """Those that it calls."""
        return (self.subject.binding,) if self.blocks is None else self.blocks.bindings

    @property
    def name(self) -> str:
        subject = self.subject
        return f"{subject.op.name}/{subject.binding.api}/{self.prop.name} {subject.target}"

    @property
    def weight(self) -> float:
        own = self.prop.weight(self.subject)
        return own if self.blocks is None else own * SHARES[self.prop.name] / self.prop.share


@dataclass(frozen=True)
class UnitResult:
    unit: Unit
    version: str
    tally: Tally
    confirmed_failures: list[ConfirmedFailure]
    # Every group, also those whose failure another unit reports.
    groups: list[FailureGroup]
    # What passed, where something else failed.
    passing: set[Traits]
    # The known failures with a witness that passes, and that witness's name.
    fixed: list[tuple[Known, str]]
    # On a GPU: its "card", "driver" and "cuda".
    gpu: dict[str, str] | None
    # Failures of other apis: a call that damaged a worker, or the one that a program shrank to.
    culprits: list[Culprit]
    # The generated structures that it tried or avoided.
    turns: int
    programs: list[ProgramFailure] = field(default_factory=list)
    seconds: float = 0


class NewFailure(NamedTuple):
    """A new failure, as soon as it is seen."""

    unit: Unit
    version: str
    gpu: dict[str, str] | None
    confirmed: ConfirmedFailure | ProgramFailure


class Progress(NamedTuple):
    """How far a unit is that has not ended yet."""

    # The unit's, as `Unit.name` gives it.
    name: str
    compared: int
    # In estimated milliseconds.
    spent: float
