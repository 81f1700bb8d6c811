"""`gradients`: are first and second derivatives right, in each input alone and in all together?"""

import random
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ...adapters.declarations import NO_DERIVATIVE
from ...adapters.differentiation import steps
from ...adapters.staging import Derivative
from ...reference import dtypes
from ...reference.accuracy.expectation import Expectation
from ...reference.inputs.sampling import Random
from ...reference.inputs.value_classes import (
    ValueClass,
    fill_stack,
    general,
    nonzero_integers,
    small_integers,
)
from ...reference.parts import Derivatives, WantedDerivative, curving
from ..cases.case import Case, Structure, make_case
from ..cases.subject import Subject
from ..cases.verdicts import FATAL, Failure, Verdict
from ..cases.views import as_viewed, make_view
from .executor import Executor
from .matrix_values import from_recipes
from .memory import MEMORY, with_stray_write
from .property import Property, judge_valid_call, lacks_rule
from .values import at_recipe, room_beside_tiles, without_plain_failures

# A Jacobian is dear, so each point serves several directions. None is all ones, which would hide
# a derivative that is merely permuted.
_POINTS = (nonzero_integers, small_integers, general)
_DIRECTIONS = (nonzero_integers, general)

# Variants take these in turn. Their number shares no factor with that of the element types.
_KINDS: tuple[Derivative, ...] = (
    "reverse",
    "forward",
    "reverse-over-reverse",
    "reverse",
    "forward-over-reverse",
    "forward-over-forward",
    "forward",
)
# The first and second derivative of a backend that has only one mode.
_WITH_ONLY: dict[str, tuple[Derivative, Derivative]] = {
    "vjp": ("reverse", "reverse-over-reverse"),
    "jvp": ("forward", "forward-over-forward"),
}
_TRACES_FOR_A_DENSE_OP, _TRACES_FOR_A_FIRST_DERIVATIVE = 3.5, 2.5
_OF_COTANGENTS = ("transposed", "broadcast", "contiguous", "stepped")


