"""What a property is, and the judging that the properties of valid calls share."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import ClassVar, Literal

from ...adapters.binding import Form
from ...adapters.workers.outcomes import Outcome
from ...adapters.workers.supervision import OverCap, TooSlow
from ...reference import dtypes
from ...reference.accuracy.expectation import Expectation, kept_finite
from ...reference.calls import Call
from ...reference.inputs.sampling import Random
from ..cases.case import Case, Step, Structure
from ..cases.subject import Subject
from ..cases.verdicts import OF_A_LATER_CALL, Failure, Verdict, one_line, worst_first
from .comparison import compare
from .executor import Executor

# From a subject, a case, and whether each step may round to a half type.
Expecting = Callable[[Subject, Case, bool], list[Expectation]]
FATAL_SYMPTOMS = {"crashed": "crash", "timed-out": "timeout"}


class Property(ABC):
    name: ClassVar[str]
    # Its part of an api's budget, relative to the other properties.
    share: ClassVar[float] = 1
    element_types: ClassVar[Sequence[str]] = dtypes.ALL
    calls: ClassVar[Sequence[Literal["valid", "invalid"]]] = ("valid",)
    # The fields of a staging that it may set.
    stagings: ClassVar[Sequence[str]] = ("mapped",)
    # Whether a long search tries one large and one small call in each element type.
    sweeps_types: ClassVar[bool] = False
    # The variants in which a long search tries the calls whose axes all have one size.
    swept_variants: ClassVar[Sequence[int]] = ()
    # The element types that those calls take turns at with the plain one.
    further_swept_types: ClassVar[Sequence[str]] = ()
    # Whether its invalid calls reach a kernel, which alone can see that a matrix is singular.
    runs_invalid_calls: ClassVar[bool] = False
    most_elements: ClassVar[float] = float("inf")
    # Whether it also gets the long axes of search/tiles.py.
    tries_tiles: ClassVar[bool] = False

    def room(self, subject: Subject, spent: float) -> float:
        """The most elements of a call's inputs and result, after cases that cost `spent` in all."""
        return self.most_elements

    def tile_types(self, subject: Subject) -> Sequence[str]:
        return "float32", "bfloat16", "float16", "float64"

    def tile_variants(self, turn: int) -> Sequence[int]:
        """For a call with long axes. A later one stands in where the kernel lacks an earlier."""
        return (turn,)

    def forms(self, subject: Subject) -> list[Form]:
        return [
            form
            for form in subject.binding.forms
            if not form.oracle
            and self.name in (form.only_for or [self.name])
            and (form.recipe is None or self.name == "values")
            and (subject.target.mode == "eager" or not form.eager_only)
        ]

    def applies(self, subject: Subject) -> bool:
        mappable = subject.op.takes_inputs or subject.target.mode != "vmap"
        return mappable and bool(self.forms(subject))

    def vary(self, subject: Subject, structure: Structure, variant: int) -> Structure:
        """Stage a call in one of the ways that this property asks about. Variant 0 is plainest."""
        if subject.target.mode != "vmap":
            return structure
        axes, count = (*subject.target.backend.mappable_axes, None), len(structure.call.inputs)
        mappings = [m for m in itertools.product(axes, repeat=count) if m != (None,) * count]
        return structure.staged(mapped=mappings[variant % len(mappings)])

    def variant_word(self, variant: int) -> str:
        """What a variant asks, as a feature that varied calls are chosen by."""
        return ""

    def plainer_variants(self, variant: int) -> Iterable[int]:
        """Variants that ask the same question more plainly, for the shrinker."""
        return range(min(variant, 8))

    def underlying_variants(self, variant: int) -> Iterable[int]:
        """Variants that ask what this one builds on. If one fails too, that is the finding."""
        return ()

    @abstractmethod
    def cost(self, subject: Subject, structure: Structure) -> float:
        """Estimated milliseconds to fill, run and judge one structure."""

    def least_cost(self, subject: Subject) -> float:
        return self.cost(subject, Structure(Call(()), subject.binding.forms[0]))

    def weight(self, subject: Subject) -> float:
        """A dear mode gets more time than a cheap one, but far fewer cases. So do many forms."""
        forms = sum(not (form.only_for or form.recipe) for form in self.forms(subject))
        return float(self.share * self.least_cost(subject) ** 0.35 * forms**0.5)

    @abstractmethod
    def fill(self, subject: Subject, structure: Structure, rng: Random) -> Case: ...

    def fill_freely(self, subject: Subject, structure: Structure, rng: Random) -> Case:
        """For a hunt, which wants more values than a gate, and need not keep any steady."""
        return self.fill(subject, structure, rng)

    def judge(self, executor: Executor, case: Case) -> Verdict:
        try:
            return _judge_steps(executor, case) if case.later else self.judge_call(executor, case)
        except OverCap:
            return Verdict(undecided=case.sets, is_over_cap=True)
        except TooSlow:
            return Verdict(is_too_slow=True)

    @abstractmethod
    def judge_call(self, executor: Executor, case: Case) -> Verdict: ...


