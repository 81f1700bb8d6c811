"""The steps of a program on tracked arrays, and the memory that its views share."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from . import dtypes
from .accuracy.expectation import NEAR, Expectation
from .accuracy.rounding import underflow
from .calls import Call
from .dtypes import Array
from .op import Op
from .rules.shapes import Shape
from .tracked.arithmetic import with_slopes
from .tracked.linear import move
from .tracked.node import MARGIN, Node, given
from .tracked.precision import RUN, Precision, Run
from .tracked.running import BadReference, results, running

# Past this, a rewrite such as exp(a) exp(b) for exp(a + b) may overflow in a correct compiler.
_LARGEST = 1e9
# A radius past this share of a result tells little, and the second share of a result must tell.
_VAGUE, _ENOUGH_TELLING = 1 / 8, 0.9


class Unfit(Exception):
    """The program leaves a domain, depends on what nothing promises, or would tell nothing."""


def precision_of(types: Sequence[str], tf32: bool) -> Precision:
    """Each step may round to its type."""
    return Precision.of([x for x in types if x in dtypes.FLOATS] or ["float32"], True, tf32)


@np.errstate(all="ignore")
def perform(
    op: Op, call: Call, operands: Sequence[Node], types: Sequence[str], staged: bool
) -> list[Node]:
    """A result may be off by what the op's own rule allows, and by what its operands pass on."""
    centres = [
        rounded(x, shape.dtype)[np.newaxis] for x, shape in zip(operands, call.inputs, strict=True)
    ]
    own = op.accuracy.expect(op, call, centres, 1, types, staged)[: len(types)]
    nodes = [_by_rule(each, shape) for each, shape in zip(own, op.results(call), strict=True)]
    nodes = list(map(_telling, nodes, types))
    if not any(x.error is not None or x.is_varied for x in operands):
        return nodes
    pairs = zip(nodes, _followed(op, call, operands, types), strict=True)
    return list(map(_telling, itertools.starmap(_joined, pairs), types))


def rounded(x: Node, dtype: str) -> Array:
    return np.asarray(dtypes.round_to(x.value, dtype))


def _by_rule(own: Expectation, shape: Shape) -> Node:
    if own.matrix is not None or own.is_relation or own.values.shape[1:] != shape.sizes:
        raise Unfit("its rule bounds no single element")
    values = own.values[0, ...]
    if own.dtype not in dtypes.FLOATS:
        if own.bound is not None and own.bound.any():
            raise Unfit("an integer has several right values")
        return given(values.astype(own.dtype), is_data=True)
    node = given(values, is_data=True)
    return node if own.bound is None else node.with_jump(own.bound[0, ...])


def _followed(op: Op, call: Call, operands: Sequence[Node], types: Sequence[str]) -> list[Node]:
    has_slope = op.is_differentiable or not set(types) & set(dtypes.FLOATS)
    if not has_slope and any(x.is_varied for x in operands):
        raise Unfit("it has no derivative")
    precision = precision_of([*(x.dtype for x in call.inputs), *types], call.tf32)
    try:
        with running(Run(precision)):
            return [x.node for x in results(op.formula(call), operands)]
    except BadReference as error:
        raise Unfit(str(error)) from None


def _joined(own: Node, followed: Node) -> Node:
    gap = abs(own.value.astype(float) - followed.value) if own.shape == followed.shape else np.inf
    if not np.all(gap <= own.radius + 2 * followed.radius):
        raise Unfit("its result jumps within the rounding of its operands")
    if not own.is_float:
        if np.any(followed.radius):
            raise Unfit("rounding may change an integer")
        return own
    node = Node(followed.value.astype(float), [followed])
    if own.error is not None or followed.error is not None:
        node.with_error(
            followed.radius + own.radius, followed.variance + (MARGIN / 2 * own.radius) ** 2
        )
    return with_slopes(node, [followed], _passed_on)


def _passed_on(result: Node, cotangent: Node) -> Node:
    # The step before may select it away, where a framework multiplies it by zero.
    if not is_in_range(cotangent):
        raise Unfit("a step has no finite slope")
    return cotangent


def is_in_range(gradient: Node) -> bool:
    """Whether the narrowest type of the backward pass holds it."""
    precision = RUN.get().precision
    assert precision is not None
    return bool((abs(gradient.value) <= precision.largest / 2).all())


def with_cancelled_paths(gradient: Node, roundoff: float) -> Node:
    """Where no path leads, a scatter of extremes may add one and subtract it again."""
    residue = roundoff * abs(gradient.value).max(initial=1)
    radius = np.where(gradient.value == 0, np.maximum(gradient.radius, residue), gradient.radius)
    return Node(gradient.value).with_error(radius, gradient.variance)


def _telling(x: Node, dtype: str) -> Node:
    if not x.is_float:
        return x
    size = abs(x.value)
    if not (size + x.radius <= min(_LARGEST, dtypes.float_format(dtype).largest / 16)).all():
        raise Unfit("it is not finite, or near to overflowing")
    if x.error is not None and not is_telling(x):
        raise Unfit("rounding could explain most of it")
    return x


def is_telling(x: Node) -> bool:
    size = abs(x.value)
    return bool(np.mean(x.radius <= _VAGUE * np.maximum(size, size.mean())) >= _ENOUGH_TELLING)


def expectation(x: Node, dtype: str, margin: float) -> Expectation:
    """`margin` is for the ways in which a compiler may regroup the steps."""
    values = x.value[np.newaxis]
    if not x.is_float:
        return Expectation(dtype, values)
    size, radius = abs(values), np.where(np.isnan(x.radius), np.inf, x.radius)
    bound = np.where(radius == 0, 0, margin * (radius + underflow(dtype)))
    near = NEAR * np.maximum(size, size.mean())
    return Expectation(dtype, values, np.broadcast_to(bound, values.shape), near)


@dataclass(eq=False)
class Buffer:
    node: Node
    # Whether a result may or may not be a view of it, so that a write has two right outcomes.
    is_frozen: bool = False
    # For such a result's own buffer, those that it may be a view of.
    may_be: list["Buffer"] = field(default_factory=list)
    # Once it has been written to, which of its elements were.
    written: Array | None = None


class Value(NamedTuple):
    """A tensor of a program."""

    shape: Shape
    buffer: Buffer
    # For a view, the place of each element in the flattened buffer.
    places: Array | None = None

    def all_places(self) -> Array:
        if self.places is not None:
            return self.places
        return np.arange(self.buffer.node.value.size).reshape(self.shape.sizes)

    def read(self) -> Node:
        places = self.places
        if places is None:
            return self.buffer.node
        with running(Run(None)):
            return move(lambda whole: np.ravel(whole)[places], self.buffer.node)

    def write(self, new: Node) -> None:
        buffer, places = self.buffer, self.all_places().ravel()
        if buffer.is_frozen or np.bincount(places).max() > 1:
            raise Unfit("it writes to elements that may share memory")

        def put(old: Array, part: Array) -> Array:
            result = np.array(old, order="C")
            result.flat[places] = np.ravel(part)
            return result

        with running(Run(None)):
            buffer.node = move(put, buffer.node, new)
        if buffer.written is None:
            buffer.written = np.zeros(buffer.node.shape, bool)
        buffer.written.flat[places] = True
