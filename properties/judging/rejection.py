"""`rejection`: is an invalid call refused, without a crash?"""

from dataclasses import replace

import numpy as np

from ...adapters.binding import UNCHECKED, VALID
from ...adapters.workers.outcomes import NO_REFUSAL, Outcome
from ...reference.dtypes import as_double
from ...reference.inputs.sampling import Random
from ...reference.inputs.value_classes import counting, small_integers
from ...reference.parts import Flaw
from ...reference.rules.constraints import TAKES_TYPE
from ...reference.rules.shapes import Shape
from ..cases.case import Case, Structure, make_case
from ..cases.subject import Subject
from ..cases.verdicts import Failure, Verdict, describe_claim, one_line
from .executor import Executor
from .property import FATAL_SYMPTOMS, Property
from .values import plain_trouble


class Rejection(Property):
    name = "rejection"
    share = 0.6
    element_types = ("float32", "float64", "float32", "int32", "float32", "complex64")
    calls = ("invalid",)
    most_elements = 2000
    runs_invalid_calls = True

    def applies(self, subject: Subject) -> bool:
        # What a composed binding refuses says nothing of any one api.
        limits = subject.binding.limits
        checks = subject.binding.native and UNCHECKED not in limits and VALID not in limits
        has_invalid_calls = subject.op.has_shape_rule and bool(
            {*subject.op.constraints} - {TAKES_TYPE}
        )
        return checks and has_invalid_calls and super().applies(subject)

    def cost(self, subject: Subject, structure: Structure) -> float:
        # Most refusals come while tracing, before the dear part of a compile.
        return min(subject.costs.call, 400) * 0.6 + 1.5

    def fill(self, subject: Subject, structure: Structure, rng: Random) -> Case:
        op, call = subject.op, structure.call
        classes = (counting, small_integers) if structure.staging.mapped else (counting,)
        fill = op.values.plain if structure.neighbour is None else op.values.for_invalid_call
        return make_case(structure, fill(rng, op, call, classes))

    def judge_call(self, executor: Executor, case: Case) -> Verdict:
        if obstacle := self._obstacle(executor, case.structure):
            return obstacle
        if flaw := executor.op.flaw(case.structure.call):
            return _judge_signal(executor, case, flaw)
        outcome, broken = executor.run(case)[0], executor.site(case.structure.call).broken
        if outcome.kind in FATAL_SYMPTOMS:
            failure = Failure(
                FATAL_SYMPTOMS[outcome.kind], one_line(outcome.message), detail=broken
            )
            return Verdict(compared=1, failures=(failure,))
        if _is_no_refusal(outcome):
            return _judge_late_error(executor, case, broken)
        if outcome.kind != "returned":
            return Verdict(unsupported=1) if outcome.kind == "missing" else Verdict(compared=1)
        observed = outcome.arrays[0] if outcome.arrays else None
        if outcome.claim is not None:
            answer = f"infers {describe_claim(outcome.claim)}"
        elif observed is None:
            answer = f"returns {outcome.message}"
        else:
            answer = f"returns {Shape(observed.dtype.name, observed.shape)}"
        failure = Failure(
            "accepts-invalid", f"{answer} instead of raising", observed=observed, detail=broken
        )
        return Verdict(compared=1, failures=(failure,))

    def _obstacle(self, executor: Executor, invalid: Structure) -> Verdict | None:
        """A refusal proves nothing unless the same form accepts the valid neighbour."""
        assert invalid.neighbour is not None
        valid = replace(invalid, call=invalid.neighbour, neighbour=None).staged(told=())
        if valid.identity not in executor.obstacles:
            case, obstacle = self.fill(executor, valid, np.random.default_rng(0)), None
            if executor.run(case)[0].kind != "returned":
                trouble = None if valid.form.oracle else plain_trouble(executor, case)
                obstacle = trouble or Verdict(undecided=1)
            executor.obstacles[valid.identity] = obstacle
        return executor.obstacles[valid.identity]


def _is_no_refusal(outcome: Outcome) -> bool:
    return outcome.kind in ("raised", "no-kernel") and bool(NO_REFUSAL.search(outcome.message))


def _judge_late_error(executor: Executor, case: Case, broken: str | None) -> Verdict:
    """The call got past every check, unless the machine was short of memory for a moment."""
    executor.supervisor.refresh()
    if not _is_no_refusal(again := executor.run(case)[0]):
        return Verdict(undecided=1)
    message = one_line(f"gets as far as the allocator or solver, which raises {again.message}")
    return Verdict(compared=1, failures=(Failure("accepts-invalid", message, detail=broken),))


def _signals(outcome: Outcome) -> bool:
    if _is_no_refusal(outcome) or outcome.kind == "missing":
        return False
    finite = all(np.isfinite(as_double(x)).all() for x in outcome.arrays)
    return outcome.kind != "returned" or not finite


def _why_owed(case: Case, flaw: Flaw) -> str | None:
    if flaw.rules_out_finite:
        return "an entry is infinite"
    if flaw.certain and case.structure.form.signals:
        return "its documentation gives an error or a NaN"
    return None


def _judge_signal(executor: Executor, case: Case, flaw: Flaw) -> Verdict:
    """A signal is owed where eager gives one, and else where `_why_owed` says."""
    singly = [case.keeping([index]) for index in range(case.sets)]
    why = _why_owed(case, flaw)
    owed = [why is not None] * case.sets
    if not owed[0] and executor.target.mode != "eager":
        eager = map(executor.run_eagerly, singly)
        owed = [x.kind not in ("no-kernel", "missing") and _signals(x) for x in eager]
    # A run stops at the first set that raises, so only lanes go together.
    runs = [case] if case.structure.staging.mapped else singly
    detail, compared = flaw.constraint.name, 0
    for index, outcome in enumerate(outcome for run in runs for outcome in executor.run(run)):
        if outcome.kind in FATAL_SYMPTOMS:
            symptom, message = FATAL_SYMPTOMS[outcome.kind], one_line(outcome.message)
            return Verdict(
                compared + 1, failures=(Failure(symptom, message, index, detail=detail),)
            )
        if outcome.kind != "returned" and not _signals(outcome):
            continue
        if owed[index] and not _signals(outcome):
            message = f"returns finite numbers, where {why or 'eager gives an error or a NaN'}"
            observed = outcome.arrays[0] if outcome.arrays else None
            failure = Failure("accepts-invalid", message, index, observed=observed, detail=detail)
            return Verdict(compared + 1, failures=(failure,))
        compared += owed[index] or _signals(outcome)
    return Verdict(compared, undecided=max(len(runs) - compared, 0))
