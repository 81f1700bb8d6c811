"""Steps that are linear: moves of elements, sums, and the matrix product."""

import math
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from ..dtypes import Array
from .node import MARGIN, Derivation, Error, Node, rounded, zeros
from .precision import RUN, Precision, TooMuchWork

# How many copies, or multiplications in a matrix product, cost as much as one element of a step.
_COPIES_PER_ELEMENT, _PRODUCTS_PER_ELEMENT = 4, 40


def require_room(elements: int) -> None:
    """For a move that is far larger than its source, and would be counted only once made."""
    if (run := RUN.get(None)) is not None and elements / _COPIES_PER_ELEMENT > run.most_work:
        raise TooMuchWork


def move(function: Callable[..., Array], *sources: Node) -> Node:
    """`function` must fill its result with copies of its arguments' elements, or with zeros."""
    node = Node(function(*(x.value for x in sources)), sources)
    if node.value.size <= sum(x.value.size for x in sources):
        node.terms = max(x.terms for x in sources)
    is_view = np.may_share_memory(node.value, sources[0].value)
    RUN.get().spend(0 if is_view else node.value.size / _COPIES_PER_ELEMENT)
    if any(x.error is not None for x in sources):
        errors = [x.error or Error(*[np.broadcast_to(0.0, x.shape)] * 2) for x in sources]
        node.with_error(*(function(*parts) for parts in zip(*errors, strict=True)))
    ends = np.cumsum([1, *(x.value.size for x in sources)])

    @cache
    def origins() -> Array:
        """For each element, the one that it is a copy of, counted through all sources from 1."""
        spans = zip(ends[:-1], ends[1:], sources, strict=True)
        return np.asarray(function(*(np.arange(a, b).reshape(x.shape) for a, b, x in spans)))

    def forward(result: Node, tangents: Sequence[Node | None]) -> Node:
        pairs = zip(tangents, sources, strict=True)
        return move(function, *(tangent or zeros(x.shape) for tangent, x in pairs))

    def backward(result: Node, cotangent: Node, wanted: Sequence[int]) -> list[Node]:
        flat = scatter(cotangent, origins().astype(np.intp), int(ends[-1]))
        return [_part(flat, ends[i], ends[i + 1], sources[i].shape) for i in wanted]

    return node.derived(Derivation(sources, forward, backward))


def _part(flat: Node, start: int, stop: int, shape: tuple[int, ...]) -> Node:
    return move(lambda x: x[start:stop].reshape(shape), flat)


def broadcast(x: Node, shape: tuple[int, ...]) -> Node:
    if x.shape == shape:
        return x
    node = move(lambda y: np.broadcast_to(y, shape), x)
    if node.derivation is not None:
        # Far quicker than adding up each copy by its origin.
        node.derivation = node.derivation._replace(
            backward=lambda result, cotangent, wanted: [sum_to(cotangent, x.shape)]
        )
    return node


def transposed(x: Node) -> Node:
    return move(lambda y: y.swapaxes(-1, -2), x)


def scatter(x: Node, places: Array, length: int) -> Node:
    """A vector in which each element of x is added at its place."""
    flat = places.ravel()
    most = int(np.bincount(flat).max(initial=0))

    def put(y: Array) -> Array:
        result = np.zeros(length, y.dtype)
        result[flat] = y.ravel()
        return result

    if most <= 1:
        return move(put, x)
    return _summed(
        lambda y: np.bincount(flat, y.ravel(), length),
        lambda cotangent: move(lambda y: y[places], cotangent),
        x,
        most,
    )


def total(x: Node, axes: tuple[int, ...], is_mean: bool = False) -> Node:
    """It keeps the axes, at length 1."""
    terms = math.prod(x.shape[axis] for axis in axes)
    if not is_mean:
        return _summed(
            lambda y: y.sum(axes, keepdims=True), lambda g: broadcast(g, x.shape), x, terms
        )

    def spread_out(cotangent: Node) -> Node:
        share = _summed(lambda y: y / terms, None, cotangent, 1, 1 / max(terms, 1))
        return broadcast(share, x.shape)

    weight = 1 / max(terms, 1)
    return _summed(lambda y: y.sum(axes, keepdims=True) / terms, spread_out, x, terms, weight)


def running_total(x: Node, axis: int, is_reversed: bool = False) -> Node:
    def function(y: Array) -> Array:
        return np.flip(np.flip(y, axis).cumsum(axis), axis) if is_reversed else y.cumsum(axis)

    return _summed(function, lambda g: running_total(g, axis, not is_reversed), x, x.shape[axis])


def sum_to(x: Node, shape: tuple[int, ...]) -> Node:
    """Undoes a broadcast from `shape`."""
    if x.shape == shape:
        return x
    padded = (1,) * (len(x.shape) - len(shape)) + shape
    axes = tuple(axis for axis, size in enumerate(padded) if size != x.shape[axis])
    return move(lambda y: y.reshape(shape), total(x, axes) if axes else x)


