"""One unit of work: try an api's structures until the budget is spent, then shrink and confirm."""

import zlib
from collections import Counter, defaultdict
from dataclasses import dataclass, field

import numpy as np

from ..adapters.supervision import Supervisor
from .bench import Bench, Subject, element_type
from .candidates import Candidate, candidates
from .cases import Case, Structure
from .pools import PoolSize, pool
from .property import Property
from .shrinking import Shrinker, Witness
from .verdicts import FATAL, Failure, Verdict

CONFIRMING_RUNS = 5
# These take a whole timeout, or a whole compile, each time.
_FEWER_RUNS = {"timeout": 2, "rejects-valid": 2}
_DEATHS_BEFORE_AVOIDING = 2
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
        if verdict.compared:
            seen.add(structure.call.identity)
            self.structures = len(seen)
            self.forms.add(structure.form.name)
            self.dtypes.add(dtype)


@dataclass(frozen=True)
class Defect:
    """The failures of one key on one target."""

    case: Case
    failure: Failure
    # How many confirming runs failed, and how many there were.
    failed_runs: int
    runs: int
    # The structures that failed before shrinking, and how.
    sightings: list[tuple[Structure, str]]


class _Minefield:
    """Once workers have died twice, avoids calls that have every trait common to the deaths."""

    def __init__(self) -> None:
        self._deaths: Counter[object] = Counter()
        self._common: dict[object, frozenset[str]] = {}

    def record(self, traits: frozenset[str], failure: Failure) -> None:
        self._deaths[failure.kind] += 1
        self._common[failure.kind] = traits & self._common.get(failure.kind, traits)

    def covers(self, traits: frozenset[str]) -> bool:
        return any(
            self._deaths[kind] >= _DEATHS_BEFORE_AVOIDING and common <= traits
            for kind, common in self._common.items()
        )


class Search:
    def __init__(self, unit: Unit, supervisor: Supervisor) -> None:
        self.tally = Tally()
        self._unit, self._prop = unit, unit.prop
        self._bench = Bench(unit.subject.binding, unit.subject.target, supervisor)
        self._witnesses: dict[object, Witness] = {}
        self._sightings: dict[object, list[tuple[Structure, str]]] = defaultdict(list)

    def run(self) -> list[Defect]:
        self._explore()
        found = list(self._witnesses.values())
        shrunk = [self._shrink(witness) for witness in found]
        if found:
            self._bench.supervisor.refresh()
        return [self._confirm(*pair) for pair in zip(shrunk, found, strict=True)]

    def _fill(self, structure: Structure) -> Case:
        # The values depend on the call and the seed alone, and not on what else was selected.
        entropy = [self._unit.seed, zlib.crc32(structure.call.identity.encode())]
        return self._prop.fill(self._bench, structure, np.random.default_rng(entropy))

    def _explore(self) -> None:
        bench, budget = self._bench, self._unit.budget
        minefield, seen = _Minefield(), set[str]()
        # Whatever the budget, each form gets its turn wherever that is cheap.
        owed = len(self._prop.forms(bench)) if bench.target.traits.cost < 10 else 1
        offered = candidates(bench, self._prop, pool(bench.op, self._unit.pool_size), budget)
        for turn, candidate in enumerate(offered, 1):
            cost = self._prop.cost(bench, candidate.structure)
            if minefield.covers(candidate.traits):
                self.tally.avoided += 1
                budget -= cost / 4
            else:
                verdict = self._try(candidate, minefield)
                self.tally.add(candidate.structure, verdict, seen)
                budget -= cost / 4 if verdict.unsupported else cost
            if cost > 10 or turn % 16 == 0:
                bench.supervisor.recycle()
            if budget < cost / 2 and turn >= owed:
                return

    def _try(self, candidate: Candidate, minefield: _Minefield) -> Verdict:
        case = self._fill(candidate.structure)
        verdict = self._prop.judge(self._bench, case)
        if failure := verdict.failure:
            witness = Witness(candidate.origin, case, failure)
            known = self._witnesses.get(failure.kind, witness)
            self._witnesses[failure.kind] = min(known, witness, key=lambda w: w.complexity)
            self._sightings[failure.kind].append((candidate.structure, failure.message))
            if failure.symptom in FATAL:
                minefield.record(candidate.traits, failure)
        return verdict

    def _shrink(self, witness: Witness) -> Witness:
        least = _LEAST_SHRINK_TRIES * self._prop.cost(self._bench, witness.case.structure)
        budget = max(min(2 * self._unit.budget, _MOST_SHRINK_COST), least)
        return Shrinker(self._bench, self._prop, self._fill, budget).shrink(witness)

    def _confirm(self, shrunk: Witness, original: Witness) -> Defect:
        """A shrunk case may fail only because of what ran before it. The original then stands."""
        for witness in shrunk, original:
            failed, runs = self._repeat(witness)
            if failed:
                break
        sightings = self._sightings[witness.failure.kind]
        return Defect(witness.case, witness.failure, failed, runs, sightings)

    def _repeat(self, witness: Witness) -> tuple[int, int]:
        symptom = witness.failure.symptom
        failed = runs = 0
        while runs < (
            _FEWER_RUNS.get(symptom, CONFIRMING_RUNS) if failed == runs else CONFIRMING_RUNS
        ):
            if symptom in FATAL:
                self._bench.supervisor.refresh()
            failure = self._prop.judge(self._bench, witness.case).failure
            failed += failure is not None and failure.kind == witness.failure.kind
            runs += 1
        return failed, runs
