"""One unit of work: try an api's structures until the budget is spent, then shrink and confirm."""

import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..adapters.supervision import Supervisor
from ..reference.kinds import Conditioned
from ..reference.recipes import ORDINARY
from .bench import Bench, Subject
from .candidates import Candidate, Origin, build, candidates
from .cases import Case, Structure
from .confirming import Defect, confirm
from .known import Known
from .minefield import Minefield
from .pools import PoolSize, pool
from .property import Property
from .shrinking import Shrinker, Witness
from .sightings import Group, Sightings, key
from .tally import Tally
from .traits import Traits, failure_traits, traits
from .values import VALUES, special_recipe
from .verdicts import FATAL, SYMPTOMS, Failure, Verdict

# In estimated milliseconds: a mode whose calls cost less than this does not compile them.
CHEAP = 10
_DEAREST_OWED_TURN = 230
# Enough to have tried every element type several times, in every form.
_TRIES_FOR_A_KERNEL = 100
_LEAST_SHRINK_TRIES = 6
_MOST_SHRINK_COST = 20_000
# To learn whether a new failure depends on the values, its first structures get other ones.
_REFILLED_STRUCTURES = 12
_REFILLING_SEEDS = range(2**63, 2**63 + 4)


@dataclass(frozen=True)
class Unit:
    subject: Subject
    prop: Property
    pool_size: PoolSize
    # Estimated milliseconds, never the clock, so that a run is the same on any machine.
    budget: float
    seed: int
    # Each structure gets the values of this many seeds in a row.
    rounds: int = 1
    # The baseline's entries for this api and target, of any version.
    known: tuple[Known, ...] = ()

    @property
    def must_compare(self) -> bool:
        """A user's kernel that no call reaches is a mistake, and not a gap in a framework."""
        own = self.subject.binding.forms[0].setup is not None
        return own and self.prop is VALUES and self.subject.target.mode == "eager"


@dataclass(frozen=True)
class Done:
    unit: Unit
    version: str
    tally: Tally
    defects: list[Defect]
    # Every group, also those whose defect another unit reports.
    groups: list[Group]
    # What passed, where something else failed.
    passing: set[Traits]
    # The entries with a witness that passes, and that witness's name.
    fixed: list[tuple[Known, str]]


