"""When a search stops: a gate's by estimated cost, and a hunt's by the clock."""

import time
from collections.abc import Callable
from typing import Protocol

from ..cases.case import Structure
from ..cases.costs import DEAR
from ..cases.subject import Subject
from ..cases.verdicts import Verdict
from ..judging.property import Property
from .candidates import owed_turns

# Enough to have tried every element type several times, in every form.
_TRIES_FOR_A_KERNEL = 100
# A gate has only a pack or two, and a hunt's round must stay short.
_MOST_IN_A_PACK, _MOST_IN_A_HUNTS_PACK = 48, 24
# What a call adds to a pack's compile, as a share of its own.
_SHARE_IN_A_PACK = 0.1


class Budget(Protocol):
    def spend(self, structure: Structure, verdict: Verdict | None) -> None:
        """Without a verdict, the structure was left out."""

    def refund(self) -> None:
        """For a call that was spent in full, and that passed in a compile which it shared."""

    def is_spent(self) -> bool: ...

    def pack_size(self) -> int:
        """How many calls are worth compiling as one."""


class EstimatedCost:
    """A larger budget tries all that a smaller one does, in the same order."""

    def __init__(
        self, subject: Subject, prop: Property, milliseconds: float, owed: int | None = None
    ) -> None:
        self._subject, self._prop, self._left = subject, prop, milliseconds
        self._owed, self._turns = owed or owed_turns(subject, prop), 0
        self._last_cost, self._has_compared = 0.0, False

    def spend(self, structure: Structure, verdict: Verdict | None) -> None:
        self._turns += 1
        self._last_cost = self._prop.cost(self._subject, structure)
        self._has_compared |= verdict is not None and verdict.compared > 0
        # Where judging is cheap, a kernel's further forms take nothing from its plain calls.
        if not (structure.form.only_for and self._subject.op.has_shape_rule):
            has_run = verdict is not None and not verdict.unsupported
            self._left -= self._last_cost if has_run else self._last_cost / 4

    def is_spent(self) -> bool:
        if self._turns >= _TRIES_FOR_A_KERNEL and not self._has_compared:
            return True
        return self._turns >= self._owed and self._left < self._last_cost / 2

    def refund(self) -> None:
        self._left += (1 - _SHARE_IN_A_PACK) * self._subject.costs.call

    def pack_size(self) -> int:
        """Where a compile is cheaper, a pack saves too little to be worth its other fusions."""
        alone = self._subject.costs.call
        if alone < DEAR or self._left < 2 * alone:
            return 1
        return int(min((self._left / alone - 1) / _SHARE_IN_A_PACK, _MOST_IN_A_PACK))


class Deadline:
    """It allows one structure at least, and ends early once `has_news` says so."""

    def __init__(self, subject: Subject, end: float, has_news: Callable[[], bool]) -> None:
        self._cost, self._end, self._has_news = subject.costs.call, end, has_news
        self._has_begun = False

    def spend(self, structure: Structure, verdict: Verdict | None) -> None:
        self._has_begun = True

    def refund(self) -> None:
        return None

    def is_spent(self) -> bool:
        return (self._has_begun and time.monotonic() > self._end) or self._has_news()

    def pack_size(self) -> int:
        affordable = 2000 * (self._end - time.monotonic()) / self._cost
        return int(min(max(affordable, 2), _MOST_IN_A_HUNTS_PACK))
