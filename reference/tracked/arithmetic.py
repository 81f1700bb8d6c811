"""Steps that work on each element: arithmetic, smooth functions and casts."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..accuracy.rounding import underflow
from ..dtypes import Array, float_format
from .linear import broadcast, sum_to
from .node import MARGIN, Derivation, Error, Node, rounded
from .precision import RUN, Precision

# From a step's result and a tangent or cotangent: that times one operand's slope.
Slope = Callable[[Node, Node], Node]


def begin(function: Callable[..., Any], *operands: Node) -> tuple[Node, Precision | None]:
    """The step's result without its error, and the precision if the run wants errors."""
    run, values = RUN.get(), [x.value for x in operands]
    run.spend(np.broadcast(*values).size)
    return Node(function(*values), operands), run.precision


def with_slopes(node: Node, operands: Sequence[Node], *slopes: Slope) -> Node:
    def forward(result: Node, tangents: Sequence[Node | None]) -> Node:
        first, *rest = (
            slope(result, tangent)
            for slope, tangent in zip(slopes, tangents, strict=True)
            if tangent is not None
        )
        return broadcast(add(first, rest[0]) if rest else first, result.shape)

    def backward(result: Node, cotangent: Node, wanted: Sequence[int]) -> list[Node]:
        return [sum_to(slopes[i](result, cotangent), operands[i].shape) for i in wanted]

    return node.derived(Derivation(operands, forward, backward))


def negative(x: Node) -> Node:
    node, _ = begin(lambda y: -(y * 1 if y.dtype == bool else y), x)
    node.error, node.is_exponential, node.terms = x.error, x.is_exponential, x.terms
    return with_slopes(node, [x], lambda result, g: negative(g))


def add(a: Node, b: Node) -> Node:
    node, precision = begin(np.add, a, b)
    node.additions += 1
    # Not their total, which would double at each turn of a loop over the parts of one array.
    node.terms = max(a.terms_in(node), b.terms_in(node)) + 1
    if precision is not None:
        # By the operands' sizes, since a kernel may scale them first. It may also regroup a loop's
        # additions as a tree, in which the last term is rounded at each level.
        sizes = abs(a.value) + abs(b.value)
        own = precision.ulp * node.additions.bit_length() * sizes
        if precision.storing and node.is_float:
            own = own + precision.storing / 2 * (sizes - abs(node.value))
        spread = MARGIN / 2 * (own + precision.underflow)
        for addend, other in (a, b), (b, a):
            if other.terms_in(node) > 1:
                # A kernel may start the other's sum from it, as from a bias.
                loss = precision.roundoff * (other.terms - 1) * abs(addend.value)
                own, spread = own + loss, spread + loss
        rounded(node, [a, b], Error(a.radius + b.radius, a.variance + b.variance), own, spread)
    return with_slopes(node, [a, b], _slope_of_addend(a, b), _slope_of_addend(b, a))


def _slope_of_addend(x: Node, other: Node) -> Slope:
    """A kernel may find the share of exp(t) in a sum as 1 less the other share, as in y (1 - y)."""

    def slope(result: Node, g: Node) -> Node:
        precision = RUN.get().precision
        if precision is None or not x.is_exponential:
            return g
        one = Node(np.ones(result.shape))
        share = abs(other.value) / np.maximum(abs(x.value), precision.underflow)
        return multiply(g, one.with_jump((2 * precision.ulp + precision.storing) * share))

    return slope


def multiply(a: Node, b: Node) -> Node:
    node, precision = begin(np.multiply, a, b)
    if not (a.is_data and b.is_data):
        node.terms = max(a.terms_in(node), b.terms_in(node))
    if precision is not None:
        radius = variance = 0.0
        if a.error is not None:
            reach = abs(b.value) + b.radius
            radius, variance = a.radius * reach, a.variance * (reach * reach)
        if b.error is not None:
            size = abs(a.value)
            radius, variance = radius + size * b.radius, variance + (size * size) * b.variance
        rounded(node, [a, b], Error(radius, variance), precision.ulp * abs(node.value))
    return with_slopes(
        node, [a, b], lambda result, g: multiply(g, b), lambda result, g: multiply(g, a)
    )


def divide(a: Node, b: Node) -> Node:
    node, precision = begin(np.true_divide, a, b)
    node.is_whole = False
    if precision is not None:
        size, factor = abs(node.value), 1 / np.maximum(abs(b.value) - b.radius, 0)
        radius, variance = a.radius, a.variance
        if b.error is not None:
            radius, variance = radius + size * b.radius, variance + (size * size) * b.variance
        # A fast division is a reciprocal and a product.
        inherited = Error(radius * factor, variance * (factor * factor))
        rounded(node, [a, b], inherited, 2 * precision.ulp * size)
    return with_slopes(
        node,
        [a, b],
        lambda result, g: divide(g, b),
        lambda result, g: multiply(g, divide(result, negative(b))),
    )


@dataclass(frozen=True)
class Rule:
    """What is known of a function of one number."""

    # Its own error. Zero for a function that only jumps, such as floor, and so has no slope.
    ulps: float
    # From the argument and the result. It is written as kernels compute it, cancellation and all.
    slope: Callable[[Any, Any], Any] | None = None
    domain: tuple[float, float] = (-math.inf, math.inf)
    # For a function with poles or waves: the most radius whose two ends bound the values between.
    reach: Callable[[Array], Any] | None = None


def apply(function: Callable[[Array], Array], rule: Rule, x: Node, slope: Slope | None) -> Node:
    node, precision = begin(lambda y: function(y.astype(float, copy=False)), x)
    if precision is None:
        return node if slope is None else with_slopes(node, [x], slope)
    radius, variance = x.radius, x.variance
    if rule.ulps:
        # A kernel may scale the argument first, as when it takes exp(x) for exp2(x log2(e)).
        scaling = precision.ulp * np.minimum(abs(x.value), 1e300)
        radius, variance = radius + scaling, variance + (MARGIN / 2 * scaling) ** 2
    ends = x.value - radius, x.value + radius
    if rule.domain != Rule.domain:
        ends = np.clip(ends[0], *rule.domain), np.clip(ends[1], *rule.domain)
    moved = np.maximum(abs(function(ends[0]) - node.value), abs(function(ends[1]) - node.value))
    if rule.reach is not None:
        moved = np.where(radius <= rule.reach(x.value), moved, np.inf)
    if slope is None:
        return node.with_jump(moved)
    node.is_whole = False
    steepness = moved / (radius + 1e-300)
    inherited = Error(moved, variance * (steepness * steepness))
    rounded(node, [x], inherited, rule.ulps * precision.ulp * abs(node.value))
    return with_slopes(node, [x], slope)


def stored(x: Node, dtype: str) -> Node:
    """The reference's own cast to a floating type, which a kernel may make or leave out."""
    node, precision = begin(lambda y: y.astype(np.float64, copy=False), x)
    node.error, form = x.error, float_format(dtype)
    if precision is not None and 2 * form.roundoff > precision.ulp:
        size = abs(node.value)
        loss = np.where(np.isinf(size), 0, form.roundoff * (size + x.radius) + underflow(dtype))
        loss = np.where(np.isfinite(size) & (size > form.largest), np.inf, loss)
        node.is_whole = node.is_whole and bool(size.max(initial=0) < 2**form.digits)
        node.with_error(x.radius + loss, x.variance + (MARGIN * loss) ** 2)
    return with_slopes(node, [x], lambda result, g: stored(g, dtype))
