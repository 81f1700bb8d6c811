"""Reductions with a weight for each term: averages, sums of exponentials, and integrals."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..accuracy.tracked import KeepingNans
from ..attributes import Flag, Integer, OptionalIntegers, Real
from ..calls import Call, call
from ..derivatives.tracked import UnlessOverflowing
from ..dtypes import FLOATS, Array, as_array
from ..families.reductions import (
    OF_AXES,
    REDUCES_ENTRIES,
    Axes,
    draw_along_axis,
    draw_reduction,
    reduced_axes,
    reduced_dims,
)
from ..inputs.formula_values import FormulaValues
from ..inputs.roles import Data
from ..inputs.sampling import Draw, Random
from ..op import Op, op
from ..parts import Kind
from ..rules.constraints import AXIS_IN_RANGE, TAKES_TYPE, TYPES_MATCH, Constraint
from ..rules.shapes import Shape, merge_dims, resolve_axes, taken_dtype
from ..tracked.array import values_of
from ..tracked.reductions import shift

FITS_TERMS = Constraint(
    "second-input-fits",
    "the second input must have the first's sizes, or be a vector along its axis",
)
_SPECIALS = (0, math.nan), (0, -math.inf)
# The exponential of any more would overflow.
_LARGEST_EXPONENT = 700


class _LongFormulaValues(FormulaValues):
    wants_long_sums = True


def _with_zero_weights(rng: Random, call: Call, stacks: list[Array]) -> list[Array]:
    """In every third value set. The first weight of each sum stays, so that no sum is zero."""
    weights = stacks[1][1::3]
    is_zero = rng.random(weights.shape) < 0.4
    rank, own = call.inputs[0].rank, call.inputs[1].rank
    reduced = reduced_axes(call.attrs["axes"], rank) if own == rank else (0,)
    first = [slice(1) if axis in reduced else slice(None) for axis in range(own)]
    is_zero[(slice(None), *first)] = False
    weights[is_zero] = 0
    return stacks


class _WeightValues(_LongFormulaValues):
    def varied(self, rng: Random, op: Op, call: Call, *rest: Any, **options: Any) -> list[Array]:
        stacks = super().varied(rng, op, call, *rest, **options)
        # A special value with no weight may count or not, so those last sets are left alone.
        _with_zero_weights(rng, call, [x[: -len(self.specials)] for x in stacks])
        return stacks


@dataclass(frozen=True)
class _AtZeroWeights(UnlessOverflowing):
    def values(self, rng: Random, op: Op, call: Call, directions: Sequence[Shape]) -> list[Array]:
        return _with_zero_weights(rng, call, super().values(rng, op, call, directions) or [])


_WEIGHTED = Kind(_WeightValues(_SPECIALS), KeepingNans(), _AtZeroWeights(), FLOATS)
# Kernels regroup the terms of an integral, which decides what a NaN or an infinity leads to.
_INTEGRAL = Kind(_LongFormulaValues(()), KeepingNans(), UnlessOverflowing(), FLOATS)
_WEIGHTS = {"weights": Data(FLOATS, is_positive=True)}
_OF_TWO = (TAKES_TYPE, TYPES_MATCH, FITS_TERMS)


def _beside(x: Shape, other: Shape, axes: Axes, may_be_vector: bool = True) -> Shape:
    """What both inputs tell of the first."""
    dtype = taken_dtype(FLOATS, x, other)
    dims = other.dims
    if may_be_vector and other.rank == 1 != x.rank and axes is not None and len(axes) == 1:
        (axis,) = resolve_axes(axes, x.rank)
        dims = tuple(other.dims[0] if each == axis else None for each in range(x.rank))
    return Shape(dtype, merge_dims(FITS_TERMS, x.dims, dims))


def _draw_beside(draw: Draw, sizes: tuple[int, ...], axes: Axes) -> tuple[int, ...]:
    if axes is not None and len(axes) == 1 and draw.flag("vector"):
        return (sizes[axes[0]],)
    return sizes


def _average_shape(x: Shape, weights: Shape, *, axes: Axes, keepdims: bool) -> Shape:
    return x.with_dims(*reduced_dims(_beside(x, weights, axes), axes, keepdims, needs_entries=True))


def _average_sample(draw: Draw, dtype: str) -> Call:
    sizes, attrs = draw_reduction(draw, needs_entries=True)
    return call(dtype, sizes, _draw_beside(draw, sizes, attrs["axes"]), **attrs)


@op(
    _WEIGHTED,
    shape=_average_shape,
    constraints=(*_OF_TWO, *OF_AXES, REDUCES_ENTRIES),
    sample=_average_sample,
    inputs=_WEIGHTS,
)
def average(
    x: Array, weights: Array, *, axes: OptionalIntegers = None, keepdims: Flag = False
) -> Array:
    """The sum of x times the weights, over the sum of the weights.

    >>> evaluate("average", [1.0, 5], [3.0, 1]).item()
    2.0
    """
    if weights.ndim != x.ndim:
        reduced = reduced_axes(axes, x.ndim)
        weights = np.expand_dims(weights, [axis for axis in range(x.ndim) if axis not in reduced])
    total = (x * weights).sum(axes, keepdims=keepdims)
    return as_array(total / weights.sum(axes, keepdims=keepdims))


def _logsumexp_shape(x: Shape, weights: Shape, *, axes: Axes, keepdims: bool) -> Shape:
    return x.with_dims(
        *reduced_dims(_beside(x, weights, axes, may_be_vector=False), axes, keepdims)
    )


def _logsumexp_sample(draw: Draw, dtype: str) -> Call:
    sizes, attrs = draw_reduction(draw)
    return call(dtype, sizes, sizes, **attrs)


@op(
    _WEIGHTED,
    shape=_logsumexp_shape,
    constraints=(*_OF_TWO, *OF_AXES),
    sample=_logsumexp_sample,
    inputs=_WEIGHTS,
)
def weighted_logsumexp(
    x: Array, weights: Array, *, axes: OptionalIntegers = None, keepdims: Flag = False
) -> Array:
    """The logarithm of the sum of exp(x) times the weights.

    >>> evaluate("weighted_logsumexp", [0.0, 0, 5000], [0.5, 0.5, 0]).item()
    0.0
    """
    peak = shift(np.where(values_of(weights) == 0, -math.inf, x), axes) if x.size else 0
    exponents = x - peak
    is_idle = (values_of(weights) == 0) & (values_of(exponents) > _LARGEST_EXPONENT)
    terms = weights * np.exp(np.where(is_idle, _LARGEST_EXPONENT, exponents))
    result = np.log(terms.sum(axes, keepdims=True)) + peak
    return as_array(result if keepdims else result.squeeze(reduced_axes(axes, x.ndim)))


def _trapezoid_shape(y: Shape, *, dx: float, axis: int) -> Shape:
    return Shape(taken_dtype(FLOATS, y), reduced_dims(y, (axis,), keepdims=False))


def _trapezoid_sample(draw: Draw, dtype: str) -> Call:
    sizes, axis = draw_along_axis(draw)
    return call(dtype, sizes, dx=draw.choice("dx", (1.0, 0.25, -3.0, 0.1)), axis=axis)


@op(
    _INTEGRAL,
    shape=_trapezoid_shape,
    constraints=(TAKES_TYPE, AXIS_IN_RANGE),
    sample=_trapezoid_sample,
)
def trapezoid(y: Array, *, dx: Real = 1.0, axis: Integer = -1) -> Array:
    """The area under straight lines through points that lie `dx` apart.

    >>> evaluate("trapezoid", [1.0, 2, 5], dx=2).item()
    10.0
    """
    y = np.moveaxis(y, axis, -1)
    return as_array((y[..., 1:] + y[..., :-1]).sum(-1) * (dx / 2))


def _uneven_shape(y: Shape, x: Shape, *, axis: int) -> Shape:
    return y.with_dims(*reduced_dims(_beside(y, x, (axis,)), (axis,), keepdims=False))


def _uneven_sample(draw: Draw, dtype: str) -> Call:
    sizes, axis = draw_along_axis(draw)
    return call(dtype, sizes, _draw_beside(draw, sizes, (axis,)), axis=axis)


@op(_INTEGRAL, shape=_uneven_shape, constraints=(*_OF_TWO, AXIS_IN_RANGE), sample=_uneven_sample)
def uneven_trapezoid(y: Array, x: Array, *, axis: Integer = -1) -> Array:
    """The area under straight lines through the points (x, y).

    >>> evaluate("uneven_trapezoid", [1.0, 3, 3], [0.0, 1, 3]).item()
    8.0
    """
    y, x = np.moveaxis(y, axis, -1), x if x.ndim == 1 else np.moveaxis(x, axis, -1)
    return as_array(((y[..., 1:] + y[..., :-1]) * (x[..., 1:] - x[..., :-1])).sum(-1) / 2)
