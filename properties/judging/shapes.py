"""`shapes`: is what the framework infers without running true, and does what it traced then run?

A claim is held against the concrete call whose sizes were hidden. It must be true of every
filling-in, so it must be true of that one, and the failing call is its own counterexample.
"""

import random
import re
from dataclasses import replace
from typing import Any

from ...adapters.binding import Form
from ...adapters.workers.outcomes import Outcome
from ...reference import InvalidCall, dtypes
from ...reference.inputs.recipes import ORDINARY
from ...reference.inputs.sampling import Random
from ...reference.inputs.value_classes import counting, general, small_integers
from ...reference.rules.constraints import AXIS_IN_RANGE
from ...reference.rules.inference import BITCAST, infer_result
from ...reference.rules.layouts import reshape_is_bitcast
from ...reference.rules.shapes import Sparse, Unranked, each_shape
from ..cases.case import Case, Structure, make_case
from ..cases.subject import Subject
from ..cases.unknown_sizes import as_told, hide, with_layouts, with_other_lengths
from ..cases.verdicts import Failure, Verdict, describe_claim
from .executor import Executor
from .gradients import Gradients, inexact_inputs
from .property import Property, lacks_rule, stop_failure
from .rejection import Rejection
from .values import VALUES, plain_trouble, without_plain_failures

# Inferring is cheap and running is dear, so most structures only infer.
_STAGES = ("infer", "infer", "run", "infer", "infer", "infer", "differentiate")
_TRIES_TO_HIDE = 6