class Search:
    """`wants` says whether to report a new failure of the plain call, a finding of `values`."""

    def __init__(
        self, unit: Unit, supervisor: Supervisor, wants: Callable[[Failure], bool]
    ) -> None:
        supervisor.prepare(unit.subject.target)
        self._unit, self._wants, self._version = unit, wants, str(supervisor.facts["version"])
        self._bench = Bench(unit.subject.binding, unit.subject.target, supervisor)
        self._known = [entry for entry in unit.known if entry.applies_to(self._version)]
        self._sightings = Sightings(unit.subject, self._known)
        self._minefield = Minefield()
        self._deadly_recipes: set[str] = set()
        self._tally = Tally()
        self._counted: set[str] = set()

    def run(self) -> Done:
        if self._unit.budget:
            self._explore()
        # Afterwards, so that what is explored does not depend on the baseline.
        fixed = list(self._replay_witnesses())
        groups = self._sightings.groups
        reported = [
            group
            for group in groups
            if group.witness.prop is self._unit.prop
            or (group.known is None and self._wants(group.witness.failure))
        ]
        shrunk = [group.witness if group.known else self._shrink(group) for group in reported]
        # An invalid call that was accepted may have corrupted the worker.
        if any(not g.known or g.witness.failure.symptom == "accepts-invalid" for g in reported):
            self._bench.supervisor.refresh()
        defects = [confirm(self._bench, *pair) for pair in zip(reported, shrunk, strict=True)]
        self._tally.undecided += sum(defect.is_stall for defect in defects)
        defects = [defect for defect in defects if not defect.is_stall]
        own = any(group.witness.prop is self._unit.prop for group in groups)
        passing = {traits(self._bench, s) for s in self._sightings.passed} if own else set()
        return Done(self._unit, self._version, self._tally, defects, groups, passing, fixed)

    def _fill(self, prop: Property, structure: Structure, seed: int) -> Case:
        # The values depend on the call and the seed alone, and not on what else was selected.
        entropy = [seed, zlib.crc32(structure.call.identity.encode())]
        return prop.fill(self._bench, structure, np.random.default_rng(entropy))

    def _explore(self) -> None:
        bench, prop, budget = self._bench, self._unit.prop, self._unit.budget
        # Whatever the budget, each form and element type gets a turn wherever that is cheap.
        turns = len(prop.forms(bench)) + len({*prop.element_types} & {*bench.op.element_types})
        owed = turns if bench.costs.cost < CHEAP else 1
        offered = candidates(bench, prop, pool(bench.op, self._unit.pool_size), budget)
        for turn, candidate in enumerate(offered, 1):
            cost = prop.cost(bench, candidate.structure)
            if turn > owed and budget <= 0:
                return
            if 1 < turn <= owed and cost > max(budget, _DEAREST_OWED_TURN):
                continue
            if self._minefield.covers(candidate.traits):
                self._tally.avoided += 1
                budget -= cost / 4
            else:
                budget -= cost / 4 if self._try(candidate).unsupported else cost
            if cost > 10 or turn % 16 == 0:
                bench.supervisor.recycle()
            hopeless = turn >= _TRIES_FOR_A_KERNEL and not self._tally.compared
            if hopeless or (budget < cost / 2 and turn >= owed):
                return

    def _try(self, candidate: Candidate) -> Verdict:
        prop, structure, first = self._unit.prop, candidate.structure, self._unit.seed
        witnesses: dict[object, Witness] = {}
        for seed in range(first, first + self._unit.rounds):
            case = self._fill(prop, structure, seed).without(self._deadly_recipes)
            verdict = prop.judge(self._bench, case)
            self._tally.add(structure, verdict, self._counted)
            if witness := _witness(prop, candidate.origin, case, verdict):
                for narrowed in self._by_recipe(candidate.origin, case) or [self._named(witness)]:
                    witnesses.setdefault(narrowed.kind, narrowed)
            computed = structure.neighbour is None and not structure.staging.inferring
            if not computed or verdict.unsupported or (witness and witness.failure.wrong is None):
                break
        for witness in witnesses.values():
            self._record(self._underlying(witness) or witness)
        deaths = [w for w in witnesses.values() if w.failure.symptom in FATAL]
        if recipes := {r for w in deaths if (r := special_recipe(self._bench, w.case))}:
            # Only those matrices are avoided, so that the other recipes go on.
            self._deadly_recipes |= recipes
        elif witness and witness.failure.symptom in FATAL:
            self._minefield.died(candidate.traits, witness.failure)
        elif verdict.compared:
            self._minefield.survived(candidate.traits)
        if verdict.compared and not witnesses:
            self._sightings.passed.append(structure)
        return verdict

    def _named(self, witness: Witness) -> Witness:
        """Other properties run plain calls on ordinary matrices, and shrinking keeps to those."""
        case, origin = witness.case, witness.origin
        is_plain = witness.prop is VALUES and self._unit.prop is not VALUES
        if not (is_plain and origin and isinstance(self._bench.op.kind, Conditioned)):
            return witness
        case = replace(case, structure=case.structure.with_recipe(ORDINARY))
        return replace(witness, origin=replace(origin, recipe=ORDINARY), case=case)

    def _by_recipe(self, origin: Origin, case: Case) -> list[Witness]:
        """Judges each recipe of a failing case alone, so that no defect hides another."""
        prop, found, explained = self._unit.prop, [], list[str]()
        for part in case.by_recipe():
            recipe = part.structure.call.recipe
            verdict = prop.judge(self._bench, part)
            witness = _witness(prop, replace(origin, recipe=recipe), part, verdict)
            if witness is None or witness.failure.symptom in explained:
                continue
            found.append(witness)
            if recipe == ORDINARY and witness.failure.wrong is None:
                break
            if recipe == ORDINARY:
                explained = [witness.failure.symptom, "imprecise"]
        return found

    def _underlying(self, witness: Witness) -> Witness | None:
        """A failure at least as bad, of something that the failing case builds on."""
        prop, origin = witness.prop, witness.origin
        assert origin is not None
        milder = SYMPTOMS[SYMPTOMS.index(witness.failure.symptom) + 1 :]
        for variant in prop.underlying_variants(origin.variant):
            simpler = replace(origin, variant=variant)
            if (structure := build(self._bench, prop, simpler)) is None:
                continue
            # Fixed seeds, so that the key does not depend on the run's.
            for seed in _REFILLING_SEEDS[:2]:
                case = self._fill(prop, structure, seed)
                failure = prop.judge(self._bench, case).failure
                if failure is not None and failure.symptom not in milder:
                    return Witness(prop, simpler, case, failure)
        return None

    def _record(self, witness: Witness, entry: Known | None = None) -> None:
        entry = entry or self._sightings.entry_for(witness)
        group = self._sightings.add(witness, entry)
        if witness.prop is self._unit.prop:
            self._tally.failed += 1
            self._tally.known += entry is not None
        doubtful = entry is None and witness.failure.wrong is not None
        if doubtful and len(group.seen) <= _REFILLED_STRUCTURES and not group.depends_on_values:
            cases = (self._fill(witness.prop, witness.case.structure, s) for s in _REFILLING_SEEDS)
            failures = (witness.prop.judge(self._bench, case).failure for case in cases)
            group.depends_on_values = any(not f or f.kind != witness.failure.kind for f in failures)

    def _replay_witnesses(self) -> Iterator[tuple[Known, str]]:
        """Gives the witnesses that no longer fail."""
        prop, mode = self._unit.prop, self._bench.target.mode
        for entry in self._known:
            for name, stored in entry.witnesses.items():
                if stored.prop is not prop or stored.subject.target.mode != mode:
                    continue
                if self._bench.excludes(stored.case.structure):
                    # The api no longer claims this call.
                    yield entry, name
                    continue
                verdict = prop.judge(self._bench, stored.case)
                self._tally.add(stored.case.structure, verdict, self._counted)
                if witness := _witness(prop, None, stored.case, verdict):
                    same = key(self._bench, witness.prop, witness.failure) == entry.key
                    if same or not entry.elusive:
                        self._record(witness, entry if same else None)
                elif verdict.compared and not entry.elusive:
                    yield entry, name

    def _shrink(self, group: Group) -> Witness:
        witness = group.witness
        least = _LEAST_SHRINK_TRIES * witness.prop.cost(self._bench, witness.case.structure)
        shrinker = Shrinker(
            self._bench,
            witness,
            partial(self._fill, witness.prop, seed=self._unit.seed),
            max(min(2 * self._unit.budget, _MOST_SHRINK_COST), least),
            # Or a new defect could shrink into a known one.
            lambda smaller: self._sightings.entry_for(smaller) is None,
        )
        smallest = shrinker.shrink()
        # The shrinker's tries differ in one trait at a time, which shows the traits that matter.
        if witness.prop is self._unit.prop and not group.depends_on_values:
            group.traits.update(
                failure_traits(self._bench, w.case, w.failure) for w in shrinker.failed
            )
            self._sightings.passed += shrinker.passed
        return smallest


def _witness(prop: Property, origin: Origin | None, case: Case, verdict: Verdict) -> Witness | None:
    if verdict.plain is not None:
        return Witness(VALUES, origin and replace(origin, edit=None), *verdict.plain)
    return None if verdict.failure is None else Witness(prop, origin, case, verdict.failure)
