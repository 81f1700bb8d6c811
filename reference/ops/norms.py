"""Norms of vectors and of matrices."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from .. import dtypes
from ..accuracy.dense import Allowed, Trial, singular_values
from ..accuracy.rounding import DOUBLE_ROUNDOFF, accumulator, growth, underflow
from ..attributes import Flag, MatrixOrder, OptionalIntegers, VectorOrder
from ..calls import Call, call
from ..dtypes import Array, as_double, float_format
from ..families.dense import (
    OF_MATRIX,
    dense_op,
    finite,
    inexact,
    matrix_dims,
    real_shape,
    sample_matrix,
)
from ..inputs import matrices as m
from ..inputs.recipes import ANY_MATRIX, DISTINCT_POINTS, ORDINARY
from ..inputs.sampling import Draw, Random
from ..kinds import Conditioned
from ..parts import Maker, Menu
from ..rules.constraints import AXES_DISTINCT, AXIS_IN_RANGE, IS_INEXACT, Constraint
from ..rules.shapes import Shape, resolve_axes

NAMES_AN_AXIS = Constraint("names-an-axis", "a list of axes must not be empty")
HAS_ENTRIES = Constraint("norm-has-entries", "a negative order needs an entry")

# Roundings in an absolute value, a power and a root: two units in the last place for each.
_ELEMENTWISE = 12
_REAL = {"result": "real(result)"}


def _vector_shape(x: Shape, *, ord: float, axes: tuple[int, ...] | None, keepdims: bool) -> Shape:
    IS_INEXACT.require(x.dtype in dtypes.INEXACT, type=x.dtype)
    NAMES_AN_AXIS.require(axes != (), axes=axes)
    reduced = range(x.rank) if axes is None else resolve_axes(axes, x.rank)
    if ord < 0:
        HAS_ENTRIES.require(all(x.dims[axis] != 0 for axis in reduced), input=x, ord=ord)
    kept = [1 if i in reduced else n for i, n in enumerate(x.dims) if keepdims or i not in reduced]
    return real_shape(x, *kept)


def _powers_error(
    sizes: Array, norm: Array, order: float, axes: tuple[int, ...], dtype: str
) -> Array:
    """The bound for the plain formula, whose powers may underflow, or overflow and be undecided."""
    form, terms = float_format(dtype), math.prod(sizes.shape[axis] for axis in axes)
    if order == 0 or math.isinf(order):
        exact = (order == 0 and terms < 2**form.digits) or (dtype in dtypes.FLOATS and order != 0)
        return np.asarray(norm * (0 if exact else _ELEMENTWISE * form.roundoff))
    total = (sizes**order).sum(axes).reshape(norm.shape)
    # The rounding of 1 / order is an error in an exponent, which the logarithm scales.
    logarithm = 0 if order in (1, 2) else np.nan_to_num(abs(np.log(total)), posinf=0)
    summed_in = accumulator(dtypes.real_type(dtype))
    share = growth(terms, summed_in) + terms * DOUBLE_ROUNDOFF
    share += (_ELEMENTWISE * max(abs(order), 1) + logarithm) * (form.roundoff + DOUBLE_ROUNDOFF)
    lost = 2 * terms * underflow(dtype)
    relative = np.expm1(-np.log1p(-(share + lost / total)) / abs(order))
    bound = norm * (relative + 2 * form.roundoff)
    if order > 0:
        bound = np.fmin(bound, 2 * (norm + (4 * lost) ** (1 / order)))
    bound = np.where(total * 2 < float_format(summed_in).largest, bound, np.inf)
    return np.where(np.isfinite(norm) & (sizes != 0).any(axes).reshape(norm.shape), bound, 0)


def _stacked_axes(axes: tuple[int, ...] | None, rank: int) -> tuple[int, ...]:
    return tuple(range(1, rank)) if axes is None else tuple(a + (a >= 0) for a in axes)


def _judge_vector(trial: Trial) -> Iterator[Allowed]:
    (x,), (norm,) = trial.inputs, trial.results
    axes = _stacked_axes(trial.attrs["axes"], x.ndim)
    bound = _powers_error(abs(x), norm, trial.attrs["ord"], axes, trial.dtype)
    yield Allowed(
        "result", norm, np.where(np.isfinite(norm), bound, 0), np.nan_to_num(norm, posinf=0)
    )


def _on_stacks(
    function: Callable[..., Array], stacks: Sequence[Array], attrs: Mapping[str, Any]
) -> Array:
    return function(*stacks, **{**attrs, "axes": _stacked_axes(attrs["axes"], stacks[0].ndim)})


def _vector_sample(draw: Draw, dtype: str) -> Call:
    sizes = draw.sizes("length", draw.choice("rank", (1, 2, 2, 1, 3, 4, 0)))
    if len(sizes) > 1:
        sizes = (*sizes[:-1], draw.size("last"))
    order = draw.choice("ord", (2, 2, 1, math.inf, 3, 0, -math.inf, 1.5, 0.5, -1, -2, 4))
    axes = None
    if sizes and not draw.flag("all-axes", 3):
        count = draw.choice("axis-count", (1, 1, 1, min(2, len(sizes)), len(sizes)))
        axes = draw.spelled(draw.shuffled("axes", range(len(sizes))[::-1])[:count], len(sizes))
    reduced = sizes if axes is None else [sizes[axis] for axis in axes]
    order = order if 0 not in reduced or order >= 0 else 2
    return call(inexact(dtype), sizes, ord=order, axes=axes, keepdims=draw.flag("keepdims", 3))


def _many_scales(rng: Random, shape: m.Sizes, dtype: str) -> Array:
    reach = 2 if dtype == "float16" else 12
    return np.asarray(m.gaussian(rng, shape, dtype) * 2.0 ** rng.integers(-reach, reach, shape))


def _one_entry(value: float) -> Maker:
    def make(rng: Random, shape: m.Sizes, dtype: str) -> Array:
        x = m.nonzero_integers(rng, shape, dtype)
        if x.size:
            x.flat[rng.integers(x.size)] = value
        return x

    return make


def _apart(rng: Random, shape: m.Sizes, dtype: str) -> Array:
    """Entries of distinct sizes, none near zero, where every norm is smooth."""
    count = math.prod(shape)
    sizes = rng.permutation(np.linspace(1, 3, count)).reshape(shape)
    phases = np.exp(1j * rng.uniform(0, 7, shape)) if dtype in dtypes.COMPLEX else 1
    return np.asarray(sizes * phases * m.signs(rng, shape))


_VECTORS: Menu = {
    ORDINARY: (m.nonzero_integers, m.gaussian, m.gaussian, _many_scales),
    "zeros": (m.integers, _one_entry(0), m.zero),
    "tiny": (
        m.scaled(_apart, lambda rng, dtype: m.squares_underflow(rng, dtype) / 2),
        m.scaled(_apart, m.squares_underflow),
    ),
    "huge": (
        m.scaled(_apart, lambda rng, dtype: m.squares_overflow(rng, dtype) / 2),
        m.scaled(_apart, m.squares_overflow),
    ),
}


def _vectors(call: Call) -> Menu:
    """Arithmetic on a complex infinity has no agreed answer."""
    special = (math.nan,) if call.inputs[0].dtype in dtypes.COMPLEX else (math.nan, -math.inf)
    return {**_VECTORS, "not-finite": list(map(_one_entry, special))}


@dense_op(
    Conditioned(
        _judge_vector,
        _vectors,
        lambda call: {
            ORDINARY: (_apart, m.nonzero_integers),
            "zeros": (_one_entry(0),),
            "tiny": (m.scaled(_apart, m.a_few_digits_down),),
        },
        invariants=lambda call: _REAL,
    ),
    (IS_INEXACT, NAMES_AN_AXIS, AXIS_IN_RANGE, AXES_DISTINCT, HAS_ENTRIES),
    shape=_vector_shape,
    sample=_vector_sample,
    on_stacks=_on_stacks,
)
def vector_norm(
    x: Array, *, ord: VectorOrder = 2, axes: OptionalIntegers = None, keepdims: Flag = False
) -> Array:
    """The root of the sum of |x|^ord over the axes, or over all. Order 0 counts what is not zero.

    >>> evaluate("vector_norm", [[3.0, -4], [0, 1]], axes=[1]).tolist()
    [5.0, 1.0]
    """
    sizes = abs(as_double(x))
    if ord == 0:
        return np.asarray((1.0 * (sizes != 0)).sum(axes, keepdims=keepdims))
    if ord > 0:
        extreme = sizes.max(axes, keepdims=True, initial=0)
    else:
        extreme = sizes.min(axes, keepdims=True)
    if not math.isinf(ord):
        # Scaled, so that no power leaves the range.
        scale = np.where((extreme > 0) & (extreme < np.inf), extreme, 1)
        extreme = scale * ((sizes / scale) ** ord).sum(axes, keepdims=True) ** (1 / ord)
    return np.asarray(extreme if keepdims else np.squeeze(extreme, axes))


def _is_negative(order: object) -> bool:
    return isinstance(order, int | float) and order < 0


def _matrix_shape(a: Shape, *, ord: float | str, keepdims: bool) -> Shape:
    batch, rows, cols = matrix_dims(a)
    if _is_negative(ord):
        HAS_ENTRIES.require(0 not in (rows, cols), input=a, ord=ord)
    return real_shape(a, *batch, 1, 1) if keepdims else real_shape(a, *batch)


def _judge_matrix(trial: Trial) -> Iterator[Allowed]:
    (a,), (norm,), order = trial.inputs, trial.results, trial.attrs["ord"]
    if order == "fro":
        bound = _powers_error(abs(a), norm, 2, (-2, -1), trial.dtype)
    elif order in ("nuc", 2, -2):
        largest = singular_values(a).max(-1, initial=0).reshape(norm.shape)
        bound = trial.slack * largest * (min(a.shape[-2:]) if order == "nuc" else 1)
    else:
        terms = max(a.shape[-2:])
        rounding = growth(terms, accumulator(dtypes.real_type(trial.dtype)))
        bound = norm * (rounding + _ELEMENTWISE * float_format(trial.dtype).roundoff)
        bound += terms * (DOUBLE_ROUNDOFF * norm + underflow(trial.dtype))
    yield Allowed("result", norm, bound, norm)


def _matrix_sample(draw: Draw, dtype: str) -> Call:
    matrix = sample_matrix(draw, dtype)
    order = draw.choice("ord", ("fro", 1, math.inf, 2, "nuc", -1, -math.inf, -2))
    if 0 in matrix.inputs[0].sizes[-2:] and _is_negative(order):
        order = "fro"
    return matrix.with_attrs(ord=order, keepdims=draw.flag("keepdims", 3))


def _matrix_points(call: Call) -> Menu:
    # The nuclear norm is smooth at any matrix of full rank, and Frobenius's at any but zero.
    smooth = {"repeated": (m.orthogonal, m.identity)} if call.attrs["ord"] in ("nuc", "fro") else {}
    return {**DISTINCT_POINTS, **smooth}


@dense_op(
    Conditioned(
        _judge_matrix, lambda call: ANY_MATRIX, _matrix_points, invariants=lambda call: _REAL
    ),
    (*OF_MATRIX, HAS_ENTRIES),
    shape=_matrix_shape,
    sample=_matrix_sample,
)
def matrix_norm(a: Array, *, ord: MatrixOrder = "fro", keepdims: Flag = False) -> Array:
    """A norm of the last two axes. A negative order takes the least, and a positive the most.

    Order 1 sums down columns, "inf" along rows, 2 takes singular values, and "nuc" sums those.
    As in NumPy, a positive order of an empty matrix is 0.

    >>> evaluate("matrix_norm", [[1.0, -2], [3, 4]], ord=1).item()
    6.0
    """
    if ord == "fro":
        return vector_norm(a, axes=(-2, -1), keepdims=keepdims)
    if ord in ("nuc", 2, -2):
        parts = singular_values(finite(a))
    else:
        parts = abs(as_double(a)).sum(-2 if ord in (1, -1) else -1)
    if ord == "nuc":
        norm = parts.sum(-1)
    else:
        norm = parts.min(-1) if _is_negative(ord) else parts.max(-1, initial=0)
    return np.asarray(norm)[..., np.newaxis, np.newaxis] if keepdims else np.asarray(norm)
