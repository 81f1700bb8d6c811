"""The rules for reductions and scans, whose bounds hold in any order and at any length."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .. import dtypes
from ..calls import Call
from ..dtypes import Array, as_double, float_format
from ..families.reductions import reduced_axes
from ..op import Op
from ..parts import Accuracy
from .exact import Exact
from .expectation import NEAR, Expectation
from .rounding import DOUBLE_ROUNDOFF, accumulator, growth, underflow

# A bound under this tells, even of a result that is zero.
_NEGLIGIBLE = 2.0**-20
# Every type holds the integers up to this, so an error in one is not put down to lost digits.
_SHORT = 2**8
# The roundings in an exponential, a logarithm, and the steps beside them.
_IN_EXP_AND_LOG = 32
# A product of factors of 1 and of 1 + this counts the latter.
_MARK = 2.0**-20


class ErrorLimit(NamedTuple):
    # The error before the result is rounded to a half type. Infinity leaves an element undecided.
    bound: Array
    # The size by which an error is small or gross.
    scale: Array


@dataclass(frozen=True)
class Accumulation:
    """One call on a stack of value sets, with the data and the right result in double precision."""

    op: Op
    call: Call
    x: Array
    others: Sequence[Array]
    result: Array
    dtype: str
    # The type of the partial results.
    working: str

    @cached_property
    def axes(self) -> tuple[int, ...]:
        """Those of the stack that are reduced or scanned. Segments lie along the first axis."""
        attrs = self.call.attrs
        named = attrs["axes"] if "axes" in attrs else (attrs.get("axis", 0),)
        return tuple(axis + 1 for axis in reduced_axes(named, self.x.ndim - 1))

    @property
    def terms(self) -> int:
        """The most that go into one result."""
        return math.prod(self.x.shape[axis] for axis in self.axes)

    @property
    def stored(self) -> float:
        """The roundoff of a half type that holds the result of each step, or zero."""
        if self.dtype not in dtypes.HALVES or not self.call.rounds_steps:
            return 0
        return float_format(self.dtype).roundoff

    @property
    def stored_levels(self) -> int:
        """A scan of stored steps is a tree, whose levels each round once going up and once down."""
        return 2 * self.terms.bit_length() if "axis" in self.call.attrs else 1

    @property
    def step_type(self) -> str:
        return self.dtype if self.stored else self.working

    @property
    def underflow(self) -> float:
        """What one step loses near zero. An input may be flushed before it is widened."""
        given = self.call.inputs[0].dtype
        flushed = underflow(accumulator(given)) if given in dtypes.INEXACT else 0
        return max(underflow(self.working), flushed)

    def growth(self, roundings: int) -> float:
        return growth(roundings, self.working) + (roundings + 1) * DOUBLE_ROUNDOFF

    def applied(self, x: Array) -> Array:
        """The op on other data."""
        return self.op.apply([x, *self.others], self.call.attrs, len(x))

    def magnitude(self) -> Array:
        """The op on the sizes of the finite terms. A NaN stays, since the op may skip it."""
        sizes = np.where(np.isnan(self.x), np.nan, np.where(np.isinf(self.x), 0, abs(self.x)))
        found = self.applied(sizes)
        return np.where(np.isnan(found), 0, found)


@dataclass(frozen=True)
class Accumulated(Accuracy):
    """The first input is the data, which an attribute `dtype` converts first. Integers wrap."""

    allowed: Callable[[Accumulation], ErrorLimit]

    def compute(
        self, op: Op, call: Call, stacks: Sequence[Array], count: int, dtype: str
    ) -> list[Array]:
        x = _converted(call, stacks[0])
        wide = dtypes.widen(x, x.dtype.name if x.dtype.kind == "c" else dtype)
        return op.apply_all([wide, *stacks[1:]], call.attrs, count)

    @np.errstate(all="ignore")
    def expect(
        self,
        op: Op,
        call: Call,
        stacks: Sequence[Array],
        count: int,
        types: Sequence[str],
        staged: bool = False,
    ) -> list[Expectation]:
        (dtype,) = types
        (wide,) = self.compute(op, call, stacks, count, dtype)
        if dtype not in dtypes.INEXACT:
            return [Expectation(dtype, dtypes.round_to(wide, dtype))]
        x, values = as_double(_converted(call, stacks[0])), as_double(wide)
        working = dtype if staged else accumulator(dtype)
        bound, scale = self.allowed(Accumulation(op, call, x, stacks[1:], values, dtype, working))
        return [_rounded_once(dtype, values, bound, scale)]


def _converted(call: Call, x: Array) -> Array:
    dtype = call.attrs.get("dtype")
    return x if dtype is None else dtypes.round_to(x, dtype)


def _rounded_once(dtype: str, values: Array, bound: Array, scale: Array) -> Expectation:
    form, is_finite = float_format(dtype), np.isfinite(values)
    size, scale = np.where(is_finite, abs(values), 0), np.where(np.isfinite(scale), scale, 0)
    is_open = np.isinf(bound) | (np.isnan(bound) & is_finite)
    if dtype in dtypes.COMPLEX:
        # Arithmetic on a complex infinity has no agreed answer.
        is_open |= ~is_finite
    if dtype in dtypes.HALVES:
        is_held = (bound == 0) & (as_double(dtypes.round_to(values, dtype)) == values)
        bound = bound + np.where(is_held, 0, form.roundoff * (size + bound) + underflow(dtype))
    bound = np.where(is_finite, bound, 0)
    bound = np.where(is_open | (size + bound > form.largest), np.inf, bound)
    near = np.where((bound == 0) & (scale <= _SHORT), 0, NEAR * scale + form.smallest_normal)
    return Expectation(dtype, values, bound, near, telling=bound <= scale / 2 + _NEGLIGIBLE)


def _unless_past(reach: Array, dtype: str, bound: Array) -> Array:
    """Whether a partial result of up to `reach` overflows depends on the order."""
    return np.where(reach <= float_format(dtype).largest / 2, bound, np.inf)


def of_sum(trial: Accumulation) -> ErrorLimit:
    magnitude = trial.magnitude()
    relative = trial.growth(max(trial.terms - 1, 0)) + trial.stored_levels * trial.stored
    bound = relative * magnitude + 2 * trial.terms * trial.underflow
    is_whole = (trial.x == np.rint(trial.x)) | np.isnan(trial.x)
    are_whole = is_whole.all(tuple(range(1, is_whole.ndim)))
    never_rounds = (magnitude < 2.0 ** float_format(trial.step_type).digits).T & are_whole
    bound = np.where(never_rounds.T | (magnitude == 0), 0, bound)
    return ErrorLimit(_unless_past(magnitude, trial.step_type, bound), magnitude)


def of_mean(trial: Accumulation) -> ErrorLimit:
    """A kernel may scale each term first, or keep a running mean, so even integers round."""
    magnitude = trial.magnitude()
    relative = trial.growth(trial.terms + 4) + 3 * trial.stored
    bound = relative * magnitude + 2 * (trial.terms + 1) * trial.underflow
    return ErrorLimit(_unless_past(magnitude * trial.terms, trial.step_type, bound), magnitude)


def of_product(trial: Accumulation) -> ErrorLimit:
    """Partial products may be stored in the element type. A power of two does not round them."""
    sizes, size = abs(trial.x), abs(trial.result)
    # The modulus of a finite complex factor may overflow, and then so may the product.
    sizes = np.where(np.isfinite(trial.x) & (sizes != 0), sizes, 1)
    highest, lowest = trial.applied(np.maximum(sizes, 1)), trial.applied(np.minimum(sizes, 1))
    if trial.dtype in dtypes.COMPLEX:
        relative: Array | float = trial.growth(trial.terms)
    else:
        marked = trial.applied(np.where(np.frexp(sizes)[0] == 0.5, 1, 1 + _MARK))
        roundings = np.rint(np.log(marked) / np.log1p(_MARK))
        relative = np.expm1(roundings * (float_format(trial.dtype).roundoff + DOUBLE_ROUNDOFF))
    loss = max(underflow(trial.dtype), trial.underflow)
    may_underflow = lowest < 2 * max(float_format(trial.dtype).smallest_normal, loss)
    bound = relative * size + np.where(may_underflow, 4 * trial.terms * loss * highest, 0)
    # An infinity times a product that has underflowed is NaN.
    is_open = (may_underflow & np.isinf(size)) | np.greater(relative, 0.5)
    bound = np.where(is_open, np.inf, np.where(np.isfinite(size), bound, 0))
    return ErrorLimit(_unless_past(highest, trial.dtype, bound), size)


def of_range(trial: Accumulation) -> ErrorLimit:
    size = np.where(np.isfinite(trial.result), abs(trial.result), 0)
    return ErrorLimit(trial.growth(1) * size + 3 * trial.underflow, size)


def of_variance(trial: Accumulation) -> ErrorLimit:
    """The bound of Chan, Golub and LeVeque, which two passes and Welford's updates both meet."""
    x, axes, terms = trial.x, trial.axes, trial.terms
    shape, freedom = trial.result.shape, terms - trial.call.attrs["correction"]
    if freedom <= 0 or terms == 0:
        # The Array API standard gives NaN, and NumPy an infinity.
        return ErrorLimit(np.full(shape, np.inf), np.zeros(shape))
    x = np.where(np.isfinite(x), x, 0)
    squares = abs(x - x.mean(axes, keepdims=True)) ** 2
    spread = squares.mean(axes).reshape(shape)
    size = np.sqrt((abs(x) ** 2).mean(axes)).reshape(shape)
    loss = max(trial.underflow, underflow(trial.step_type))
    drift = (trial.growth(terms + 4) + 2 * trial.stored) * size + 2 * loss
    bound = 2 * drift * np.sqrt(spread) + drift**2 + 4 * loss
    bound += (trial.growth(terms + 8) + 5 * trial.stored) * spread
    bound = _unless_past(terms * size**2, trial.working, bound)
    bound = _unless_past(squares.max(axes).reshape(shape), trial.step_type, bound)
    return ErrorLimit(bound * terms / freedom, spread * terms / freedom)


