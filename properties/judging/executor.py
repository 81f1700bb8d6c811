"""Runs the cases of one api on one target in a worker."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from packaging.version import Version

from ...adapters.backend import packed
from ...adapters.binding import CallSite, Since, callee, form
from ...adapters.script import defined_run
from ...adapters.targets import release
from ...adapters.workers.outcomes import Outcome
from ...adapters.workers.supervision import OverCap, Supervisor
from ...reference.dtypes import Array
from ..cases.case import Case, Step, Structure
from ..cases.subject import Subject
from ..cases.verdicts import Verdict
from ..cases.views import into_buffers


def arguments(case: Case) -> list[Array]:
    """What `run` takes, for each value set."""
    views = case.structure.staging.views
    return list(map(into_buffers, case.arrays, views) if views else case.arrays)


def lanes(case: Case) -> list[Array]:
    """The arguments of one vmapped call that covers all the value sets."""
    axes = case.structure.staging.mapped + (0,) * len(case.directions)
    pairs = zip(case.arrays, axes, strict=True)
    return [x[0, ...] if axis is None else np.moveaxis(x, 0, axis) for x, axis in pairs]


class Death(NamedTuple):
    """The call that a worker died in, and those that it had survived."""

    victim: Step
    earlier: list[Step]


class Trace(NamedTuple):
    """What a framework makes of a call before it compiles anything. `Backend.trace` says more."""

    steps: list[str]
    parts: int


@dataclass(frozen=True)
class Executor(Subject):
    supervisor: Supervisor
    # For each valid neighbour of an invalid call that has been tried: why it did not run, if so.
    obstacles: dict[str, Verdict | None] = field(default_factory=dict)
    # By the identity of a structure, what `pack` has run ahead. Each is given once.
    ahead: dict[str, list[Outcome]] = field(default_factory=dict)
    deaths: list[Death] = field(default_factory=list)

    def pack(self, cases: Sequence[Case]) -> Outcome:
        """Compiles plain calls with one result each as one script. Gives how that ended."""
        if any(self._too_new(case.structure) for case in cases):
            return Outcome("missing")
        sets = max(case.sets for case in cases)
        stacks = [x[np.arange(sets) % case.sets] for case in cases for x in case.inputs]
        script = packed([self.script(case.structure) for case in cases])
        try:
            outcomes = self.supervisor.run(self.target, script, stacks, sets)
        except OverCap:
            return Outcome("missing")
        if outcomes[-1].kind != "returned":
            return outcomes[-1]
        for case in cases:
            self._remember(case)
        if any(len(outcome.arrays) != len(cases) or outcome.devices for outcome in outcomes):
            return Outcome("missing")
        for index, case in enumerate(cases):
            self.ahead[case.structure.identity] = [
                Outcome("returned", "", outcome.arrays[index : index + 1])
                for outcome in outcomes[: case.sets]
            ]
        return outcomes[-1]

    def run(self, case: Case) -> list[Outcome]:
        """The outcome of each value set, up to the first that does not return."""
        if self.ahead and (outcomes := self.ahead.pop(case.structure.identity, None)):
            return outcomes
        if since := self._too_new(case.structure):
            return [Outcome("missing", f"only from {since.release} on, it {since.reason}")]
        log, outcomes = self.supervisor.log, self._send(case)
        if outcomes[-1].kind == "crashed":
            self.deaths.append(Death(self._step(case), log.calls()))
        elif outcomes[-1].kind != "timed-out":
            self._remember(case)
        return outcomes

    def run_steps(self, steps: Sequence[Step]) -> Outcome | None:
        """Runs them in a worker of their own. Gives its crash, if there is one."""
        self.supervisor.refresh()
        for step in steps:
            last = replace(self.for_step(step), ahead={}, deaths=[]).run(step.case)[-1]
            if last.kind == "crashed":
                return last
        self.supervisor.refresh()
        return None

    def _step(self, case: Case) -> Step:
        return Step(self.binding, self.target.mode, case)

    def _remember(self, case: Case) -> None:
        self.supervisor.log.add(self._step(case), sum(x.nbytes for x in case.arrays))

    def _send(self, case: Case) -> list[Outcome]:
        script = self.script(case.structure)
        if not case.structure.staging.mapped:
            return self.supervisor.run(self.target, script, arguments(case), case.sets)
        stacks = [x[np.newaxis] for x in lanes(case)]
        (outcome,) = self.supervisor.run(self.target, script, stacks, 1)
        return _by_lane(outcome, case.sets) if outcome.kind == "returned" else [outcome]

    def _too_new(self, structure: Structure) -> Since | None:
        if (since := structure.form.since) is None:
            return None
        self.supervisor.prepare(self.target)
        is_older = Version(release(self.supervisor.facts["version"])) < Version(since.release)
        return since if is_older and since.is_needed(self.site(structure.call)) else None

    def probe_derivative(self, case: Case) -> Outcome:
        """Asks eager mode whether the call has a rule for the case's derivative at all."""
        eager, structure = replace(self, target=self.target.home), case.structure
        site, backend = eager.site(structure.call, structure.staging), self.target.backend
        script = backend.script(self.binding, structure.form, site, backend.probe_derivative(site))
        return self.supervisor.run(eager.target, script, [x[:1] for x in case.inputs], 1)[0]

    def trace(self, case: Case) -> Trace | None:
        """None where the call cannot be traced, which running it will show if it matters."""
        eager, structure = replace(self, target=self.target.home), case.structure
        structure = structure.staged(mapped=(), views=())
        script = eager.script(structure, self.target.backend.trace)
        try:
            (outcome,) = self.supervisor.run(eager.target, script, [x[:1] for x in case.arrays], 1)
        except OverCap:
            return None
        return None if outcome.claim is None else Trace(**outcome.claim)

    def documentation(self) -> str:
        site = CallSite((), (), (), "float32", "eager", self.target.device)
        entry = defined_run([], returns=f"dict(text={callee(self.binding.api)}.__doc__)")
        script = self.target.backend.script(self.binding, form("plain", "None"), site, entry)
        claim = self.supervisor.run(self.target.home, script, [], 1)[0].claim
        return (claim or {}).get("text") or ""

    def run_eagerly(self, case: Case) -> Outcome:
        first = replace(
            case.keeping([0]), structure=case.structure.staged(mapped=(), told=(), inferring=False)
        )
        return replace(self, target=self.target.home, ahead={}).run(first)[0]


def _by_lane(outcome: Outcome, count: int) -> list[Outcome]:
    def lane(x: Array, index: int) -> Array:
        # A result without the lanes in front gains an axis, and so fails as a wrong shape.
        return x[index, ...] if x.shape[:1] == (count,) else x[np.newaxis]

    return [
        replace(outcome, arrays=tuple(lane(x, i) for x in outcome.arrays)) for i in range(count)
    ]
