"""What a correct dense kernel may return. docs/linear-algebra.md states each bound."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from .. import dtypes
from ..calls import Call
from ..dtypes import Array, as_double, float_format
from ..expressions import value_of
from ..op import Op
from ..parts import Accuracy
from .expectation import NEAR, Expectation
from .rounding import DOUBLE_ROUNDOFF, SOLVER_RESIDUAL, roundoff, underflow


class Trial(NamedTuple):
    """A call, in double precision, with the value sets along the first axis of each array."""

    inputs: Sequence[Array]
    results: Sequence[Array]
    attrs: Mapping[str, Any]
    dtype: str
    # The backward error that a correct kernel may have, as a share of the matrix's norm.
    slack: float


class Allowed(NamedTuple):
    """What a result, or a NumPy expression in the results' names, must be."""

    expression: str
    values: Array | float
    bound: Array | float = 0
    # The size that an error is set against, to tell `imprecise` from wrong.
    scale: Array | float = 0
    # For a solve, the error is multiplied by this matrix, which makes it a residual.
    matrix: Array | None = None
    # An array that the expression may use besides the results, under the name `given`.
    given: Array | None = None


@dataclass(frozen=True)
class BackwardStable(Accuracy):
    """For dense linear algebra, whose errors grow with the conditioning of its first input."""

    # A result that this leaves out is free, apart from its shape and type.
    judge: Callable[[Trial], Iterable[Allowed]]
    # The entries of the first input's last two axes that are not read, if any.
    unread: Callable[[Call], Array | None]

    def expect(
        self,
        op: Op,
        call: Call,
        stacks: Sequence[Array],
        count: int,
        types: Sequence[str],
        staged: bool = False,
    ) -> list[Expectation]:
        return _expect(op, self, call, stacks, types)

    def cost(self, op: Op, call: Call) -> float:
        return 15 + call.elements / 30


def slack(call: Call) -> float:
    """The backward error of the kernel, and that of the reference, which works in doubles."""
    first = call.inputs[0]
    size = max(*first.sizes[-2:], 1, 1)
    share = SOLVER_RESIDUAL * size * (roundoff(call, first.dtype) + DOUBLE_ROUNDOFF)
    return share if share < 0.5 else np.inf


@np.errstate(all="ignore")
def _expect(
    op: Op, rule: BackwardStable, call: Call, stacks: Sequence[Array], result_dtypes: Sequence[str]
) -> list[Expectation]:
    dtype, names = call.inputs[0].dtype, op.result_names
    results = op.apply_all(stacks, call.attrs, len(stacks[0]))
    inputs = [as_double(x) if x.dtype.name in dtypes.INEXACT else x for x in stacks]
    named, unread = dict(zip(names, results, strict=True)), rule.unread(call)
    if unread is not None:
        inputs[0] = np.where(unread, 0, inputs[0])
    demands = {name: Allowed(name, x, np.inf) for name, x in named.items()}
    for demand in rule.judge(Trial(inputs, results, call.attrs, dtype, slack(call))):
        demands[demand.expression] = demand
    types = dict(zip(names, result_dtypes, strict=True))
    floor = 4 * max(*call.inputs[0].sizes[-2:], 1, 1) * underflow(dtype)

    def expectation(demand: Allowed) -> Expectation:
        like = value_of(demand.expression, {**named, "given": demand.given})
        values, bound, scale = (
            np.broadcast_to(x, like.shape) for x in (demand.values, demand.bound, demand.scale)
        )
        too_large = np.isfinite(values) & ~(abs(values) + bound <= float_format(dtype).largest)
        # The bound of a value that is nearly too small for a double may have underflowed to zero.
        is_rounded = (bound > 0) | ((values != 0) & (abs(values) < floor))
        bound = np.where(too_large | np.isnan(bound), np.inf, bound + floor * is_rounded)
        text = demand.expression if len(names) > 1 or demand.expression not in names else None
        own = types.get(demand.expression, "complex128" if like.dtype.kind == "c" else "float64")
        if like.dtype.kind != "i" or (values == np.rint(values)).all():
            values = values.astype(like.dtype)
        # All zeros are triangular and in order, and lie within a bound as large as the result.
        is_structural = demand.expression not in names and np.array_equal(demand.bound, 0)
        telling = np.isfinite(bound) & ((2 * bound <= scale) | (slack(call) < NEAR))
        telling &= not is_structural
        near, matrix = NEAR * scale, demand.matrix
        return Expectation(own, values, bound, near, matrix, text, names, telling, demand.given)

    return list(map(expectation, demands.values()))


def singular_values(a: Array) -> Array:
    return np.linalg.svd(a, compute_uv=False)


def extremes(a: Array) -> tuple[Array, Array]:
    """The largest and the smallest singular value, shaped like a batch of 1 x 1 matrices."""
    values = singular_values(a)[..., np.newaxis, :]
    return values.max(-1, keepdims=True, initial=0), values.min(-1, keepdims=True, initial=np.inf)


def lengths(x: Array, axis: int) -> Array:
    """Euclidean norms that neither overflow nor underflow."""
    return np.asarray(np.hypot.reduce(abs(x), axis, keepdims=True, initial=0))


def amplified(trial: Trial, largest: Array, smallest: Array) -> Array:
    """The relative error that the conditioning makes of the slack, or infinity past a half."""
    share = trial.slack * largest / smallest
    return np.where(share < 0.5, share / (1 - share), np.inf)


def reconstructs(expression: str, matrix: Array, trial: Trial) -> Allowed:
    size = extremes(matrix)[0]
    return Allowed(expression, matrix, trial.slack * size, size)


def is_identity(expression: str, size: int, trial: Trial) -> Allowed:
    return Allowed(expression, np.eye(size), trial.slack, 1)


def beside(matrix: Array, columns: Array) -> Array:
    """The matrix that goes with each batch entry of a solution."""
    matrix = matrix.reshape(len(matrix), *[1] * (columns.ndim - matrix.ndim), *matrix.shape[1:])
    return np.broadcast_to(matrix, (*columns.shape[:-2], *matrix.shape[-2:]))


def solves(matrix: Array, trial: Trial, growth: Array | None = None) -> Allowed:
    """The residual of a solve. With `growth`, its rounding errors scale with that matrix."""
    (x,), vector = trial.results, trial.inputs[-1].ndim == 2
    columns = x[..., np.newaxis] if vector else x
    matrix = beside(matrix, columns)
    largest, smallest = extremes(matrix)
    if growth is not None:
        largest = extremes(beside(growth, columns))[0]
    scale = largest * lengths(columns, -2)
    bound = trial.slack * scale + largest * underflow(trial.dtype)
    bound = np.where(np.isinf(amplified(trial, largest, smallest)), np.inf, bound)
    if vector:
        bound, scale = bound[..., 0], scale[..., 0]
    return Allowed("result", x, bound, scale, matrix)