def _judge_steps(executor: Executor, case: Case) -> Verdict:
    first = Step(executor.binding, executor.target.mode, replace(case, later=()))
    if (crash := executor.run_steps([first, *case.later])) is None:
        return Verdict(compared=1)
    message = one_line(f"a later call, of {case.later[-1].binding.api}, then {crash.message}")
    return Verdict(compared=1, failures=(Failure("crash", message, detail=OF_A_LATER_CALL),))


def stop_failure(outcome: Outcome) -> Failure:
    """For a valid call that did not return."""
    if outcome.kind in FATAL_SYMPTOMS:
        return Failure(FATAL_SYMPTOMS[outcome.kind], one_line(outcome.message))
    return Failure(
        "rejects-valid", one_line(f"raises {outcome.message}"), traceback=outcome.traceback
    )


def judge_valid_call(
    executor: Executor, case: Case, outcomes: list[Outcome], expect: Expecting
) -> Verdict:
    last = outcomes[-1]
    if last.kind == "returned":
        return _compare_levels(executor, case, outcomes, expect)
    is_refusal = last.kind not in FATAL_SYMPTOMS
    if is_refusal and len(outcomes) > 1 and case.structure.form.only_for:
        # The plain form reports a refusal that depends on the values.
        return _compare_levels(executor, case, outcomes[:-1], expect)
    if is_refusal and len(outcomes) == 1 and is_unsupported(executor, case, last):
        return Verdict(unsupported=case.sets, reason=one_line(last.message, 200))
    expectations, earlier = expect(executor, case, False), Verdict()
    if len(outcomes) > 1:
        earlier = _compare_levels(executor, case, outcomes[:-1], expect)
    failure = replace(stop_failure(last), index=len(outcomes) - 1, expectation=expectations[0])
    failures = worst_first([*earlier.failures, failure])
    return replace(earlier, compared=earlier.compared + 1, failures=failures)


def _compare_levels(
    executor: Executor, case: Case, outcomes: list[Outcome], expect: Expecting
) -> Verdict:
    """The second level costs as much again, so it is worked out only where the first is missed."""
    device = executor.target.device
    strict = expect(executor, case, False)
    verdict = compare(outcomes, strict, device, case.value_classes)
    if not executor.has_two_levels(case.structure.call):
        return verdict
    if all(failure.wrong is None for failure in verdict.failures):
        return replace(verdict, level=1 if verdict.compared else None)
    loose = list(map(kept_finite, expect(executor, case, True), strict))
    return replace(compare(outcomes, loose, device, case.value_classes), level=2)


def lacks_rule(subject: Subject, message: str) -> bool:
    """Whether a user's kernel never offered what was asked, such as a derivative or a vmap."""
    no_rule = subject.target.backend.no_rule
    return subject.binding.is_users and no_rule is not None and bool(no_rule.search(message))


def is_unsupported(executor: Executor, case: Case, refusal: Outcome) -> bool:
    """Whether there is no kernel at all. Eager decides, since other modes word it in many ways."""
    if case.structure.form.only_for or lacks_rule(executor, refusal.message):
        return True
    if executor.target.mode == "eager" or refusal.kind == "missing":
        return refusal.kind in ("no-kernel", "missing")
    declines = executor.target.mode_spec.declines
    if declines is not None and declines.search(refusal.message):
        return True
    eager, falls_back = executor.run_eagerly(case), executor.target.mode_spec.falls_back
    if executor.binding.is_users and eager.kind == "returned" and falls_back is not None:
        return bool(falls_back.search(refusal.message))
    return eager.kind in ("no-kernel", "missing") or lacks_rule(executor, eager.message)