def sum_of(parts: Sequence[Node]) -> Node:
    """Of arrays of one shape, in any order."""
    if len(parts) == 1:
        return parts[0]
    return move(lambda y: y[0], total(move(lambda *ys: np.stack(ys), *parts), (0,)))


def _summed(
    function: Callable[[Array], Array],
    transpose: Callable[[Node], Node] | None,
    x: Node,
    terms: int,
    weight: float = 1,
) -> Node:
    """Each element of `function` adds up to `terms` of x's, each times `weight`.

    Without `transpose`, it is its own.
    """
    run = RUN.get()
    node = Node(function(x.value), [x])
    if weight == 1:
        node.terms = max(terms, x.terms * (x.value.size // max(node.value.size, 1)), 1)
    run.spend(x.value.size / 4 + node.value.size)
    if run.precision is not None:
        magnitude = function(abs(x.value.astype(float, copy=False)))
        inherited = Error(0.0, 0.0)
        if x.error is not None:
            inherited = Error(function(x.radius), weight * function(x.variance))
        node.is_whole = node.is_whole and weight == 1
        _round_sum(node, inherited, magnitude, terms, run.precision)

    def again(y: Node) -> Node:
        return _summed(function, transpose, y, terms, weight)

    return node.derived(
        Derivation(
            [x],
            lambda result, tangents: again(tangents[0] or zeros(x.shape)),
            lambda result, cotangent, wanted: [(transpose or again)(cotangent)],
        )
    )


def _round_sum(
    node: Node,
    inherited: Error,
    magnitude: Array,
    terms: int,
    precision: Precision,
    term_loss: float = 0,
) -> None:
    """`magnitude` is the sum of the terms' sizes, and `term_loss` what each may lose beforehand."""
    # The terms' errors may all point one way in any one sum, but not in sum after sum.
    likely = (np.sqrt(inherited.variance) + precision.underflow) * max(1, terms**0.5 / MARGIN)
    radius = np.fmin(inherited.radius, np.where(np.isfinite(inherited.radius), likely, np.nan))
    growth = math.expm1((terms + 2) * precision.roundoff)
    own = (growth + term_loss) * magnitude + terms * precision.underflow
    spread = own * max(1, MARGIN / (terms + 2))
    node.is_whole = node.is_whole and bool(magnitude.max(initial=0) < precision.largest_whole)
    # An infinite term makes an infinite magnitude, which stands for the operands here.
    infinite = Node(np.where(np.isinf(magnitude), magnitude, 1.0)).with_error(radius, 0)
    rounded(node, [infinite], Error(radius * (1 + growth), inherited.variance), own, spread)


def matmul(a: Node, b: Node) -> Node:
    """Of arrays of rank 2 or more."""
    run, terms = RUN.get(), a.shape[-1]
    size = math.prod(np.broadcast_shapes(a.shape[:-2], b.shape[:-2])) * a.shape[-2] * b.shape[-1]
    run.spend((a.value.size + b.value.size) / 2 + size * (1 + terms / _PRODUCTS_PER_ELEMENT))
    node = Node(a.value @ b.value, [a, b])
    node.terms = max(terms, 1)
    if run.precision is not None:
        left, right = abs(a.value.astype(float, copy=False)), abs(b.value.astype(float, copy=False))
        radius, variance = np.zeros(node.shape), np.zeros(node.shape)
        if a.error is not None:
            reach = right + b.radius
            radius += a.radius @ reach
            variance += a.variance @ (reach * reach)
        if b.error is not None:
            radius += left @ b.radius
            variance += (left * left) @ b.variance
        loss = run.precision.product_loss
        _round_sum(node, Error(radius, variance), left @ right, terms, run.precision, loss)

    def forward(result: Node, tangents: Sequence[Node | None]) -> Node:
        of_a, of_b = tangents
        parts = of_a and matmul(of_a, b), of_b and matmul(a, of_b)
        return sum_of([part for part in parts if part])

    def backward(result: Node, cotangent: Node, wanted: Sequence[int]) -> list[Node]:
        return [
            sum_to(matmul(cotangent, transposed(b)), a.shape)
            if position == 0
            else sum_to(matmul(transposed(a), cotangent), b.shape)
            for position in wanted
        ]

    return node.derived(Derivation([a, b], forward, backward))


def blurred(x: Node, where: Array | bool, but_for_values: bool = False) -> Node:
    """The same array. Where asked, nothing is known of its values or of any derivative of it."""
    if not np.any(where):
        return x
    node = Node(x.value, [x])
    node.error = x.error
    if not but_for_values and RUN.get().precision is not None:
        node.is_whole = False
        node.with_error(np.where(where, np.inf, x.radius), np.where(where, np.inf, x.variance))
    return node.derived(
        Derivation(
            [x],
            lambda result, tangents: blurred(tangents[0] or zeros(x.shape), where),
            lambda result, cotangent, wanted: [blurred(cotangent, where)],
        )
    )
