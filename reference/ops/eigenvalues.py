"""Eigenvalues and eigenvectors of any square matrix. Their order is free."""

from collections.abc import Callable, Iterator

import numpy as np

from ..accuracy.dense import Allowed, Trial, extremes
from ..dtypes import Array
from ..expressions import adjoint
from ..families.dense import OF_SQUARE, dense_op, finite, matrix_dims, sample_square
from ..inputs import matrices as m
from ..inputs.recipes import ANY_MATRIX, INFINITE_ENTRY, NOT_A_NUMBER, ORDINARY
from ..inputs.sampling import Random
from ..kinds import Conditioned
from ..parts import Menu
from ..rules.shapes import Several, Shape, several

_MOST_PLACES = 8


def _eigvals_shape(a: Shape) -> Shape:
    batch, order, _ = matrix_dims(a, square=True)
    is_double = a.dtype in ("float64", "complex128")
    return Shape("complex128" if is_double else "complex64", (*batch, order))


def _eig_shape(a: Shape) -> Several:
    values = _eigvals_shape(a)
    return several(values, values.with_dims(*values.dims, values.dims[-1]))


def _polynomial(name: str, trial: Trial) -> Allowed:
    """det(I - A / z) from the eigenvalues, at places z outside the spectrum.

    It takes them in any order, and is well conditioned even where they are not.
    """
    (a,), order = trial.inputs, trial.inputs[0].shape[-1]
    largest = extremes(a)[0]
    turns = np.arange(min(order, _MOST_PLACES)) + 1 / 3
    places = 2 * np.where(largest > 0, largest, 1) * np.exp(2j * np.pi * turns / _MOST_PLACES)
    exact = np.prod(1 - trial.results[0][..., np.newaxis] / places, -2)
    # The inverse of z I - A is no larger than 1 / |A|, so each factor moves by the slack at most.
    bound = abs(exact) * np.expm1(order * trial.slack)
    expression = f"np.prod(1 - {name}[..., None] / given, -2)"
    return Allowed(expression, exact, bound, abs(exact), given=places)


def _judge_values(trial: Trial) -> Iterator[Allowed]:
    yield _polynomial("result", trial)


def _judge_pairs(trial: Trial) -> Iterator[Allowed]:
    (a,) = trial.inputs
    size = extremes(a)[0]
    yield _polynomial("w", trial)
    yield Allowed("given @ v - v * w[..., None, :]", 0, trial.slack * size, size, given=a)
    yield Allowed("np.linalg.norm(v, axis=-2)", 1, trial.slack, 1)


def _apart(rng: Random, shape: m.Sizes, dtype: str) -> Array:
    """Not normal, with eigenvalues about 1 apart. Two of them are complex, even if it is real."""
    order = shape[-1]
    core = np.triu(m.gaussian(rng, shape, dtype)) / (4 * max(order, 1)) + np.diag(np.arange(order))
    core = core + np.eye(order)
    if order > 1:
        core[..., 0, 1] += 1
        core[..., 1, 0] -= 1
    basis = m.orthogonal(rng, shape, dtype)
    return np.asarray(basis @ core @ adjoint(basis))


_MATRICES: Menu = {
    **ANY_MATRIX,
    "repeated": (*ANY_MATRIX["repeated"], m.jordan_block),
    "singular": (*ANY_MATRIX["singular"], m.nilpotent),
}
_POINTS: Menu = {
    ORDINARY: (_apart, _apart),
    "tiny": (m.scaled(_apart, m.a_few_digits_down),),
    "big": (m.scaled(_apart, m.swallows_one),),
}


def _of_any_square(judge: Callable[[Trial], Iterator[Allowed]], **invariants: str) -> Conditioned:
    return Conditioned(
        judge,
        lambda call: _MATRICES,
        lambda call: _POINTS,
        flaws=[NOT_A_NUMBER, INFINITE_ENTRY._replace(rules_out_finite=False)],
        invariants=lambda call: invariants,
    )


@dense_op(
    _of_any_square(_judge_values, result="result[..., None, :] @ conj(result)[..., None]"),
    OF_SQUARE,
    shape=_eigvals_shape,
    sample=sample_square,
)
def eigvals(a: Array) -> Array:
    """The eigenvalues, in any order and always complex: [..., N, N] -> [..., N].

    >>> np.sort(evaluate("eigvals", [[2.0, 7], [0, 3]])).tolist()
    [(2+0j), (3+0j)]
    """
    return np.linalg.eigvals(finite(a)).astype(complex)


@dense_op(
    _of_any_square(
        _judge_pairs,
        both="(v * w[..., None, :]) @ adjoint(v)",
        w="w[..., None, :] @ conj(w)[..., None]",
        v="v @ adjoint(v)",
    ),
    OF_SQUARE,
    shape=_eig_shape,
    sample=sample_square,
    result_names=("w", "v"),
)
def eig(a: Array) -> tuple[Array, Array]:
    """Complex w, in any order, and V with columns of length 1 and A V = V diag(w).

    >>> w, v = evaluate("eig", [[2.0, 0], [0, 3]])
    >>> w.real.tolist(), abs(v).tolist()
    ([2.0, 3.0], [[1.0, 0.0], [0.0, 1.0]])
    """
    w, v = np.linalg.eig(finite(a))
    return w.astype(complex), v.astype(complex)
