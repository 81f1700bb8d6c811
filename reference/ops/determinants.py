"""Determinants, and their logarithms."""

from collections.abc import Iterator

import numpy as np

from ..accuracy.dense import Allowed, Trial, singular_values
from ..accuracy.rounding import underflow
from ..dtypes import Array, float_format
from ..expressions import adjoint
from ..families.dense import (
    HERMITIAN_PART,
    OF_SQUARE,
    dense_op,
    finite,
    make_definite,
    matrix_dims,
    real_shape,
    sample_square,
)
from ..inputs import matrices as m
from ..inputs.recipes import (
    ANY_MATRIX,
    DISTINCT_POINTS,
    INVERTIBLE_POINTS,
    NONSINGULAR,
    NOT_A_NUMBER,
    REGULAR_POINTS,
)
from ..kinds import Conditioned
from ..parts import Menu
from ..rules.shapes import Several, Shape, several
from .cholesky import cholesky

# A determinant is a polynomial, so it has every derivative at every matrix.
_EVERYWHERE: Menu = {
    **REGULAR_POINTS,
    "singular": (m.of_rank(lambda full: full - 1), m.of_rank(lambda full: full - 2), m.zero_line),
}


def _det_shape(a: Shape) -> Shape:
    return a.with_dims(*matrix_dims(a, square=True)[0])


def _slogdet_shape(a: Shape) -> Several:
    sign = _det_shape(a)
    return several(sign, real_shape(a, *sign.dims))


def _moved(trial: Trial) -> tuple[Array, Array, Array]:
    """The singular values, how far each may move, and what summing their logarithms may lose."""
    values = singular_values(trial.inputs[0])
    shift = trial.slack * values[..., :1]
    logs = abs(np.log(values + shift, out=np.zeros_like(values), where=values + shift > 0))
    return values, shift, trial.slack * logs.mean(-1) if logs.shape[-1] else logs.sum(-1)


def _determinant(expression: str, exact: Array, trial: Trial) -> Allowed:
    values, shift, summing = _moved(trial)
    most = (values + shift).prod(-1)
    # The product of some of the pivots may leave the range, though that of all would not.
    partial = np.maximum(values + shift, 1).prod(-1)
    bound = most - values.prod(-1) + summing * most
    bound += 4 * values.shape[-1] * underflow(trial.dtype) * partial
    bound = np.where(partial * 16 < float_format(trial.dtype).largest, bound, np.inf)
    return Allowed(expression, exact, bound, abs(exact))


def _judge_det(trial: Trial) -> Iterator[Allowed]:
    yield _determinant("result", trial.results[0], trial)


def _spread(trial: Trial) -> Array:
    """How far the logarithm of the determinant may move, in its real and its imaginary part."""
    values, shift, _ = _moved(trial)
    shares = np.nan_to_num(shift / values, nan=np.inf).sum(-1)
    return np.where(shares < 0.5, 2 * shares, np.inf)


def _logarithm(name: str, exact: Array, trial: Trial) -> Allowed:
    return Allowed(name, exact, _spread(trial) + _moved(trial)[2], 1)


def _judge_slogdet(trial: Trial) -> Iterator[Allowed]:
    sign, logarithm = trial.results
    yield Allowed("sign", sign, _spread(trial) * np.iscomplexobj(sign), 1)
    yield _logarithm("logabsdet", logarithm, trial)
    # This still decides at a singular matrix, where rounding leaves the two apart free.
    yield _determinant("sign * np.exp(logabsdet)", sign * np.exp(logarithm), trial)


@dense_op(
    Conditioned(
        _judge_det, lambda call: ANY_MATRIX, lambda call: _EVERYWHERE, flaws=[NOT_A_NUMBER]
    ),
    OF_SQUARE,
    shape=_det_shape,
    sample=sample_square,
)
def det(a: Array) -> Array:
    """The determinant: [..., N, N] -> [...].

    >>> evaluate("det", [[2.0, 1], [0, 0.5]]).item()
    1.0
    """
    return np.asarray(np.linalg.det(finite(a)))


@dense_op(
    Conditioned(
        _judge_slogdet,
        lambda call: ANY_MATRIX,
        lambda call: {**REGULAR_POINTS, **INVERTIBLE_POINTS},
        flaws=[NOT_A_NUMBER],
        invariants=lambda call: {"logabsdet": "real(logabsdet)", "sign": "sign"},
    ),
    OF_SQUARE,
    shape=_slogdet_shape,
    sample=sample_square,
    result_names=("sign", "logabsdet"),
)
def slogdet(a: Array) -> tuple[Array, Array]:
    """The determinant's sign, or phase, and the logarithm of its size: [..., N, N] -> two of [...].

    >>> [x.item() for x in evaluate("slogdet", [[0.0, 1], [1, 0]])]
    [-1.0, 0.0]
    """
    sign, logarithm = np.linalg.slogdet(finite(a))
    return np.asarray(sign), np.asarray(logarithm)


def _judge_logdet(trial: Trial) -> Iterator[Allowed]:
    yield _logarithm("result", trial.results[0], trial)


@dense_op(
    Conditioned(
        _judge_logdet,
        lambda call: NONSINGULAR,
        lambda call: {**DISTINCT_POINTS, **INVERTIBLE_POINTS},
        assemble=make_definite,
        projection=lambda call: HERMITIAN_PART,
        invariants=lambda call: {"result": "real(result)"},
    ),
    OF_SQUARE,
    shape=lambda a: real_shape(a, *_det_shape(a).dims),
    sample=sample_square,
)
def logdet(a: Array) -> Array:
    """The logarithm of the determinant of a positive definite matrix: [..., N, N] -> [...].

    >>> evaluate("logdet", [[4.0, 0], [0, 0.25]]).item()
    0.0
    """
    factor = cholesky((finite(a) + adjoint(finite(a))) / 2)
    return np.asarray(2 * np.log(np.diagonal(factor, 0, -2, -1).real).sum(-1))
