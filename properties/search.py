"""One unit of work: try an api's structures until the budget is spent, then shrink and confirm."""

import zlib
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from ..adapters.supervision import Supervisor
from .bench import Bench, Subject, element_type
from .candidates import Candidate, candidates
from .cases import Case, Structure
from .minefield import Minefield
from .pools import PoolSize, pool
from .property import Property
from .shrinking import Shrinker, Witness
from .values import VALUES
from .verdicts import FATAL, Failure, Verdict

CONFIRMING_RUNS = 5
# These take a whole timeout, or a whole compile, each time.
_ENOUGH_RUNS = {"timeout": 2, "rejects-valid": 2}
# Enough to have tried every element type several times, in every form.
_TRIES_FOR_A_KERNEL = 100
_LEAST_SHRINK_TRIES = 6
_MOST_SHRINK_COST = 20_000


@dataclass(frozen=True)
class Unit:
    subject: Subject
    prop: Property
    pool_size: PoolSize
    # Estimated milliseconds, never the clock, so that a run is the same on any machine.
    budget: float
    seed: int


@dataclass
class Tally:
    compared: int = 0
    structures: int = 0
    unsupported: int = 0
    undecided: int = 0
    # Structures that failed, and structures left out for being like those that killed the worker.
    failed: int = 0
    avoided: int = 0
    inferable: int = 0
    inferred: int = 0
    forms: set[str] = field(default_factory=set)
    dtypes: set[str] = field(default_factory=set)
    unsupported_dtypes: set[str] = field(default_factory=set)
    worst_errors: dict[str, float] = field(default_factory=dict)

    def add(self, structure: Structure, verdict: Verdict, seen: set[str]) -> None:
        self.compared += verdict.compared
        self.unsupported += verdict.unsupported
        self.undecided += verdict.undecided
        self.inferable += verdict.inferable
        self.inferred += verdict.inferred
        self.failed += verdict.failure is not None
        dtype = element_type(structure.neighbour or structure.call)
        if verdict.unsupported:
            self.unsupported_dtypes.add(dtype)
        if verdict.worst_error is not None:
            worst = max(verdict.worst_error, self.worst_errors.get(dtype, 0))
            self.worst_errors[dtype] = float(f"{worst:.3g}")
        if verdict.compared:
            seen.add(structure.call.identity)
            self.structures = len(seen)
            self.forms.add(structure.form.name)
            self.dtypes.add(dtype)


@dataclass(frozen=True)
class Defect:
    """The failures of one key on one target."""

    prop: Property
    case: Case
    failure: Failure
    # How many confirming runs failed, and how many there were.
    failed_runs: int
    runs: int
    # The structures that failed before shrinking, and how.
    sightings: list[tuple[Structure, str]]
    # For a hang, the seconds that it outlasted.
    timeout: float | None


class Search:
    """`wants` says whether to report a failure of the plain call, a finding of `values`."""

    def __init__(
        self, unit: Unit, supervisor: Supervisor, wants: Callable[[Failure], bool]
    ) -> None:
        self.tally = Tally()
        self._unit, self._wants = unit, wants
        self._bench = Bench(unit.subject.binding, unit.subject.target, supervisor)
        self._minefield = Minefield()
        self._witnesses: dict[object, Witness] = {}
        self._sightings: dict[object, list[tuple[Structure, str]]] = defaultdict(list)

    def run(self) -> list[Defect]:
        self._explore()
        found = [
            w
            for w in self._witnesses.values()
            if w.prop is self._unit.prop or self._wants(w.failure)
        ]
        shrunk = [self._shrink(witness) for witness in found]
        if found:
            self._bench.supervisor.refresh()
        defects = [self._confirm(*pair) for pair in zip(shrunk, found, strict=True)]
        # One stall that no fresh worker repeats says more of the machine than of the framework.
        stalls = [
            d
            for d in defects
            if d.failure.symptom == "timeout" and not d.failed_runs and len(d.sightings) == 1
        ]
        self.tally.undecided += len(stalls)
        return [defect for defect in defects if not any(defect is stall for stall in stalls)]

    def _fill(self, prop: Property, structure: Structure) -> Case:
        # The values depend on the call and the seed alone, and not on what else was selected.
        entropy = [self._unit.seed, zlib.crc32(structure.call.identity.encode())]
        return prop.fill(self._bench, structure, np.random.default_rng(entropy))

    def _explore(self) -> None:
        bench, prop, budget, seen = self._bench, self._unit.prop, self._unit.budget, set[str]()
        # Whatever the budget, each form and element type gets a turn wherever that is cheap.
        turns = len(prop.forms(bench)) + len(set(prop.element_types))
        owed = turns if bench.costs.cost < 10 else 1
        offered = candidates(bench, prop, pool(bench.op, self._unit.pool_size), budget)
        for turn, candidate in enumerate(offered, 1):
            cost = prop.cost(bench, candidate.structure)
            if self._minefield.covers(candidate.traits):
                self.tally.avoided += 1
                budget -= cost / 4
            else:
                verdict = self._try(candidate)
                self.tally.add(candidate.structure, verdict, seen)
                budget -= cost / 4 if verdict.unsupported else cost
            if cost > 10 or turn % 16 == 0:
                bench.supervisor.recycle()
            hopeless = turn >= _TRIES_FOR_A_KERNEL and not self.tally.compared
            if hopeless or (budget < cost / 2 and turn >= owed):
                return

    def _try(self, candidate: Candidate) -> Verdict:
        prop, origin = self._unit.prop, candidate.origin
        case = self._fill(prop, candidate.structure)
        verdict = prop.judge(self._bench, case)
        failure = verdict.failure
        if verdict.plain is not None:
            prop, origin, (case, failure) = VALUES, replace(origin, edit=None), verdict.plain
        if failure is not None:
            witness = Witness(prop, origin, case, failure)
            known = self._witnesses.get(witness.kind, witness)
            self._witnesses[witness.kind] = min(known, witness, key=lambda w: w.complexity)
            self._sightings[witness.kind].append((case.structure, failure.message))
        if failure is not None and failure.symptom in FATAL:
            self._minefield.died(candidate.traits, failure)
        elif verdict.compared:
            self._minefield.survived(candidate.traits)
        return verdict

    def _shrink(self, witness: Witness) -> Witness:
        least = _LEAST_SHRINK_TRIES * witness.prop.cost(self._bench, witness.case.structure)
        budget = max(min(2 * self._unit.budget, _MOST_SHRINK_COST), least)
        return Shrinker(self._bench, witness, partial(self._fill, witness.prop), budget).shrink()

    def _confirm(self, shrunk: Witness, original: Witness) -> Defect:
        """A shrunk case may fail only because of what ran before it. The original then stands."""
        for witness in shrunk, original:
            failed, runs = self._repeat(witness)
            if failed:
                break
        timeout = self._bench.supervisor.timeout if witness.failure.symptom == "timeout" else None
        sightings = self._sightings[witness.kind]
        return Defect(witness.prop, witness.case, witness.failure, failed, runs, sightings, timeout)

    def _repeat(self, witness: Witness) -> tuple[int, int]:
        symptom = witness.failure.symptom
        failed = runs = 0
        while runs < CONFIRMING_RUNS and not failed == runs == _ENOUGH_RUNS.get(symptom):
            if symptom in FATAL:
                self._bench.supervisor.refresh()
            failure = witness.prop.judge(self._bench, witness.case).failure
            failed += failure is not None and failure.kind == witness.failure.kind
            runs += 1
        return failed, runs
