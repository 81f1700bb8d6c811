"""Runs a program on the reference, and lists all that a framework must then show."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from ...adapters.staging import Staging, Told, View
from ...adapters.targets import Target
from ...reference import dtypes
from ...reference.accuracy.expectation import Expectation
from ...reference.calls import Call
from ...reference.catalogue import CATALOGUE
from ...reference.dtypes import Array
from ...reference.inputs.roles import Data
from ...reference.programs import (
    Buffer,
    Unfit,
    Value,
    expectation,
    is_in_range,
    is_telling,
    perform,
    precision_of,
    with_cancelled_paths,
)
from ...reference.rules.constraints import InvalidCall
from ...reference.rules.shapes import Shape
from ...reference.tracked import precision, tape
from ...reference.tracked.node import Node, given
from ...reference.tracked.running import running
from ..cases.case import Structure
from ..cases.subject import Subject
from ..cases.views import offsets
from .program import Program, Run, Size, Step, cotangent

# Tracked arrays are real, and PyTorch has few kernels for the wider unsigned types.
TYPES = (*dtypes.FLOATS, "bool", "uint8", "int8", "int16", "int32", "int64")
MOST_ELEMENTS = 300_000
_MOST_PIECES = 300
# In estimated milliseconds, for all the value sets that one call of the op would get.
_DEAREST_STEP = 3000
# A compiler may regroup steps. A framework also has formulas of its own for derivatives.
_MARGIN, _MARGIN_OF_GRADIENTS = 2, 8
# Tells a binding's limits that an operand may have any strides.
_ANY_STRIDES = (View((), 0, 0),)


class Evaluation:
    """One run, step by step. A step that is `Unfit` changes nothing."""

    def __init__(self, target: Target, shapes: Mapping[str, Shape]) -> None:
        self.target = target
        # Those of the inputs, and of the results so far.
        self.shapes = dict(shapes)
        self.values: dict[str, Value] = {}
        # Each input and result as it was made, and each step as a call.
        self.made: dict[str, Node] = {}
        self.structures: list[Structure] = []
        # The inputs that are tensors of their own.
        self._plain: set[str] = set()

    def add_input(self, name: str, node: Node) -> None:
        self.values[name], self.made[name] = Value(self.shapes[name], Buffer(node)), node
        self._plain.add(name)

    def add_view(self, name: str, buffer: Buffer, view: View) -> None:
        shape = self.shapes[name]
        self.values[name] = Value(shape, buffer, offsets(shape.sizes, view))
        self.made[name] = self.values[name].read()

    def structure(self, step: Step, is_varied: Sequence[bool] = ()) -> Structure:
        subject, inputs = Subject(step.binding, self.target), step.operands
        attrs = step.attrs_with(lambda size: self.shapes[size.input].sizes[size.axis])
        is_plain = all(name in self._plain or name not in self.values for name in inputs)
        wrt = tuple(position for position, flag in enumerate(is_varied) if flag)
        staging = Staging(wrt=wrt, views=() if is_plain else _ANY_STRIDES)
        shapes = tuple(self.shapes[name] for name in inputs)
        try:
            call = subject.op.complete(Call(shapes, attrs, step.recipe))
        except InvalidCall as refusal:
            raise Unfit(str(refusal)) from None
        numbers = (attrs[name] for name, x in step.attrs.items() if isinstance(x, Size))
        if not all(dtypes.holds(subject.op.element_type(call), number) for number in numbers):
            raise Unfit("its type cannot hold a length")
        if not subject.op.values.can_fill(call):
            raise Unfit("an operand has too few elements for the count that it promises")
        if (
            wrt
            and step.binding.derivatives is not None
            and "reverse" not in step.binding.derivatives
        ):
            raise Unfit(f"{step.binding.api} has no derivative")
        structure = Structure(call, step.form, staging)
        if reason := subject.excludes(structure):
            raise Unfit(f"{step.binding.api} {reason}")
        arrays = (*call.inputs, *subject.op.results(call))
        if any(not 0 < math.prod(x.sizes) <= MOST_ELEMENTS for x in arrays):
            raise Unfit("an array is empty or too large")
        if _pieces(subject.op.name, call) > _MOST_PIECES:
            raise Unfit("a framework would make hundreds of pieces to give one")
        if not {*subject.result_dtypes(structure), *(x.dtype for x in call.inputs)} <= {*TYPES}:
            raise Unfit("a type is not among those of programs")
        if self.target.backend.has_weak_types and _is_typed_by_a_number(subject, structure):
            raise Unfit("its result has a weak type, which the reference does not follow")
        if subject.op.accuracy.cost(subject.op, call) > _DEAREST_STEP:
            raise Unfit("a step is too much work")
        return structure

    def perform(self, step: Step) -> None:
        subject, operands = Subject(step.binding, self.target), step.operands
        nodes = [self.values[name].read() for name in operands]
        structure = self.structure(step, [node.is_varied for node in nodes])
        call, types = structure.call, subject.result_dtypes(structure)
        shapes = [Shape(t, x.sizes) for x, t in zip(subject.op.results(call), types, strict=True)]
        sharing = self.target.backend.sharing(step.binding, step.form)
        if sharing == "view" and not step.form.in_place:
            base = self.values[operands[0]]
            places = np.asarray(subject.op.function(base.all_places(), **call.attrs))
            values = [Value(shapes[0], base.buffer, places)]
        else:
            _require_roles(subject, nodes)
            bounded = replace(subject.bounded(structure), rounds_steps=True)
            found = perform(subject.op, bounded, nodes, types, step.form.sets_accumulator)
            if step.form.in_place:
                values = [self._written(operands, found[0], shapes[0])]
            else:
                shared = self._frozen(operands) if sharing == "either" else []
                buffers = (Buffer(node, sharing == "either", shared) for node in found)
                values = list(map(Value, shapes, buffers))
        for name, value in zip(step.results, values, strict=True):
            self.values[name], self.shapes[name], self.made[name] = value, value.shape, value.read()
        self.structures.append(structure)

    def _written(self, operands: Sequence[str], node: Node, shape: Shape) -> Value:
        first, *others = (self.values[name] for name in operands)
        if shape != first.shape or any(other.buffer is first.buffer for other in others):
            raise Unfit("it writes to memory that it reads, or that its result does not fit")
        first.write(node)
        return first

    def _frozen(self, operands: Sequence[str]) -> list[Buffer]:
        own = [self.values[name].buffer for name in operands]
        for buffer in own:
            buffer.is_frozen = True
        return own + [further for buffer in own for further in buffer.may_be]


def _pieces(op: str, call: Call) -> int:
    if op == "unstack":
        return int(call.inputs[0].sizes[call.attrs["axis"]])
    return int(call.attrs.get("sections", 1))


def _is_typed_by_a_number(subject: Subject, structure: Structure) -> bool:
    op = subject.op
    has_number = any(map(op.takes_any_number, structure.call.attrs))
    own = op.element_type(structure.call), "bool"
    return has_number and subject.result_dtypes(structure)[0] not in own


def _require_roles(subject: Subject, nodes: Sequence[Node]) -> None:
    for role, node in zip(subject.op.roles(len(nodes)), nodes, strict=True):
        if isinstance(role, Data) and (role.is_positive or role.is_fraction):
            most = 1 if role.is_fraction else math.inf
            if not ((node.value > 0) & (node.value < most)).all():
                raise Unfit("an operand lies outside its range")


class Observed(NamedTuple):
    """One array that a run must show."""

    run: int
    # "sharing" says, for each input's buffer, whether an output lies in it.
    kind: Literal["result", "gradient", "buffer", "sharing"]
    name: str
    expectation: Expectation
    # For a buffer, the elements that the program writes.
    written: Array | None = None


@dataclass(frozen=True)
class Evaluated:
    program: Program
    evaluations: list[Evaluation]
    observed: list[Observed]

    @cached_property
    def element_type(self) -> str:
        """That of its first step."""
        step, structure = self.program.steps[0], self.evaluations[0].structures[0]
        return Subject(step.binding, self.evaluations[0].target).op.element_type(structure.call)


def evaluate(program: Program, target: Target) -> Evaluated:
    """Raises `Unfit`."""
    if not program.steps:
        raise Unfit("it has no step")
    evaluations, observed = [], []
    for index, run in enumerate(program.runs):
        evaluations.append(evaluation := Evaluation(target, run.shapes))
        if program.wrt:
            observed += _gradients(program, index, evaluation, target)
        else:
            _perform_all(program, run, evaluation, {})
            for name in program.outputs:
                value = evaluation.values[name]
                right = expectation(value.read(), value.shape.dtype, _MARGIN)
                observed.append(Observed(index, "result", name, right))
        if target.backend.memory == "strided":
            observed += _memory(program, index, evaluation)
    if not observed:
        raise Unfit("it shows nothing")
    if target.mode_spec.reuses_code and not target.backend.reads_sizes:
        _require_unknown_sizes_allowed(program, evaluations)
    return Evaluated(program, evaluations, observed)


def common_sizes(first: Call, second: Call) -> tuple[Told, ...]:
    """What a trace that serves both calls is told. Empty if they have the same sizes."""
    told = tuple(
        tuple(m if m == n else None for m, n in zip(x.sizes, y.sizes, strict=False))
        for x, y in zip(first.inputs, second.inputs, strict=True)
    )
    return told if any(None in sizes for sizes in told) else ()


def _require_unknown_sizes_allowed(program: Program, evaluations: Sequence[Evaluation]) -> None:
    """A second call with other sizes is traced without them, which some apis say they need."""
    first, last = evaluations[0], evaluations[-1]
    for step, before, after in zip(program.steps, first.structures, last.structures, strict=True):
        if not (told := common_sizes(before.call, after.call)):
            continue
        if reason := Subject(step.binding, last.target).excludes(after.staged(told=told)):
            raise Unfit(f"{step.binding.api} {reason}")


def _perform_all(
    program: Program, run: Run, evaluation: Evaluation, varied: Mapping[str, Node]
) -> None:
    nodes = {name: given(x.copy(), is_data=True) for name, x in run.buffers().items()}
    buffers = {name: Buffer(nodes[name]) for name in run.views if name in nodes}
    for name in run.arrays:
        if name in run.views:
            evaluation.add_view(name, buffers[run.hosts.get(name, name)], run.views[name])
        else:
            evaluation.add_input(name, varied.get(name, nodes[name]))
    for step in program.steps:
        evaluation.perform(step)


def _gradients(
    program: Program, index: int, evaluation: Evaluation, target: Target
) -> list[Observed]:
    run = program.runs[index]
    if run.views or any(run.arrays[name].dtype.name not in dtypes.FLOATS for name in program.wrt):
        raise Unfit("only plain floating inputs are differentiated in")
    cotangents: list[Node] = []

    def outputs(varied: Sequence[Node]) -> list[Node]:
        _perform_all(program, run, evaluation, dict(zip(program.wrt, varied, strict=True)))
        found = [evaluation.values[name].read() for name in program.outputs]
        if not found or not all(node.is_varied for node in found):
            raise Unfit("an output does not depend on what is varied")
        if any(evaluation.values[name].buffer.written is not None for name in program.wrt):
            raise Unfit("it writes to an input that it is differentiated in")
        # Only now are their shapes, and the narrowest type of the backward pass, known.
        shapes = evaluation.shapes
        cotangents.extend(given(cotangent(shapes[name]), True) for name in program.outputs)
        whole.precision = precision_of([x.dtype for x in shapes.values()], target.tf32)
        return found

    with running(whole := precision.Run(None, adds_paths_in_turn=True)):
        inputs = [given(run.arrays[name], is_data=True) for name in program.wrt]
        gradients = tape.vjp(outputs, inputs, cotangents)
        if not all(is_in_range(x) and is_telling(x) for x in gradients):
            raise Unfit("a gradient is not finite, or rounding could explain most of it")
    types = [run.arrays[name].dtype.name for name in program.wrt]
    if any(map(_cancels_paths, program.steps, evaluation.structures)):
        roundoff = max(dtypes.float_format(dtype).roundoff for dtype in types)
        gradients = [with_cancelled_paths(x, roundoff) for x in gradients]
    return [
        Observed(index, "gradient", name, expectation(node, dtype, _MARGIN_OF_GRADIENTS))
        for name, node, dtype in zip(program.wrt, gradients, types, strict=True)
    ]


def _cancels_paths(step: Step, structure: Structure) -> bool:
    derivatives = CATALOGUE[step.binding.op].derivatives
    return derivatives is not None and derivatives.cancels_paths(structure.call)


def _memory(program: Program, index: int, evaluation: Evaluation) -> list[Observed]:
    run, found = program.runs[index], []
    hosts = {name: evaluation.values[name] for name in run.arrays if name not in run.hosts}
    for name, value in hosts.items():
        right = expectation(value.buffer.node, value.shape.dtype, _MARGIN)
        found.append(Observed(index, "buffer", name, right, value.buffer.written))
    for name in program.outputs if hosts and not program.wrt else ():
        own = evaluation.values[name].buffer
        shares = np.array([[value.buffer is own for value in hosts.values()]])
        is_open = [[value.buffer in own.may_be for value in hosts.values()]]
        right = Expectation("bool", shares, np.where(is_open, np.inf, 0))
        found.append(Observed(index, "sharing", name, right))
    return found
