"""Runs programs in a worker, and holds all that they show against the reference."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...adapters.backend import EAGER, Stage
from ...adapters.targets import Target
from ...adapters.workers.outcomes import Outcome
from ...adapters.workers.supervision import OverCap, Supervisor
from ...reference.dtypes import Array
from ..cases.costs import DEAR, mode_costs
from ..cases.traits import Traits
from ..cases.verdicts import Failure, Verdict, one_line, worst_first
from ..judging.comparison import compare
from ..judging.property import FATAL_SYMPTOMS, stop_failure
from .evaluating import Evaluated, Observed
from .program import PROGRAM
from .source import Source, numbered

_IN_A_PACK = 8


@dataclass(frozen=True)
class Failing:
    evaluated: Evaluated
    # Its `output` is a position in `evaluated.observed`, unless the program has stopped.
    failure: Failure

    @property
    def observed(self) -> Observed | None:
        return None if self.failure.has_stopped else self.evaluated.observed[self.failure.output]

    @property
    def prop(self) -> str:
        if self.failure.symptom == "stray-write":
            return "memory"
        is_of_a_buffer = self.observed is not None and self.observed.kind == "buffer"
        return "gradients" if self.evaluated.program.wrt and not is_of_a_buffer else "values"

    @property
    def key(self) -> str:
        return f"{PROGRAM}/{self.evaluated.program.name}/{self.prop}/{self.failure.symptom}"

    @property
    def traits(self) -> Traits:
        return frozenset([self.evaluated.element_type])


@dataclass(frozen=True)
class Judge:
    target: Target
    supervisor: Supervisor

    @property
    def whole(self) -> Stage:
        return self.target.mode_spec.stages[-1]

    @property
    def is_dear(self) -> bool:
        return mode_costs(self.target).call >= DEAR

    @property
    def screen(self) -> Stage | None:
        """A dear compiler's last stage before it generates code."""
        return self.target.mode_spec.stages[-2] if self.is_dear else None

    def pack_size(self, stage: Stage) -> int:
        """Only a dear compiler gains enough to be worth a failure's second compile."""
        return _IN_A_PACK if stage is self.whole and self.is_dear else 1

    def alone(self, member: Evaluated, stage: Stage) -> Verdict:
        return self._together([member], stage)[0]

    def all(self, members: Sequence[Evaluated], stage: Stage) -> list[Verdict]:
        """Those that eager mode refuses would spoil a pack, and so run alone."""
        if len(members) == 1:
            return self._together(members, stage)
        packs: dict[object, list[int]] = {}
        verdicts: dict[int, Verdict] = {}
        for index, member in enumerate(members):
            source = Source(self.target, [member])
            if (eager := self._run(source, EAGER)).kind == "returned":
                packs.setdefault(bool(member.program.wrt), []).append(index)
            elif (verdict := self._stopped(member, source, EAGER, eager)).unsupported:
                verdicts[index] = verdict
            else:
                packs[f"alone {index}"] = [index]
        for pack in packs.values():
            found = self._together([members[index] for index in pack], stage)
            verdicts.update(zip(pack, found, strict=True))
        return [verdicts[index] for index in range(len(members))]

    def _run(self, source: Source, stage: Stage) -> Outcome:
        script, arrays = source.script(stage)
        try:
            return self.supervisor.run(self.target, script, [x[np.newaxis] for x in arrays], 1)[0]
        except OverCap:
            return Outcome("skipped")

    def _together(self, members: Sequence[Evaluated], stage: Stage) -> list[Verdict]:
        source = Source(self.target, members)
        outcome = self._run(source, stage)
        if outcome.kind == "returned" and not outcome.message:
            return self._compared(source, members, outcome.arrays)
        if len(members) == 1:
            return [self._stopped(members[0], source, stage, outcome)]
        half = len(members) // 2
        verdicts = self._together(members[:half], stage) + self._together(members[half:], stage)
        stops = any(x.unsupported or (x.failure and x.failure.has_stopped) for x in verdicts)
        is_fault = outcome.kind == "crashed" or (
            outcome.kind == "raised" and not self._is_declined(outcome)
        )
        passing = [index for index, x in enumerate(verdicts) if x.failure is None]
        if is_fault and passing and not stops:
            # A member that passes alone stands for a pack that fails only as a whole.
            verdicts[passing[0]] = replace(verdicts[passing[0]], failures=(stop_failure(outcome),))
        return verdicts

    def _stopped(
        self, member: Evaluated, source: Source, stage: Stage, outcome: Outcome
    ) -> Verdict:
        runs = len(member.program.runs)
        if outcome.kind == "skipped":
            return Verdict(undecided=runs, is_over_cap=True)
        if outcome.kind == "returned":
            symptom = "wrong-device" if outcome.devices else "wrong-dtype"
            return Verdict(runs, failures=(Failure(symptom, f"a result is {outcome.message}"),))
        if outcome.kind not in FATAL_SYMPTOMS and self._is_unsupported(source, stage, outcome):
            return Verdict(unsupported=runs, reason=one_line(outcome.message, 200))
        return Verdict(runs, failures=(stop_failure(outcome),))

    def _is_declined(self, refusal: Outcome) -> bool:
        patterns = self.target.mode_spec.declines, self.target.backend.declines_program
        return any(x and x.search(refusal.message) for x in patterns)

    def _is_unsupported(self, source: Source, stage: Stage, refusal: Outcome) -> bool:
        """Eager mode decides whether there is a kernel, since others word that in many ways."""
        if refusal.kind == "missing" or self._is_declined(refusal):
            return True
        if stage is EAGER:
            return refusal.kind == "no-kernel"
        eager = self._run(source, EAGER)
        if eager.kind == "raised" and refusal.kind == "no-kernel":
            # Eager mode stopped at another step, and so says nothing of this one.
            return True
        return self._is_unsupported(source, EAGER, eager)

    def _compared(
        self, source: Source, members: Sequence[Evaluated], arrays: Sequence[Array]
    ) -> list[Verdict]:
        failures, ratios = [list[Failure]() for _ in members], [[0.0] for _ in members]
        order = (pair for index in range(source.runs) for pair in source.order(index))
        for (position, index), x in zip(order, arrays, strict=True):
            member = members[position]
            outcome, right = Outcome("returned", arrays=(x,)), member.observed[index].expectation
            verdict = compare([outcome], [right], self.target.device)
            ratios[position].append(verdict.worst_error or 0)
            if verdict.failure is not None:
                failure = replace(verdict.failure, output=index)
                failures[position].append(_named(member, failure))
        return [
            Verdict(len(x.program.runs), failures=worst_first(own)[:1], worst_error=max(worst))
            for x, own, worst in zip(members, failures, ratios, strict=True)
        ]


def _named(member: Evaluated, failure: Failure) -> Failure:
    """With the names that it has alone, since a pack numbers them through."""
    (names,) = numbered([member.program])
    observed, symptom = member.observed[failure.output], failure.symptom
    name, run = names[observed.name], member.program.runs[observed.run]
    message = f"{name} {failure.message}"
    if observed.kind == "gradient":
        message = f"the gradient in {message}"
    elif observed.kind == "buffer":
        message = f"afterwards, {'the buffer of ' if observed.name in run.views else ''}{message}"
        is_owed = False if observed.written is None else observed.written
        if failure.wrong is not None and not (failure.wrong & is_owed).any():
            symptom = "stray-write"
    elif observed.kind == "sharing" and failure.wrong is not None:
        first, hosts = int(failure.wrong.argmax()), [x for x in run.arrays if x not in run.hosts]
        verb = "does not share" if observed.expectation.values[0, first] else "shares"
        message, symptom = (
            f"the result {name} {verb} memory with {names[hosts[first]]}",
            "stray-write",
        )
    if len(member.program.runs) > 1:
        message = f"in call {observed.run + 1}, {message}"
    return replace(failure, symptom=symptom, message=message)
