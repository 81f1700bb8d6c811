"""Derivatives of an op, taken from differences of its reference and never written by hand.

Every op is holomorphic in each input, so a real step gives the whole complex derivative.
"""

from collections.abc import Sequence

import numpy as np

from . import dtypes
from .bounds import (
    NEAR,
    SOLVER_RESIDUAL,
    Expectation,
    as_double,
    growth,
    never_rounds,
    reference_error,
    underflow,
)
from .dtypes import Array, float_format
from .op import Call, Moves, Op, Solves


def expect_gradient(
    op: Op, call: Call, point: Sequence[Array], cotangents: Array, index: int
) -> Expectation:
    """J^H times each of a stack of cotangents, for the Jacobian J in one input at `point`.

    Unless the op is a solve, `point` must hold small integers, which make the differences exact.
    """
    dtype, shape = point[index].dtype.name, (len(cotangents), *point[index].shape)
    weights = dtypes.widen(cotangents, cotangents.dtype.name).reshape(len(cotangents), -1)
    with np.errstate(all="ignore"):
        if isinstance(op.kind, Solves):
            values, bound, magnitude = _solve_gradient(op, op.kind, call, point, weights, index)
        else:
            values, bound, magnitude = _affine_gradient(op, call, point, weights, index)
        bound = np.where(magnitude + bound <= float_format(dtype).largest, bound, np.inf)
    bound, near = (
        np.broadcast_to(x, values.shape).reshape(shape) for x in (bound, NEAR * magnitude)
    )
    return Expectation(dtype, values.reshape(shape), bound, near)


def _at(op: Op, call: Call, point: Sequence[Array], index: int, rows: Array) -> Array:
    """The flat results when one input takes, in turn, each of the flat `rows`."""
    stacks = [np.broadcast_to(x, (len(rows), *x.shape)) for x in point]
    stacks[index] = rows.reshape(stacks[index].shape)
    return op.apply(stacks, call.attrs, len(rows)).reshape(len(rows), -1)


def _affine_jacobian(op: Op, call: Call, point: Sequence[Array], index: int) -> Array:
    """J transposed: the result at each unit vector, less the result at zero."""
    size = point[index].size
    results = _at(op, call, point, index, np.eye(size + 1, size, dtype=point[index].dtype))
    # A padding value that is not finite is still a constant.
    return np.where(np.isfinite(results[-1]), results[:-1] - results[-1], 0)


def _affine_gradient(
    op: Op, call: Call, point: Sequence[Array], weights: Array, index: int
) -> tuple[Array, Array, Array]:
    dtype = point[index].dtype.name
    point = [as_double(x) for x in point]
    jacobian = _affine_jacobian(op, call, point, index)
    sizes = counts = abs(jacobian)
    if len(point) > 1 and not isinstance(op.kind, Moves):
        sizes = _affine_jacobian(op, call, [abs(x) for x in point], index)
        counts = _affine_jacobian(op, call, [np.ones(x.shape) for x in point], index)
    values = as_double(weights @ jacobian.conj().T)
    magnitude = as_double(abs(weights) @ sizes.T)
    # A framework adds up the paths of a gradient in its own type, so each step may round.
    roundings = counts.sum(1).max(initial=0) + len(point) - 1
    if isinstance(op.kind, Moves):
        roundings = 0
    bound = growth(roundings, dtype) * magnitude + 4 * (roundings + 1) * underflow(dtype)
    bound = np.nan_to_num(bound, nan=0, posinf=np.inf)
    bound += reference_error(roundings, values, magnitude, dtype)
    whole = (weights == np.rint(weights)).all(1, keepdims=True)
    return values, np.where(whole & never_rounds(magnitude, dtype), 0, bound), magnitude


def _extrapolated_jacobian(
    op: Op, call: Call, point: Sequence[Array], index: int
) -> tuple[Array, Array]:
    """J transposed, by Richardson's extrapolation of central differences, and its error."""
    flat = point[index].reshape(-1)
    precision = float(np.finfo(flat.dtype).eps)
    first_step = 2.0 ** round(np.log2(precision) / 5)
    slopes, noise = [], np.zeros(())
    for step in first_step, first_step / 2, first_step / 4:
        shift = step * np.eye(flat.size)
        results = _at(op, call, point, index, np.concatenate([flat + shift, flat - shift]))
        slopes.append((results[: flat.size] - results[flat.size :]) / (2 * step))
        noise = SOLVER_RESIDUAL * precision * abs(results).max() / step
    coarse, fine = (4 * slopes[1] - slopes[0]) / 3, (4 * slopes[2] - slopes[1]) / 3
    return fine, abs(fine - coarse) + noise


def _solve_gradient(
    op: Op, kind: Solves, call: Call, point: Sequence[Array], weights: Array, index: int
) -> tuple[Array, Array, Array]:
    dtype = point[index].dtype.name
    if point[-1].size == 0:
        zeros = np.zeros((len(weights), point[index].size))
        return zeros, zeros, zeros
    wide = [dtypes.widen(x, "complex128" if dtype in dtypes.COMPLEX else "float64") for x in point]
    jacobian, error = _extrapolated_jacobian(op, call, wide, index)
    # The gradient is a product of two solves. Each errs, in norm, by its residual times the
    # condition number, and that error may land on any element.
    condition = np.linalg.cond(kind.matrix(*map(as_double, point)), np.inf).real.max()
    magnitude = as_double(abs(weights).max(1, keepdims=True) * abs(jacobian).sum(1).max())
    relative = 2 * SOLVER_RESIDUAL * condition * float_format(dtype).roundoff
    bound = relative * magnitude + as_double(abs(weights) @ error.T) + underflow(dtype)
    values = as_double(weights @ jacobian.conj().T)
    return values, bound if relative < 0.5 else bound + np.inf, magnitude