class Shapes(Property):
    name = "shapes"
    share = 0.8
    element_types = (*dtypes.ALL, *["float32"] * 16)
    calls = ("valid", "invalid")
    stagings = ("told", "inferring", "wrt", "through")
    most_elements = 400

    def applies(self, subject: Subject) -> bool:
        return subject.op.has_shape_rule and super().applies(subject)

    def forms(self, subject: Subject) -> list[Form]:
        traces = subject.target.mode_spec.inference is not None
        # A composed binding is spelled from the very sizes that would be hidden.
        return [
            form
            for form in subject.binding.forms
            if not (form.only_for or form.recipe)
            and (
                subject.target.mode == "eager" if form.oracle else traces and subject.binding.native
            )
        ]

    def vary(self, subject: Subject, structure: Structure, variant: int) -> Structure:
        chance, inference = random.Random(variant), subject.target.mode_spec.inference
        names = subject.op.result_names
        through = names[variant % len(names)] if len(names) > 1 else ""
        inferring = structure.staged(inferring=True, through=through)
        if structure.form.oracle in ("dense", "sparse"):
            return replace(
                inferring, call=with_layouts(structure.call, structure.form.oracle, chance)
            )
        if structure.form.oracle or inference is None:
            return inferring
        if structure.neighbour is not None:
            broken = subject.site(structure.call).broken
            for _ in range(_TRIES_TO_HIDE):
                hidden = inferring.staged(told=hide(structure.call, inference.hides, chance))
                if _contradiction(subject, hidden) == broken:
                    return hidden
            return inferring
        told, stage = hide(structure.call, inference.hides, chance), _STAGES[variant % len(_STAGES)]
        if stage == "infer" or not told:
            # Now and then all is known, which is another path in most frameworks.
            return inferring.staged(told=() if variant % 10 == 1 else told)
        if stage != "differentiate" or not subject.op.is_differentiable:
            return structure.staged(told=told)
        through, invariant = next(iter(subject.op.invariants(structure.call).items()), ("", ""))
        too_dear = structure.elements > Gradients().room(subject, 0)
        # A slice of a fixed length would tell the framework what is being hidden from it.
        if too_dear or re.search(r":\d", invariant):
            return structure.staged(told=told)
        return structure.staged(told=told, wrt=inexact_inputs(structure), through=through)

    def cost(self, subject: Subject, structure: Structure) -> float:
        mode, staging = subject.costs, structure.staging
        if (
            structure.form.oracle in ("dense", "sparse")
            or subject.target.mode_spec.inference is None
        ):
            # An oracle of layouts makes several calls, and one of sparse layouts many.
            return (12 if structure.form.oracle == "sparse" else 3) * mode.call + 2
        if staging.inferring or not staging.told:
            return mode.inference + 2
        return 2 * _runner(structure).cost(subject, structure)

    def fill(self, subject: Subject, structure: Structure, rng: Random) -> Case:
        if structure.staging.inferring:
            return Rejection().fill(subject, structure, rng)
        if structure.staging.wrt:
            dense = subject.op.values.has_recipes
            plainest = structure.with_recipe(ORDINARY) if dense else structure
            return replace(Gradients().fill(subject, plainest, rng), structure=structure)
        classes = (counting, small_integers, general)
        return make_case(
            structure, subject.op.values.plain(rng, subject.op, structure.call, classes)
        )

    def judge_call(self, executor: Executor, case: Case) -> Verdict:
        if case.structure.neighbour is not None:
            verdict = Rejection().judge(executor, case)
            is_accepted = any(x.symptom == "accepts-invalid" for x in verdict.failures)
            if is_accepted and _may_be_checked_later(executor, case.structure):
                return Verdict(undecided=1)
            return verdict
        if case.structure.staging.inferring:
            return _judge_claim(executor, case)
        runner = _runner(case.structure)
        verdict = runner.judge(executor, case)
        if verdict.failure is None:
            return verdict
        if _declined(executor, verdict.failure.message):
            return Verdict(undecided=case.sets)
        known = runner.judge(executor, replace(case, structure=case.structure.staged(told=())))
        if known.unsupported or known.plain:
            return known
        # Hiding is not the cause of these.
        shared = {failure.symptom for failure in known.failures}
        own = [failure for failure in verdict.failures if failure.symptom not in shared]
        if not own:
            plain = () if case.structure.staging.wrt else known.failures
            return Verdict(undecided=case.sets, plain=tuple((_plain(case), f) for f in plain))
        inferring = Case(case.structure.staged(inferring=True, wrt=()), case.sets, case.inputs)
        if own[0].symptom == "rejects-valid" and executor.run(inferring)[0].kind == "raised":
            # It cannot even be traced, which the structures that only infer report.
            return Verdict(undecided=case.sets)
        detail = "traced-gradient" if case.structure.staging.wrt else "traced-values"
        return replace(verdict, failures=tuple(replace(failure, detail=detail) for failure in own))


def _runner(structure: Structure) -> Property:
    return Gradients() if structure.staging.wrt else VALUES


def _contradiction(subject: Subject, structure: Structure) -> str | None:
    """The constraint that the sizes which are not hidden break."""
    told = as_told(structure.call, structure.staging.told)
    try:
        infer_result(subject.op, told, structure.call.attrs)
    except InvalidCall as refusal:
        # Nothing but the reference's own limit on ranks rules out an axis of an unknown rank.
        has_unknown_rank = any(isinstance(shape, Unranked) for shape in told)
        if not (has_unknown_rank and refusal.constraint == AXIS_IN_RANGE.name):
            return refusal.constraint
    return None


def _may_be_checked_later(subject: Subject, structure: Structure) -> bool:
    """A graph may leave its checks of an input with an unknown size until the call runs."""
    inference, told = subject.target.mode_spec.inference, structure.staging.told
    if inference is None or inference.hides != "anything":
        return False
    coarse = tuple((None,) * len(sizes) if sizes and None in sizes else sizes for sizes in told)
    return coarse != told and _contradiction(subject, structure.staged(told=coarse)) is None


def _declined(subject: Subject, message: str) -> bool:
    inference = subject.target.mode_spec.inference
    return bool(inference and inference.declines and inference.declines.search(message))


