"""Functions of a square matrix: its inverse, its powers and its exponential."""

from collections.abc import Iterator

import numpy as np

from .. import dtypes
from ..accuracy.dense import Allowed, Trial, amplified, extremes
from ..attributes import Integer
from ..calls import Call
from ..dtypes import Array
from ..expressions import adjoint
from ..families.dense import (
    OF_SQUARE,
    dense_op,
    finite,
    only_when,
    sample_square,
    solution,
    square_shape,
)
from ..inputs import matrices as m
from ..inputs.recipes import (
    INVERTIBLE_POINTS,
    MODERATE,
    NONSINGULAR,
    NOT_A_NUMBER,
    ORDINARY,
    PROPORTIONAL_ROWS,
    REGULAR_POINTS,
    SINGULAR,
    ZERO_PIVOT,
)
from ..inputs.sampling import Draw, Random
from ..kinds import Conditioned
from ..parts import Maker, Menu

# The largest norm that a Padé approximant is used at before squaring, in double and in single.
_UNSCALED_DOUBLE, _UNSCALED_SINGLE = 5.372, 3.926
_TAYLOR_TERMS = 18


def _judge_inverse(trial: Trial) -> Iterator[Allowed]:
    largest, smallest = extremes(trial.inputs[0])
    bound = amplified(trial, largest, smallest) / smallest
    yield Allowed("result", trial.results[0], bound, 1 / smallest)


@dense_op(
    Conditioned(
        _judge_inverse,
        lambda call: NONSINGULAR,
        lambda call: {**REGULAR_POINTS, **INVERTIBLE_POINTS},
        flaws=[ZERO_PIVOT, PROPORTIONAL_ROWS, NOT_A_NUMBER],
    ),
    OF_SQUARE,
    shape=square_shape,
    sample=sample_square,
)
def inv(a: Array) -> Array:
    """The inverse: [..., N, N] -> [..., N, N].

    >>> evaluate("inv", [[1.0, 2], [0, 4]]).tolist()
    [[1.0, -0.5], [0.0, 0.25]]
    """
    return solution(a, np.eye(a.shape[-1]))


def _judge_power(trial: Trial) -> Iterator[Allowed]:
    n = trial.attrs["n"]
    largest, smallest = extremes(trial.inputs[0])
    size, share = largest, trial.slack * (n > 1)
    if n < 0:
        size, share = 1 / smallest, share + amplified(trial, largest, smallest)
    scale = size ** abs(n)
    bound = np.expm1(abs(n) * np.log1p(share)) * scale
    fits = scale < dtypes.float_format(trial.dtype).largest / 4
    yield Allowed("result", trial.results[0], np.where(fits, bound, np.inf), scale)


def _power_sample(draw: Draw, dtype: str) -> Call:
    exponent = draw.choice("n", (2, 3, -1, 0, 1, -2, 4, 5, -3, 6, 7, 8, -5, 13))
    return sample_square(draw, dtype).with_attrs(n=exponent)


def _inverts(call: Call) -> bool:
    return bool(call.attrs["n"] < 0)


@dense_op(
    Conditioned(
        _judge_power,
        lambda call: MODERATE if _inverts(call) else {**MODERATE, **SINGULAR},
        lambda call: (
            REGULAR_POINTS if _inverts(call) else {**REGULAR_POINTS, "singular": (m.zero_line,)}
        ),
        flaws=[only_when(flaw, _inverts) for flaw in (ZERO_PIVOT, PROPORTIONAL_ROWS)],
    ),
    OF_SQUARE,
    shape=square_shape,
    sample=_power_sample,
)
def matrix_power(a: Array, *, n: Integer) -> Array:
    """The product of n copies of a, or of its inverse: [..., N, N] -> [..., N, N].

    >>> evaluate("matrix_power", [[1.0, 1], [0, 1]], n=-3).tolist()
    [[1.0, -3.0], [0.0, 1.0]]
    """
    return np.linalg.matrix_power(inv(a) if n < 0 else finite(a), abs(n))


def _one_norm(a: Array) -> Array:
    return np.asarray(abs(a).sum(-2, keepdims=True).max(-1, keepdims=True, initial=0))


