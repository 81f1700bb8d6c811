"""Judges the cases of one property on one executor, and keeps what they show."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ...adapters.workers.outcomes import Outcome
from ...adapters.workers.supervision import RUNAWAY
from ...reference.inputs.recipes import ORDINARY
from ...reference.inputs.sampling import Random
from ..cases.case import Case, Structure
from ..cases.subject import Subject
from ..cases.traits import FAILURE_WORDS, Traits, traits
from ..cases.verdicts import FATAL, SYMPTOMS, Verdict
from ..judging.executor import Executor
from ..judging.property import Property, stop_failure
from ..judging.values import VALUES, at_recipe, expected_values
from .damage import DamageControl
from .failures import FailureGroup, FailureLog, key
from .known import Known
from .origins import Origin, build
from .shrinking import FailingCase
from .tally import Tally

# To learn whether a new failure depends on the values, its first structures get other ones.
_REFILLED_STRUCTURES = 12
_REFILLING_SEEDS = range(2**63, 2**63 + 4)
# In seconds. A slower call is only taken for one that still hangs.
_WAIT_FOR_A_KNOWN_HANG = 3
_SLOWER_THAN_ESTIMATED = 10
# A witness that fails with one of these may still have its own defect underneath.
_HIDING = ("wrong-shape", "wrong-values", "accepts-invalid")


def values_source(subject: Subject, structure: Structure, seed: int) -> Random:
    """The values depend on the call and the seed alone, and not on what else was selected."""
    return np.random.default_rng([seed, subject.op.seed_of(structure.call)])


class Trials:
    """The `settled` keys were found earlier, so their failures are only counted.

    `on_new` gets each group of new failures when its first one is seen, and each crash that may
    yet prove to be another call's.
    """

    def __init__(
        self,
        executor: Executor,
        prop: Property,
        known: Sequence[Known],
        settled: Collection[str] = (),
        on_new: Callable[[FailureGroup], None] = lambda group: None,
    ) -> None:
        executor.supervisor.prepare(executor.target)
        executor.supervisor.patience = math.inf
        self.executor, self.prop, self._settled = executor, prop, settled
        self.version = str(executor.supervisor.facts["version"])
        self.gpu: dict[str, str] | None = executor.supervisor.facts.get("gpu")
        self._known = [entry for entry in known if entry.applies_to(self.version)]
        self.failures = FailureLog(executor, self._known)
        self.tally = Tally()
        # The identities of the calls that were compared.
        self.calls: set[str] = set()
        self.damage = DamageControl(executor, prop, self._known, self.failures, on_new)
        self._on_new = on_new

    def fill(self, prop: Property, structure: Structure, seed: int) -> Case:
        return prop.fill(self.executor, structure, values_source(self.executor, structure, seed))

    def attempt(self, origin: Origin, cases: Iterable[Case]) -> tuple[Verdict, list[FailingCase]]:
        """Judges cases of one structure. Gives the last verdict, and a case for each failure."""
        failing_cases: dict[object, FailingCase] = {}
        for case in cases:
            structure, (verdict, found) = case.structure, self._judge_every_set(origin, case)
            for failing in found:
                failing_cases.setdefault((failing.kind, _value_class(failing)), failing)
            computed = structure.neighbour is None and not structure.staging.inferring
            if not computed or verdict.unsupported or any(w.failure.has_stopped for w in found):
                break
        entries = [self._record(self._underlying(w) or w) for w in failing_cases.values()]
        if verdict.compared and not failing_cases:
            self.failures.passed.append(structure)
        self.damage.after_call(structure, entries)
        return verdict, list(failing_cases.values())

    def _judge_every_set(self, origin: Origin, case: Case) -> tuple[Verdict, list[FailingCase]]:
        """Goes on past a value set that is refused, which would hide those after it."""
        verdict = self._judge(case)
        self.tally.add(self.executor, case.structure, verdict, self.calls)
        found = self._by_recipe(origin, case, _failing_cases(self.prop, origin, case, verdict))
        for failure in verdict.all_failures:
            is_by_value = failure.symptom == "rejects-valid" and 0 < failure.index < case.sets - 1
            if is_by_value and not case.recipes:
                # A first set that passes tells a further refusal from one of the whole call.
                rest = case.keeping([0, *range(failure.index + 1, case.sets)])
                return verdict, found + self._judge_every_set(origin, rest)[1]
        return verdict, found

    def _judge(self, case: Case) -> Verdict:
        was_packed = case.structure.identity in self.executor.ahead
        self.executor.deaths.clear()
        verdict = self.prop.judge(self.executor, case)
        if was_packed and verdict.failures:
            return _with_packed_failures(self.prop.judge(self.executor, case), verdict)
        if self.damage.clears(_failing_cases(self.prop, None, case, verdict)):
            self.executor.supervisor.refresh()
            return self.prop.judge(self.executor, case)
        return verdict

    def note_broken_pack(self, origin: Origin, case: Case, outcome: Outcome, size: int) -> None:
        """For a pack whose calls all run alone. Its first case stands for it."""
        if outcome.kind == "timed-out" or outcome.message == RUNAWAY:
            # Those limits are for one call.
            self.tally.undecided += 1
            return
        failure = stop_failure(outcome)
        message = f"{failure.message}, when compiled together with {size - 1} other calls"
        failure = replace(
            failure, message=message, expectation=expected_values(self.executor, case)[0]
        )
        self._record(FailingCase(self.prop, origin, case, failure))

    def _by_recipe(self, origin: Origin, case: Case, whole: list[FailingCase]) -> list[FailingCase]:
        """Judges each recipe of a failing case alone, so that no defect hides another."""
        if not whole or not self.executor.op.values.has_recipes:
            return whole
        if not case.recipes:
            # Other properties run plain calls on ordinary matrices, and shrinking keeps to those.
            return [w if w.prop is self.prop else self._named(w, ORDINARY) for w in whole]
        found, explained = [], list[str]()
        for part in case.by_recipe():
            recipe, verdict = str(part.structure.call.recipe), self.prop.judge(self.executor, part)
            own = _failing_cases(self.prop, replace(origin, recipe=recipe), part, verdict)
            if not own:
                # These are flaky, or need the other sets.
                blamed = [w for w in whole if case.recipes[w.failure.index] == recipe]
                own = [self._named(_up_to_failure(failing), recipe) for failing in blamed]
            found += [failing for failing in own if failing.failure.symptom not in explained]
            if recipe == ORDINARY and any(failing.failure.has_stopped for failing in own):
                break
            if recipe == ORDINARY:
                explained = [failing.failure.symptom for failing in own]
                if "wrong-values" in explained:
                    explained.append("imprecise")
        return found

    def _named(self, failing: FailingCase, recipe: str) -> FailingCase:
        origin = failing.origin and replace(failing.origin, recipe=recipe)
        structure = failing.case.structure.with_recipe(recipe)
        case = replace(failing.case, structure=structure, recipes=())
        return FailingCase(
            failing.prop, origin, case, at_recipe(self.executor, case, failing.failure)
        )

    def _underlying(self, failing: FailingCase) -> FailingCase | None:
        """A failure at least as bad, of something that the failing case builds on."""
        prop, origin = failing.prop, failing.origin
        assert origin is not None
        symptom = failing.failure.symptom
        # A known wrong number must not excuse a crash.
        as_bad = [symptom] if symptom in FATAL else SYMPTOMS[: SYMPTOMS.index(symptom) + 1]
        origins = [replace(origin, variant=x) for x in prop.underlying_variants(origin.variant)]
        if origin.form.recipe:
            origins.append(replace(origin, form=prop.forms(self.executor)[0], recipe=ORDINARY))
        for simpler in origins:
            if (structure := build(self.executor, prop, simpler)) is None:
                continue
            # Fixed seeds, so that the key does not depend on the run's.
            for seed in _REFILLING_SEEDS[:2]:
                case = self.fill(prop, structure, seed)
                failure = prop.judge(self.executor, case).failure
                if failure is not None and failure.symptom in as_bad:
                    return FailingCase(prop, simpler, case, failure)
        return None

    def _record(self, failing: FailingCase, entry: Known | None = None) -> Known | None:
        """Gives the baseline's entry for the failure."""
        entry = entry or self.failures.entry_for(failing)
        group = self.failures.add(failing, entry)
        if failing.prop is self.prop:
            self.tally.failed += 1
            self.tally.known += entry is not None
        if entry is None and failing.failure.symptom == "timeout":
            self.expect_hangs()
        if entry is None and len(group.seen) == 1:
            self._on_new(group)
        if entry or failing.failure.wrong is None or group.key in self._settled:
            return entry
        if len(group.seen) <= _REFILLED_STRUCTURES and not group.depends_on_values:
            cases = (self.fill(failing.prop, failing.case.structure, s) for s in _REFILLING_SEEDS)
            verdicts = (failing.prop.judge(self.executor, case) for case in cases)
            group.depends_on_values = any(not v.like(failing.failure) for v in verdicts)
        return None

    def expect_hangs(self) -> None:
        """One has been seen, and waiting out each that is like it would take many minutes."""
        compiling = _SLOWER_THAN_ESTIMATED * self.executor.costs.call / 1000
        self.executor.supervisor.patience = _WAIT_FOR_A_KNOWN_HANG + compiling

    def is_known_to_hang(self, words: Traits) -> bool:
        """Such a call would take the whole timeout, to tell what its witness does."""
        kinds = [[prop.name, "timeout"] for prop in (self.prop, VALUES)]
        hangs = (x for x in self._known if x.key.split("/")[2:4] in kinds and x.witnesses)
        return any(entry.covers(words.union(FAILURE_WORDS)) for entry in hangs)

    def replay_witnesses(self) -> Iterator[tuple[Known, str]]:
        """Gives the baseline's witnesses that no longer fail."""
        # Several rules of a defect may share a witness. One that has it in scope speaks for it.
        chosen: dict[tuple[str, str, str], Known] = {}
        for entry in self._known:
            for name, stored in entry.witnesses.items():
                if stored.prop is self.prop:
                    words = traits(self.executor, stored.case.structure).union(FAILURE_WORDS)
                    if (entry.defect, entry.key, name) not in chosen or entry.covers(words):
                        chosen[entry.defect, entry.key, name] = entry
        for (_, _, name), entry in chosen.items():
            if self._is_fixed(entry, entry.witnesses[name].case):
                yield entry, name

    def _is_fixed(self, entry: Known, case: Case) -> bool:
        if self.executor.excludes(case.structure):
            # The api no longer claims this call.
            return True
        supervisor = self.executor.supervisor
        if entry.symptom == "timeout":
            self.expect_hangs()
        verdict = self._judge(case)
        supervisor.patience = math.inf
        self.tally.add(self.executor, case.structure, verdict, self.calls)
        entries = []
        for failing in _failing_cases(self.prop, None, case, verdict):
            is_same = key(self.executor, failing.prop, failing.failure) == entry.key
            entries.append(self._record(failing, entry if is_same else None))
        self.damage.after_call(case.structure, entries)
        is_hidden = any(f.has_stopped or f.symptom in _HIDING for f in verdict.all_failures)
        is_there = any(found is entry for found in entries)
        return bool(verdict.compared) and not (is_there or is_hidden or entry.elusive)

    def passing_traits(self) -> set[Traits]:
        return {traits(self.executor, structure) for structure in self.failures.passed}


def _failing_cases(
    prop: Property, origin: Origin | None, case: Case, verdict: Verdict
) -> list[FailingCase]:
    valid = origin and replace(origin, edit=None)
    return [
        *(FailingCase(prop, origin, case, failure) for failure in verdict.failures),
        *(FailingCase(VALUES, valid, plain, failure) for plain, failure in verdict.plain),
    ]


def _value_class(failing: FailingCase) -> int:
    return failing.case.value_class(failing.failure.index)


def _with_packed_failures(alone: Verdict, packed: Verdict) -> Verdict:
    """Packing can change fusion. What then fails only in the pack is confirmed as flaky."""
    if alone.failures:
        return alone
    failures = (
        replace(failure, message=f"{failure.message}, when compiled together with other calls")
        for failure in packed.failures
    )
    return replace(packed, failures=tuple(failures))


def _up_to_failure(failing: FailingCase) -> FailingCase:
    """Later calls had no part in it, unlike later lanes."""
    if failing.case.structure.staging.mapped:
        return failing
    return replace(failing, case=failing.case.keeping(list(range(failing.failure.index + 1))))
