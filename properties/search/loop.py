"""The one search loop, which `check`, pytest and `hunt` give their own sources and budgets."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..cases.case import Case, Structure
from ..cases.costs import CHEAP, DEAR
from ..cases.traits import Traits, traits
from ..cases.verdicts import OF_A_LATER_CALL, Verdict
from ..judging.values import VALUES, special_recipe
from .budgets import Budget
from .history import History, PastFailure
from .origins import Candidate, Origin
from .trials import Trials

_MOST_BROKEN_PACKS = 2


class Source(ABC):
    """Where a search gets its structures and their values."""

    @abstractmethod
    def __iter__(self) -> Iterator[Candidate]: ...

    @abstractmethod
    def cases(self, structure: Structure) -> list[Case]: ...

    def insists(self) -> bool:
        """Whether the next structure runs even if it resembles a failure."""
        return False

    def note_pass(self, origin: Origin, verdict: Verdict) -> None:
        return None


class _Attempt(NamedTuple):
    origin: Origin
    traits: Traits
    cases: list[Case]


class Search:
    """`unpackable` are element types that are known to have no kernel, which would spoil a pack.

    `on_turn` hears of each structure that has been judged.
    """

    def __init__(
        self,
        trials: Trials,
        history: History,
        unpackable: frozenset[str] = frozenset(),
        on_turn: Callable[[Structure], None] = lambda structure: None,
    ) -> None:
        self._trials, self._executor, self._history = trials, trials.executor, history
        self._unpackable, self._broken_packs = unpackable, 0
        self._on_turn = on_turn
        # The structures that were tried or avoided.
        self.turns = 0

    def explore(self, source: Source, budget: Budget) -> None:
        attempts = self._worth_trying(source, budget)
        while not budget.is_spent():
            size = budget.pack_size() if self._can_pack() else 1
            if not (batch := list(itertools.islice(attempts, size))):
                return
            self._try_all(batch, source, budget)
            is_dear = self._trials.prop.cost(self._executor, batch[0].cases[0].structure) > CHEAP
            if is_dear or self.turns % 16 == 0:
                self._executor.supervisor.recycle()

    def _worth_trying(self, source: Source, budget: Budget) -> Iterator[_Attempt]:
        for origin, structure in source:
            if budget.is_spent():
                return
            self.turns += 1
            words, insists, cases = traits(self._executor, structure), source.insists(), []
            if insists:
                cases = source.cases(structure)
            elif not (self._history.covers(words) or self._trials.is_known_to_hang(words)):
                cases = [x.without(self._history.recipes(words)) for x in source.cases(structure)]
            if cases and cases[0].sets:
                yield _Attempt(origin, words, cases)
            else:
                self._trials.tally.avoided += 1
                budget.spend(structure, None)

    def _can_pack(self) -> bool:
        op, mode = self._executor.op, self._executor.target.mode_spec
        is_plain = op.takes_inputs and len(op.result_names) == 1 and not op.values.has_recipes
        is_plain = is_plain and op.has_shape_rule
        has_hope = self._broken_packs < _MOST_BROKEN_PACKS
        return mode.packs and self._trials.prop is VALUES and is_plain and has_hope

    def _try_all(self, batch: list[_Attempt], source: Source, budget: Budget) -> None:
        spoiling = self._unpackable | self._trials.tally.unsupported_dtypes
        packable = {
            attempt.cases[0].structure.identity: attempt
            for attempt in reversed(batch)
            if self._executor.op.element_type(attempt.cases[0].structure.call) not in spoiling
            # That setting is one for the whole script.
            and attempt.cases[0].structure.form.has_64_bits
            and self._may_run(attempt.cases[0])
        }
        broken = None
        if len(packable) > 1:
            cases = [attempt.cases[0] for attempt in packable.values()]
            outcome = self._executor.pack(cases)
            if outcome.kind == "raised":
                self._pack_halves(cases)
            self._broken_packs += not self._executor.ahead
            broken = None if outcome.kind in ("returned", "missing") else outcome
        for attempt in batch:
            structure = attempt.cases[0].structure
            # The last of a pack pays for the compile.
            is_shared = structure.identity in self._executor.ahead and len(self._executor.ahead) > 1
            verdict = self._try(attempt, source)
            budget.spend(structure, verdict)
            if is_shared and not verdict.failures:
                budget.refund()
            stops = verdict.unsupported or any(f.has_stopped for f in verdict.failures)
            if stops and structure.identity in packable:
                broken = None
            if not (self._executor.ahead or broken) and budget.is_spent():
                return
        if broken is not None:
            first = list(packable.values())[-1]
            self._trials.note_broken_pack(first.origin, first.cases[0], broken, len(packable))

    def _may_run(self, case: Case) -> bool:
        """Asking eager mode is worth it only where a broken pack is dear."""
        return (
            self._executor.costs.call < DEAR or self._executor.run_eagerly(case).kind == "returned"
        )

    def _pack_halves(self, cases: list[Case]) -> None:
        """A refusal comes before the dear part of a compile, and is mostly of one call."""
        for half in cases[: len(cases) // 2], cases[len(cases) // 2 :]:
            if len(half) > 2 and self._executor.pack(half).kind == "raised":
                self._pack_halves(half)

    def _try(self, attempt: _Attempt, source: Source) -> Verdict:
        victims, words = self._trials.damage.victims, attempt.traits
        verdict, failing_cases = self._trials.attempt(attempt.origin, attempt.cases)
        failures = [
            PastFailure(*failing.failure.kind, special_recipe(self._executor, failing.case), words)
            for failing in failing_cases
        ]
        if self._trials.damage.victims > victims:
            failures.append(PastFailure("crash", OF_A_LATER_CALL, None, words))
        self._on_turn(attempt.cases[0].structure)
        self._history.note(words, failures, verdict.compared > 0)
        if verdict.compared and not failures:
            source.note_pass(attempt.origin, verdict)
        return verdict