def _needs_its_lengths(subject: Subject, structure: Structure) -> bool:
    """A symbol stands for every length, so a call that is valid only for some may be refused."""
    inference = subject.target.mode_spec.inference
    if inference is None or inference.hides != "lengths":
        return False
    try:
        for inputs in with_other_lengths(structure.call, structure.staging.told):
            infer_result(subject.op, inputs, structure.call.attrs)
    except InvalidCall:
        return True
    return False


def right_claim(subject: Subject, structure: Structure) -> dict[str, Any]:
    if subject.op.name == BITCAST:
        return {"bitcast": reshape_is_bitcast(*structure.call.inputs)}
    result = subject.staged_result(structure)
    if structure.form.oracle not in ("dense", "sparse"):
        return {"dtype": result.dtype, "shape": list(result.sizes)}
    if isinstance(result.layout, Sparse):
        return {"shape": list(result.sizes), "layout": result.layout.max_elements}
    return {
        "shape": list(result.sizes),
        "layout": list(result.layout.minor_to_major) if result.layout else [],
    }


def _judge_claim(executor: Executor, case: Case) -> Verdict:
    outcome, right = executor.run(case)[0], right_claim(executor, case.structure)
    if outcome.claim is None:
        return _judge_refusal(executor, case, outcome, right)
    claim, symptoms = outcome.claim, []
    position = executor.inferred_position(case.structure.staging)
    if not _admits(claim.get("shape"), right.get("shape")):
        symptoms.append("wrong-shape")
    elif any(claim.get(name) != right.get(name) for name in ("layout", "bitcast")):
        symptoms.append("wrong-layout")
    if claim.get("dtype") != right.get("dtype"):
        ran = executor.run(_plain(case))[0] if not case.structure.form.oracle else outcome
        if [x.dtype.name for x in ran.arrays[position : position + 1]] != [claim["dtype"]]:
            symptoms.append("wrong-dtype")
        elif not symptoms:
            # The claim is true of what the framework does, which is a finding of `values`.
            return plain_trouble(executor, case) or Verdict(undecided=1)
    if symptoms:
        message = f"infers {describe_claim(claim)}, not {describe_claim(right)}"
        if through := case.structure.staging.through:
            message += f", for {through}"
        failures = tuple(Failure(symptom, message, claims=(right, claim)) for symptom in symptoms)
        return Verdict(compared=1, failures=failures)
    if not case.structure.staging.told:
        return Verdict(compared=1)
    structure = case.structure
    told = as_told(structure.call, structure.staging.told)
    best = each_shape(infer_result(executor.op, told, structure.call.attrs))[position]
    if isinstance(best, Unranked):
        return Verdict(compared=1)
    # The rank counts as one fact, and so does each size.
    knowable = [axis for axis, size in enumerate(best.dims) if size is not None]
    sizes = claim["shape"]
    inferred = 0 if sizes is None else 1 + sum(sizes[axis] is not None for axis in knowable)
    return Verdict(compared=1, inferable=1 + len(knowable), inferred=inferred)


def _admits(claimed: list[int | None] | None, sizes: list[int] | None) -> bool:
    if claimed is None or sizes is None:
        return True
    return len(claimed) == len(sizes) and all(
        c in (None, n) for c, n in zip(claimed, sizes, strict=True)
    )


def _plain(case: Case) -> Case:
    return replace(case, structure=case.structure.staged(told=(), inferring=False))


def _judge_refusal(
    executor: Executor, case: Case, outcome: Outcome, right: dict[str, Any]
) -> Verdict:
    if outcome.kind == "missing" or (case.structure.form.oracle and outcome.kind == "no-kernel"):
        return Verdict(unsupported=1)
    if lacks_rule(executor, outcome.message):
        return Verdict(unsupported=1)
    may_refuse = outcome.kind == "raised" and _needs_its_lengths(executor, case.structure)
    if may_refuse or _declined(executor, outcome.message):
        return Verdict(undecided=1)
    verdict = Verdict(compared=1, failures=(replace(stop_failure(outcome), claims=(right, None)),))
    return (
        verdict if case.structure.form.oracle else without_plain_failures(executor, case, verdict)
    )
