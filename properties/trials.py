"""Judges the cases of one property on one bench, and keeps what they show."""

import math
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ..reference.recipes import ORDINARY
from .bench import Bench
from .candidates import Origin, build
from .cases import Case, Structure
from .filling import Random
from .known import Known
from .property import Property
from .shrinking import Shrinker, Witness
from .sightings import Group, Sightings, key
from .tally import Tally
from .traits import failure_traits
from .values import VALUES, at_recipe
from .verdicts import SYMPTOMS, Verdict

_LEAST_SHRINK_TRIES = 6
# To learn whether a new failure depends on the values, its first structures get other ones.
_REFILLED_STRUCTURES = 12
_REFILLING_SEEDS = range(2**63, 2**63 + 4)


def values_source(structure: Structure, seed: int) -> Random:
    """The values depend on the call and the seed alone, and not on what else was selected."""
    return np.random.default_rng([seed, zlib.crc32(structure.call.identity.encode())])


class Trials:
    """The `settled` keys were found earlier, so their failures are only counted."""

    def __init__(
        self, bench: Bench, prop: Property, known: Sequence[Known], settled: Collection[str] = ()
    ) -> None:
        bench.supervisor.prepare(bench.target)
        self.bench, self.prop, self._settled = bench, prop, settled
        self.version = str(bench.supervisor.facts["version"])
        self.gpu: dict[str, str] | None = bench.supervisor.facts.get("gpu")
        self._known = [entry for entry in known if entry.applies_to(self.version)]
        self.sightings = Sightings(bench, self._known)
        self.tally = Tally()
        # The identities of the calls that were compared.
        self.calls: set[str] = set()

    def fill(self, prop: Property, structure: Structure, seed: int) -> Case:
        return prop.fill(self.bench, structure, values_source(structure, seed))

    def attempt(self, origin: Origin, cases: Iterable[Case]) -> tuple[Verdict, list[Witness]]:
        """Judges cases of one structure. Gives the last verdict, and a witness of each failure."""
        witnesses: dict[object, Witness] = {}
        for case in cases:
            structure, verdict = case.structure, self._judge(case)
            self.tally.add(structure, verdict, self.calls)
            if witness := _witness(self.prop, origin, case, verdict):
                for narrowed in self._by_recipe(origin, case, witness):
                    witnesses.setdefault(narrowed.kind, narrowed)
            computed = structure.neighbour is None and not structure.staging.inferring
            if not computed or verdict.unsupported or (witness and witness.failure.wrong is None):
                break
        for witness in witnesses.values():
            self._record(self._underlying(witness) or witness)
        if verdict.compared and not witnesses:
            self.sightings.passed.append(structure)
        return verdict, list(witnesses.values())

    def _judge(self, case: Case) -> Verdict:
        was_packed = case.structure.identity in self.bench.ahead
        verdict = self.prop.judge(self.bench, case)
        if was_packed and verdict.failure is not None:
            # Packing can change fusion, and a repro holds one call, so only a failure alone counts.
            verdict = self.prop.judge(self.bench, case)
            self.tally.undecided += verdict.failure is None
        return verdict

    def _by_recipe(self, origin: Origin, case: Case, first: Witness) -> list[Witness]:
        """Judges each recipe of a failing case alone, so that no defect hides another."""
        if not case.recipes:
            # Other properties run plain calls on ordinary matrices, and shrinking keeps to those.
            is_plain = first.prop is not self.prop and self.bench.op.is_dense
            return [self._named(first, ORDINARY) if is_plain else first]
        found, explained = [], list[str]()
        blamed = case.recipes[first.failure.index]
        for part in case.by_recipe():
            recipe = part.structure.call.recipe
            verdict = self.prop.judge(self.bench, part)
            witness = _witness(self.prop, replace(origin, recipe=recipe), part, verdict)
            if witness is None and recipe == blamed:
                # It is flaky, or needs the other sets.
                witness = self._named(_up_to_failure(first), blamed)
            if witness is None or witness.failure.symptom in explained:
                continue
            found.append(witness)
            if recipe == ORDINARY and witness.failure.wrong is None:
                break
            if recipe == ORDINARY:
                explained = [witness.failure.symptom, "imprecise"]
        return found

    def _named(self, witness: Witness, recipe: str) -> Witness:
        origin = witness.origin and replace(witness.origin, recipe=recipe)
        structure = witness.case.structure.with_recipe(recipe)
        case = replace(witness.case, structure=structure, recipes=())
        return Witness(witness.prop, origin, case, at_recipe(self.bench, case, witness.failure))

    def _underlying(self, witness: Witness) -> Witness | None:
        """A failure at least as bad, of something that the failing case builds on."""
        prop, origin = witness.prop, witness.origin
        assert origin is not None
        milder = SYMPTOMS[SYMPTOMS.index(witness.failure.symptom) + 1 :]
        for variant in prop.underlying_variants(origin.variant):
            simpler = replace(origin, variant=variant)
            if (structure := build(self.bench, prop, simpler)) is None:
                continue
            # Fixed seeds, so that the key does not depend on the run's.
            for seed in _REFILLING_SEEDS[:2]:
                case = self.fill(prop, structure, seed)
                failure = prop.judge(self.bench, case).failure
                if failure is not None and failure.symptom not in milder:
                    return Witness(prop, simpler, case, failure)
        return None

    def _record(self, witness: Witness, entry: Known | None = None) -> None:
        entry = entry or self.sightings.entry_for(witness)
        group = self.sightings.add(witness, entry)
        if witness.prop is self.prop:
            self.tally.failed += 1
            self.tally.known += entry is not None
        if entry or witness.failure.wrong is None or group.key in self._settled:
            return
        if len(group.seen) <= _REFILLED_STRUCTURES and not group.depends_on_values:
            cases = (self.fill(witness.prop, witness.case.structure, s) for s in _REFILLING_SEEDS)
            failures = (witness.prop.judge(self.bench, case).failure for case in cases)
            group.depends_on_values = any(not f or f.kind != witness.failure.kind for f in failures)

    def replay_witnesses(self) -> Iterator[tuple[Known, str]]:
        """Gives the baseline's witnesses that no longer fail."""
        prop, bench = self.prop, self.bench
        for entry in self._known:
            for name, stored in entry.witnesses.items():
                if stored.prop is not prop or stored.subject.target.mode != bench.target.mode:
                    continue
                if bench.excludes(stored.case.structure):
                    # The api no longer claims this call.
                    yield entry, name
                    continue
                verdict = prop.judge(bench, stored.case)
                self.tally.add(stored.case.structure, verdict, self.calls)
                if witness := _witness(prop, None, stored.case, verdict):
                    same = key(bench, witness.prop, witness.failure) == entry.key
                    if same or not entry.elusive:
                        self._record(witness, entry if same else None)
                elif verdict.compared and not entry.elusive:
                    yield entry, name

    def shrink(self, group: Group, budget: float, seed: int, deadline: float = math.inf) -> Witness:
        witness = group.witness
        least = _LEAST_SHRINK_TRIES * witness.prop.cost(self.bench, witness.case.structure)
        shrinker = Shrinker(
            self.bench,
            witness,
            partial(self.fill, witness.prop, seed=seed),
            max(budget, least),
            # Or a new defect could shrink into a known one.
            lambda smaller: self.sightings.entry_for(smaller) is None,
            deadline,
        )
        smallest = shrinker.shrink()
        # The shrinker's tries differ in one trait at a time, which shows the traits that matter.
        if witness.prop is self.prop and not group.depends_on_values:
            group.traits.update(
                failure_traits(self.bench, w.case, w.failure) for w in shrinker.failed
            )
            self.sightings.passed += shrinker.passed
        return smallest


def _witness(prop: Property, origin: Origin | None, case: Case, verdict: Verdict) -> Witness | None:
    if verdict.plain is not None:
        return Witness(VALUES, origin and replace(origin, edit=None), *verdict.plain)
    return None if verdict.failure is None else Witness(prop, origin, case, verdict.failure)


def _up_to_failure(witness: Witness) -> Witness:
    """Later calls had no part in it, unlike later lanes."""
    if witness.case.structure.staging.mapped:
        return witness
    return replace(witness, case=witness.case.keeping(list(range(witness.failure.index + 1))))
