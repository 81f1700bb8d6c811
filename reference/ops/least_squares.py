"""Ops that decide a rank: a singular value counts when it is above a cutoff.

The cutoff is the larger of `atol` and `rtol` times the largest singular value. With neither, it is
max(M, N) epsilons of that value.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from ..accuracy.dense import Allowed, Trial, beside, lengths, singular_values
from ..attributes import Flag, Tolerance
from ..calls import Call
from ..dtypes import Array, as_double, float_format
from ..expressions import adjoint
from ..families.dense import (
    OF_MATRIX,
    OF_RHS,
    OF_SQUARE,
    dense_op,
    finite,
    hermitian_projection,
    make_hermitian,
    matrix_dims,
    on_systems,
    sample_maybe_hermitian,
    sample_system,
    solution_shape,
)
from ..inputs import matrices as m
from ..inputs.recipes import (
    ANY_MATRIX,
    BIG_POINT,
    NOT_A_NUMBER,
    ORDINARY,
    REGULAR_POINTS,
    SMALL_POINT,
)
from ..inputs.sampling import Draw, Random
from ..kinds import Conditioned
from ..parts import Menu
from ..rules.shapes import Shape

# The frameworks' default cutoffs lie between one epsilon and this many times max(M, N).
_LARGEST_DEFAULT = 10
_TOLERANCES = (None, 2.0**-10, 0.125)


def _cutoff(values: Array, default: float, rtol: float | None, atol: float | None) -> Array:
    if rtol is None:
        rtol = 0 if atol else default
    return np.asarray(np.maximum(atol or 0, rtol * values[..., :1]))


def _counts(a: Array, values: Array, rtol: float | None, atol: float | None) -> Array:
    dtype = a.dtype.name
    default = 2 * float_format(dtype).roundoff * max(a.shape[-2:])
    return np.asarray(values > _cutoff(values, default, rtol, atol))


def _is_diagonal(a: Array) -> Array:
    return np.asarray((np.where(m.eye(a.shape), 0, a) == 0).all((-2, -1), keepdims=True))


def _standing(trial: Trial, margin: float = 1) -> tuple[Array, Array, Array]:
    """The singular values, those that surely count, and those that surely do not."""
    a, given = trial.inputs[0], (trial.attrs["rtol"], trial.attrs.get("atol"))
    values, epsilon = singular_values(a), 2 * float_format(trial.dtype).roundoff
    shift = trial.slack * values[..., :1]
    high = _cutoff(values, _LARGEST_DEFAULT * max(a.shape[-2:]) * epsilon, *given)
    low = _cutoff(values, epsilon, *given)
    # Any algorithm finds the zeros of a diagonal matrix exactly.
    exact_zero = _is_diagonal(a)[..., 0] & (values == 0)
    dropped = exact_zero | ((values + shift) * margin < low * (1 - trial.slack))
    return values, values - shift > margin * high * (1 + trial.slack), dropped


def _judge_rank(trial: Trial) -> Iterator[Allowed]:
    _, kept, dropped = _standing(trial)
    least, most = kept.sum(-1), (~dropped).sum(-1)
    yield Allowed("result", (least + most) / 2, (most - least) / 2)


def _inverse_error(trial: Trial, margin: float = 1) -> tuple[Array, Array]:
    """The bound for a pseudoinverse, and its norm, each shaped like a batch of 1 x 1 matrices."""
    values, kept, dropped = (x[..., np.newaxis, :] for x in _standing(trial, margin))
    least = values.min(-1, keepdims=True, initial=np.inf, where=kept)
    next_one = values.max(-1, keepdims=True, initial=0, where=dropped)
    share = 3 * trial.slack * values.max(-1, keepdims=True, initial=0) / (least - next_one)
    decided = (kept | dropped).all(-1, keepdims=True) & (share < 0.5)
    if margin > 1:
        # Other ways to decide a rank cut off other parts, unless those are zero or diagonal.
        negligible = next_one <= trial.slack * values.max(-1, keepdims=True, initial=0)
        decided &= negligible | _is_diagonal(trial.inputs[0])
    return np.where(decided, share / least, np.inf), 1 / least


def _judge_pinv(trial: Trial) -> Iterator[Allowed]:
    yield Allowed("result", trial.results[0], *_inverse_error(trial))


def _judge_lstsq(trial: Trial) -> Iterator[Allowed]:
    (a, b), (x,) = trial.inputs, trial.results
    vector = b.ndim == 2
    rhs, columns = (b[..., np.newaxis], x[..., np.newaxis]) if vector else (b, x)
    size = beside(lengths(rhs, -2), columns)
    # A pivoted QR estimates each singular value to within about this factor.
    margin = 1 + min(a.shape[-2:])
    bound, scale = (beside(part, columns) * size for part in _inverse_error(trial, margin))
    yield Allowed("result", x, *((bound[..., 0], scale[..., 0]) if vector else (bound, scale)))


def _truncating(call: Call) -> Menu:
    """A cutoff that was asked for also gets singular values on both sides of it."""
    if call.attrs["rtol"] is None and call.attrs.get("atol") is None:
        return ANY_MATRIX
    straddling = m.with_spectrum(lambda count, u: np.geomspace(1, 2.0**-14, count))
    sweep = [m.scaled(straddling, lambda rng, dtype: rng.uniform(-8, 8))] * 3
    return {**ANY_MATRIX, "truncated": [_parted_diagonal, *sweep]}


def _parted_diagonal(rng: Random, shape: m.Sizes, dtype: str) -> Array:
    scales = np.where(np.arange(shape[-1]) % 2, 2.0**-17, 1)
    return np.asarray(m.diagonal(rng, shape, dtype) * scales * 2.0 ** rng.integers(-8, 8))


def _points(call: Call) -> Menu:
    # A Hermitian matrix that is made from the first regular point may have any conditioning.
    return {**REGULAR_POINTS, ORDINARY: (m.dominant, m.separated), **SMALL_POINT, **BIG_POINT}


def _with_tolerances(draw: Draw, dtype: str) -> Call:
    return sample_maybe_hermitian(draw, dtype).with_attrs(
        rtol=draw.choice("rtol", _TOLERANCES), atol=draw.choice("atol", (None, None, None, 0.125))
    )


def _rank_shape(a: Shape, *, hermitian: bool, **attrs: Any) -> Shape:
    return Shape("int64", matrix_dims(a, square=hermitian)[0])


def _pinv_shape(a: Shape, *, hermitian: bool, **attrs: Any) -> Shape:
    batch, rows, cols = matrix_dims(a, square=hermitian)
    return a.with_dims(*batch, cols, rows)


@dense_op(
    Conditioned(_judge_rank, _truncating, None, assemble=make_hermitian, flaws=[NOT_A_NUMBER]),
    OF_SQUARE,
    shape=_rank_shape,
    sample=_with_tolerances,
)
def matrix_rank(
    a: Array, *, rtol: Tolerance = None, atol: Tolerance = None, hermitian: Flag = False
) -> Array:
    """How many singular values are above the cutoff: [..., M, N] -> [...].

    The cutoff is the larger of `atol` and `rtol` times the largest singular value. With neither,
    `rtol` is max(M, N) epsilons. `hermitian` promises that the matrix is.

    >>> evaluate("matrix_rank", [[100.0, 0], [0, 2]], rtol=0.1).item()
    1
    """
    return np.asarray(_counts(a, singular_values(finite(a)), rtol, atol).sum(-1))


@dense_op(
    Conditioned(
        _judge_pinv,
        _truncating,
        _points,
        assemble=make_hermitian,
        flaws=[NOT_A_NUMBER],
        projection=hermitian_projection,
    ),
    OF_SQUARE,
    shape=_pinv_shape,
    sample=_with_tolerances,
)
def pinv(
    a: Array, *, rtol: Tolerance = None, atol: Tolerance = None, hermitian: Flag = False
) -> Array:
    """The pseudoinverse, with the cutoff of `matrix_rank`: [..., M, N] -> [..., N, M].

    >>> evaluate("pinv", [[2.0, 0, 0], [0, 0, 0]]).tolist()
    [[0.5, 0.0], [0.0, 0.0], [0.0, 0.0]]
    """
    u, values, vh = np.linalg.svd(finite(a), full_matrices=False)
    counts = _counts(a, values, rtol, atol)
    inverses = np.divide(1, values, out=np.zeros_like(values), where=counts)
    return np.asarray(adjoint(vh) * inverses[..., np.newaxis, :] @ adjoint(u))


def _lstsq_sample(draw: Draw, dtype: str) -> Call:
    rtol = draw.choice("rtol", _TOLERANCES[:2])
    return sample_system(draw, dtype, square=False).with_attrs(rtol=rtol)


@dense_op(
    Conditioned(
        _judge_lstsq,
        _truncating,
        lambda call: {**REGULAR_POINTS, **SMALL_POINT},
        flaws=[NOT_A_NUMBER],
    ),
    (*OF_MATRIX, *OF_RHS),
    shape=partial(solution_shape, square=False),
    sample=_lstsq_sample,
    on_stacks=on_systems,
)
def lstsq(a: Array, b: Array, *, rtol: Tolerance = None) -> Array:
    """The shortest X that minimizes |A X - B|: [..., M, N] and [..., M, K] or [M].

    >>> evaluate("lstsq", [[2.0, 0], [0, 0], [0, 0]], [6.0, 5, 4]).tolist()
    [3.0, 0.0]
    """
    return np.asarray(pinv(a, rtol=rtol) @ as_double(b))