def _judge_exponential(trial: Trial) -> Iterator[Allowed]:
    (a,) = trial.inputs
    # No exp(t A) with t up to 1 is larger than the exponential of this, the logarithmic norm.
    growth = np.linalg.eigvalsh((a + adjoint(a)) / 2)[..., np.newaxis, -1:]
    reach = _UNSCALED_DOUBLE if dtypes.real_type(trial.dtype) == "float64" else _UNSCALED_SINGLE
    # An approximant's terms cancel by the exponential of its norm, and each squaring doubles that.
    norm = _one_norm(a)
    share = trial.slack * np.exp(np.minimum(norm, reach)) * np.maximum(2 * norm / reach, 1)
    scale = np.exp(growth.max(-1, keepdims=True, initial=-np.inf))
    bound = np.where(share < 0.5, share * scale, np.inf)
    fits = scale < dtypes.float_format(trial.dtype).largest / 4
    yield Allowed("result", trial.results[0], np.where(fits, bound, np.inf), scale)


def _rotation(rng: Random, shape: m.Sizes, dtype: str) -> Array:
    """Skew-Hermitian, so that the exponential is unitary at any norm."""
    matrix = m.gaussian(rng, shape, dtype)
    return np.asarray(matrix - adjoint(matrix))


def _exchange(rng: Random, shape: m.Sizes, dtype: str) -> Array:
    """Normal, with an eigenvalue as large as its norm: the worst case of an approximant."""
    half = np.triu(m.diagonal(rng, shape, dtype)[..., ::-1])
    return np.asarray(half + adjoint(np.triu(half, 1)) * rng.choice((-1, 1)))


def _decay(rng: Random, shape: m.Sizes, dtype: str) -> Array:
    return -m.as_hermitian(rng, m.graded(rng, shape, dtype), definite=True)


def _with_norm(maker: Maker, low: float, high: float) -> Maker:
    """Each matrix gets its own norm, between two powers of two."""

    def make(rng: Random, shape: m.Sizes, dtype: str) -> Array:
        matrix = maker(rng, shape, dtype)
        norms = _one_norm(matrix)
        wanted = 2.0 ** rng.uniform(low, high, norms.shape)
        return np.asarray(matrix * wanted / np.where(norms == 0, 1, norms))

    return make


# Kernels choose an approximant, and a number of squarings, by the norm. So it is swept finely.
_EXPONENTS: Menu = {
    ORDINARY: (
        m.diagonal,
        _with_norm(m.gaussian, 0, 2),
        *(_with_norm(m.gaussian, low, low + 2) for low in range(-11, 3, 2)),
        *(_with_norm(_exchange, low, low + 1) for low in range(-6, 1)),
    ),
    "repeated": (m.jordan_block, m.identity),
    "singular": (m.nilpotent, m.mixed(m.zero, m.separated)),
    "tiny": (m.scaled(m.separated, m.squares_underflow),),
    "large": (
        *(_with_norm(_exchange, low / 3, (low + 1) / 3) for low in range(3, 18)),
        _with_norm(_decay, 6, 12),
        m.mixed(_with_norm(_rotation, 3, 9), _with_norm(m.gaussian, -8, 0)),
    ),
}
_EXPONENT_POINTS: Menu = {
    ORDINARY: (_with_norm(m.gaussian, -1, 1), _with_norm(m.gaussian, -7, -2)),
    "repeated": (m.jordan_block,),
    "singular": (m.zero,),
    "large": (_with_norm(_rotation, 2, 4),),
}


@dense_op(
    Conditioned(
        _judge_exponential,
        lambda call: _EXPONENTS,
        lambda call: _EXPONENT_POINTS,
        flaws=[NOT_A_NUMBER],
    ),
    OF_SQUARE,
    shape=square_shape,
    sample=sample_square,
)
def matrix_exp(a: Array) -> Array:
    """The sum of a^k / k! over all k: [..., N, N] -> [..., N, N].

    >>> evaluate("matrix_exp", [[0.0, 3], [0, 0]]).tolist()
    [[1.0, 3.0], [0.0, 1.0]]
    """
    a = finite(a)
    # Under a norm of 1, the terms that are left out sum to less than a double's roundoff.
    squarings = np.maximum(np.frexp(_one_norm(a))[1], 0)
    small, result = a * 0.5**squarings, np.zeros_like(a) + np.eye(a.shape[-1])
    for k in range(_TAYLOR_TERMS, 0, -1):
        result = np.eye(a.shape[-1]) + small @ result / k
    for done in range(squarings.max(initial=0)):
        result = np.where(done < squarings, result @ result, result)
    return result
