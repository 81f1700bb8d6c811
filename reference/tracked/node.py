"""One array of a computation: its values, how far rounding may move them, and how it was made."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..dtypes import Array, round_to
from .precision import RUN, Precision, Untracked

# An error that is the sum of independent ones stays within this many times their root sum square.
MARGIN = 16

_serials = itertools.count()


class Error(NamedTuple):
    # The most that each element may be off. Infinity or NaN means that nothing is known.
    radius: Any
    # The square of a second radius, in which independent errors add as squares, with the margin.
    variance: Any


class Derivation(NamedTuple):
    """How a tangent or a cotangent passes through one step. Each function also takes its result."""

    operands: Sequence[Node]
    # From a tangent for each operand, with None for zero.
    forward: Callable[[Node, Sequence[Node | None]], Node]
    # Gives a cotangent for each of the operands at the wanted positions.
    backward: Callable[[Node, Node, Sequence[int]], Sequence[Node]]


class Node:
    """It never changes once its step is over. With no `error`, it is exact."""

    def __init__(self, value: Any, operands: Sequence[Node] = ()) -> None:
        self.value: Array = np.asarray(value)
        self.value.flags.writeable = False
        self.error: Error | None = None
        self.derivation: Derivation | None = None
        self.serial = next(_serials)
        # Whether it depends on a floating input, and on one that is being differentiated.
        self.is_data: bool = any(x.is_data for x in operands)
        self.is_varied = False
        # Whether every step so far was on small integers, so that none of them rounds.
        self.is_whole: bool = all(x.is_whole for x in operands)
        self.is_exponential = False
        # The most additions in a row that lead to it.
        self.additions: int = max((x.additions for x in operands), default=0)
        # If it is a sum, or a constant times one, the number of terms in each element.
        self.terms = 1

    @property
    def shape(self) -> tuple[int, ...]:
        return self.value.shape

    @property
    def is_float(self) -> bool:
        return self.value.dtype.kind == "f"

    @property
    def is_plain(self) -> bool:
        """Whether NumPy may have its values, since nothing would be lost."""
        return self.error is None and not self.is_data

    @property
    def radius(self) -> Any:
        return 0.0 if self.error is None else self.error.radius

    @property
    def variance(self) -> Any:
        return 0.0 if self.error is None else self.error.variance

    def terms_in(self, result: Node) -> int:
        """A sum that is broadcast to a result is finished before that."""
        return self.terms if self.value.size >= result.value.size else 1

    def with_error(self, radius: Any, variance: Any) -> Node:
        self.error = Error(self._full(radius), self._full(variance))
        return self

    def with_jump(self, radius: Any) -> Node:
        """For an error that is a choice and no rounding, so that it gets the whole margin."""
        if np.any(radius):
            self.is_whole = False
            self.with_error(radius, (MARGIN * np.asarray(radius, float)) ** 2)
        return self

    def derived(self, derivation: Derivation) -> Node:
        if self.is_float and any(x.is_varied for x in derivation.operands):
            self.derivation, self.is_varied = derivation, True
        return self

    def _full(self, x: Any) -> Array:
        x = np.asarray(x, float)
        return x if x.shape == self.shape else np.broadcast_to(x, self.shape)


def given(values: Array, is_data: bool) -> Node:
    """An input, which the kernel gets exactly."""
    node = Node(values if values.dtype.kind in "biu" else values.astype(np.float64))
    node.is_data = is_data
    node.is_whole = not node.is_float or bool((node.value == np.rint(node.value)).all())
    return node


def constant(values: object) -> Node:
    """A number or an array of the reference's own, which a kernel may have to round."""
    array = np.array(values)
    if array.dtype.kind not in "biuf" and array.dtype.name != "bfloat16":
        raise Untracked(f"it computes with {array.dtype} values, and only real ones are followed")
    node, precision = given(array, is_data=False), RUN.get().precision
    if precision is not None and node.is_float:
        is_cut = round_to(node.value, precision.dtype) != node.value
        if is_cut.any():
            radius = np.where(
                is_cut, (precision.roundoff + precision.storing / 2) * abs(node.value), 0
            )
            node.with_jump(radius)
    return node


def zeros(shape: tuple[int, ...]) -> Node:
    return Node(np.broadcast_to(0.0, shape))


def rounded(
    node: Node, operands: Sequence[Node], inherited: Error, own: Any, own_spread: Any = None
) -> Node:
    """Gives a step's result its error. `own` is the most that the step loses, before it is stored.

    `own_spread` is the second radius of that loss, if it is not a few roundings.
    """
    precision = RUN.get().precision
    assert precision is not None
    size = abs(node.value)
    peak = size.max(initial=0)
    node.is_whole = node.is_whole and bool(peak < precision.largest_whole)
    if not node.is_float:
        return node if all(x.error is None for x in operands) else node.with_error(*inherited)
    own = own + precision.underflow
    spread = MARGIN / 2 * own if own_spread is None else own_spread + precision.underflow
    if precision.storing:
        stored = precision.storing * size
        own, spread = own + stored, spread + MARGIN / 2 * stored
    radius = inherited.radius * (1 + precision.ulp + precision.storing) + own
    variance = inherited.variance + spread * spread
    if not peak <= precision.largest:
        radius, variance = _past_the_range(size, Error(radius, variance), operands, precision)
    return node.with_error(radius, variance)


def _past_the_range(
    size: Array, error: Error, operands: Sequence[Node], precision: Precision
) -> Error:
    """An infinity that was put there, as a mask is, stays exact. An overflow is unknown."""
    was_put = np.zeros(size.shape, bool)
    for x in operands:
        is_huge = (abs(x.value) > precision.largest) & np.isfinite(x.radius)
        is_pole = np.isinf(size) & (x.value == 0) & (x.radius == 0)
        was_put |= is_huge | is_pole
    is_past = ~(size <= precision.largest)
    RUN.get().has_overflowed |= bool((is_past & ~was_put).any())
    is_exact = is_past & was_put & np.isinf(size)
    is_unknown = (is_past & ~was_put) | np.isnan(size)
    return Error(*(np.where(is_unknown, np.inf, np.where(is_exact, 0, x)) for x in error))