def of_deviation(trial: Accumulation) -> ErrorLimit:
    error, variance = of_variance(trial)
    root = np.sqrt(variance)
    moved = np.fmin(error / root, np.sqrt(error))
    return ErrorLimit(moved + (trial.growth(6) + trial.stored) * (root + moved), root)


def of_log_of_sum(trial: Accumulation) -> ErrorLimit:
    """A relative error of the sum is an absolute error of its logarithm."""
    size = np.where(np.isfinite(trial.result), abs(trial.result), 0) + 2
    share = trial.growth(trial.terms + _IN_EXP_AND_LOG)
    if "axis" in trial.call.attrs:
        # Each step of a scan rounds a logarithm, and not only the last.
        bound = (share + 2 * trial.stored_levels * trial.stored) * size
    else:
        # The largest term and the logarithm of the rest may cancel in the result.
        parts = size + 2 * math.log(max(trial.terms, 1))
        bound = share + (trial.growth(8) + 2 * trial.stored) * parts
    return ErrorLimit(bound, size)


class Chosen(Exact):
    """Each result is an element or a constant. Zeros of either sign tie, as subnormals may."""

    def expect(
        self,
        op: Op,
        call: Call,
        stacks: Sequence[Array],
        count: int,
        types: Sequence[str],
        staged: bool = False,
    ) -> list[Expectation]:
        return super().expect(op, call, stacks, count, types, staged=True)