class Gradients(Property):
    name = "gradients"
    share = 1.2
    element_types = dtypes.INEXACT
    stagings = ("mapped", "wrt", "derivative", "through", "views")
    most_elements = 400
    tries_tiles = True
    swept_variants = (_KINDS.index("reverse"), _KINDS.index("forward"))
    # A formula that lacks a conjugate is right in every real type.
    further_swept_types = ("complex64",)

    def applies(self, subject: Subject) -> bool:
        backend = subject.target.backend
        # A user's backend has no words for the projections and invariants of dense ops.
        spells = bool(backend.vocabulary) or not subject.op.is_composite
        differentiates = subject.op.is_differentiable and bool(backend.primitives)
        is_wanted = subject.binding.derivatives != ()
        return differentiates and spells and is_wanted and super().applies(subject)

    def tile_types(self, subject: Subject) -> Sequence[str]:
        """A framework may add up the paths of a derivative in a half type."""
        return super().tile_types(subject) if subject.binding.is_users else ("float32", "float64")

    def tile_variants(self, turn: int) -> Sequence[int]:
        reverse = turn * len(_KINDS)
        return (reverse + 1, reverse) if turn % 8 == 7 else (reverse, reverse + 1)

    def room(self, subject: Subject, spent: float) -> float:
        if not subject.op.has_shape_rule:
            return room_beside_tiles(subject)
        return min(max(self.most_elements, spent), _method(subject).most_elements[0])

    def vary(self, subject: Subject, structure: Structure, variant: int) -> Structure:
        lap, turn = divmod(variant, len(_KINDS))
        kind, positions = _KINDS[turn], inexact_inputs(structure)
        if structure.elements > _method(subject).most_elements[1]:
            kind = "forward" if kind.endswith("forward") else "reverse"
        primitives = subject.target.backend.primitives
        if len(primitives) == 1:
            kind = _WITH_ONLY[primitives[0]]["over" in kind]
        if (named := subject.binding.derivatives) and kind not in named:
            kind = named[(lap + turn) % len(named)]
        # A kind that comes twice in a lap has one turn for all inputs, and one for a single input.
        alone = turn != _KINDS.index(_KINDS[turn]) or ("over" in kind and lap % 3 == 2)
        wrt = (
            (positions[lap // (3 if "over" in kind else 1) % len(positions)],)
            if alone
            else positions
        )
        names = list(subject.op.invariants(structure.call)) or [""]
        mapped = super().vary(subject, structure, lap + turn // 3)
        staged = mapped.staged(wrt=wrt, derivative=kind, through=names[lap % len(names)])
        return _on_views(subject, staged, variant) if (lap // len(names) + turn) % 2 else staged

    def variant_word(self, variant: int) -> str:
        return _KINDS[variant % len(_KINDS)]

    def plainer_variants(self, variant: int) -> Iterable[int]:
        kind = _KINDS[variant % len(_KINDS)]
        return [v for v in range(min(variant, 3 * len(_KINDS))) if _KINDS[v % len(_KINDS)] == kind]

    def underlying_variants(self, variant: int) -> Iterable[int]:
        lap, turn = divmod(variant, len(_KINDS))
        modes = _KINDS[turn].split("-over-") if "over" in _KINDS[turn] else []
        return [lap * len(_KINDS) + i for i, kind in enumerate(_KINDS[:2]) if kind in modes]

    def cost(self, subject: Subject, structure: Structure) -> float:
        kind, mode = structure.staging.derivative, subject.costs
        order = 1 + kind.count("over")
        # A derivative is several ops, a dense op's a dozen, and each is traced for its tangent.
        if subject.op.is_composite:
            traces = _TRACES_FOR_A_DENSE_OP**order
        else:
            traces = _TRACES_FOR_A_FIRST_DERIVATIVE ** (order - 1)
        tracing = mode.tangent * kind.count("forward") * traces
        framework = mode.gradient * (1 + order) / 2 + tracing
        return framework + order * _method(subject).cost(subject.op, structure.call)

    def fill(self, subject: Subject, structure: Structure, rng: Random) -> Case:
        return self._fill(subject, structure, rng, steadily=True)

    def fill_freely(self, subject: Subject, structure: Structure, rng: Random) -> Case:
        return self._fill(subject, structure, rng, steadily=False)

    def _fill(self, subject: Subject, structure: Structure, rng: Random, steadily: bool) -> Case:
        staging, times = structure.staging, len(_DIRECTIONS)
        shapes, count = subject.direction_shapes(structure), len(structure.call.inputs)
        if stacks := _method(subject).values(rng, subject.op, structure.call, shapes):
            return make_case(structure, stacks[:count], stacks[count:])
        along: Sequence[ValueClass]
        if subject.op.values.has_recipes:
            case = from_recipes(subject, structure, rng, times, steadily)
            along = (_DIRECTIONS * case.sets)[: -(-case.sets // times)]
        else:
            points = subject.op.values.plain(rng, subject.op, structure.call, _POINTS)
            case, along = make_case(structure, [x.repeat(times, 0) for x in points]), _POINTS
        directions = [
            # A Jacobian is taken along these, so they change only with the point.
            fill_stack(rng, shape, along, 0).repeat(times, 0)
            if position in curving(staging.derivative, len(staging.wrt))
            else fill_stack(rng, shape, _DIRECTIONS * len(along), 0)
            for position, shape in enumerate(shapes)
        ]
        return replace(case, directions=tuple(x[: case.sets] for x in directions))

    def judge_call(self, executor: Executor, case: Case) -> Verdict:
        if views := case.structure.staging.views:
            case = case.with_arrays(list(map(as_viewed, case.arrays, views)))
        outcomes = executor.run(case)
        verdict = judge_valid_call(executor, case, outcomes, expected_derivatives)
        if verdict.failures and _was_never_offered(executor, case, verdict):
            verdict = Verdict(unsupported=case.sets)
        if verdict.unsupported:
            plain = Case(case.structure.staged(wrt=(), views=()), case.sets, case.inputs)
            return replace(verdict, lacks_derivative=executor.run(plain)[0].kind == "returned")
        if outcomes[-1].kind != "returned":
            verdict = without_plain_failures(executor, case, verdict)
        if views:
            verdict = with_stray_write(executor, case, outcomes, verdict)
        return replace(verdict, failures=tuple(_named(executor, case, f) for f in verdict.failures))


def _on_views(subject: Subject, structure: Structure, variant: int) -> Structure:
    """A hand-written backward pass may ignore strides, or overwrite its inputs or its cotangent."""
    has_views = subject.target.backend.memory == "strided" and subject.target.mode == "eager"
    is_plain = structure.staging.derivative == "reverse" and not structure.form.only_for
    if not (has_views and is_plain and subject.binding.is_users) or subject.op.values.has_recipes:
        return structure
    inputs = MEMORY.vary(subject, structure, variant // 2).staging.views
    # After a sum, the cotangent is broadcast, and after a transpose it is transposed.
    arrangement = _OF_COTANGENTS[variant // (2 * len(_KINDS)) % len(_OF_COTANGENTS)]
    cotangent = make_view(
        subject.staged_result(structure).sizes, arrangement, random.Random(variant)
    )
    return structure.staged(views=(*inputs, cotangent))


def _was_never_offered(executor: Executor, case: Case, verdict: Verdict) -> bool:
    """For a derivative that a user's kernel lacks, a framework may give zeros or any error."""
    can_probe = executor.binding.is_users and executor.target.backend.no_rule is not None
    if not can_probe or any(failure.symptom in FATAL for failure in verdict.failures):
        return False
    message = executor.probe_derivative(case).message
    # One that the kernel says it has must not be zero for want of a rule.
    is_silent = executor.binding.derivatives and NO_DERIVATIVE in message
    return lacks_rule(executor, message) and not is_silent


def _named(subject: Subject, case: Case, failure: Failure) -> Failure:
    if failure.symptom == "stray-write":
        message = f"after the gradient, {failure.message}"
    else:
        message = f"{_subject_of(subject, case, failure)} {failure.message}"
    named = replace(failure, message=message, detail=case.structure.staging.derivative)
    return at_recipe(subject, case, named)


def inexact_inputs(structure: Structure) -> tuple[int, ...]:
    return tuple(i for i, x in enumerate(structure.call.inputs) if x.dtype in dtypes.INEXACT)


def _method(subject: Subject) -> Derivatives:
    assert subject.op.derivatives is not None
    return subject.op.derivatives


def expected_derivatives(
    subject: Subject, case: Case, rounds_steps: bool = False
) -> list[Expectation]:
    structure, staging = case.structure, case.structure.staging
    wanted = WantedDerivative(
        staging.derivative, staging.wrt, subject.staged_result(structure), staging.through
    )
    call = subject.bounded(structure, rounds_steps)
    return _method(subject).expect(subject.op, call, wanted, case.inputs, case.directions)


def _subject_of(subject: Subject, case: Case, failure: Failure) -> str:
    staging = case.structure.staging
    what = {"reverse": "gradient", "forward": "tangent"}.get(
        staging.derivative, "second derivative"
    )
    output = steps(subject.op.input_names(len(case.inputs)), staging)[-1].outputs[failure.output]
    named = failure.observed is not None and output.name != "result"
    if invariant := subject.op.invariants(case.structure.call).get(staging.through):
        what += f" of {invariant}"
    return f"the {what} in {output.name}" if named else f"the {what}"
