"""Factorizations with orthonormal factors, each free in the sign or phase of a column."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..accuracy.dense import Allowed, Trial, is_identity, reconstructs
from ..attributes import Flag
from ..calls import Call
from ..dtypes import Array
from ..families.dense import (
    HERMITIAN_PART,
    OF_MATRIX,
    OF_SQUARE,
    dense_op,
    finite,
    hermitian,
    hermitian_projection,
    make_hermitian,
    matrix_dims,
    other_triangle,
    real_shape,
    sample_matrix,
    sample_maybe_hermitian,
    sample_square,
)
from ..inputs import matrices as m
from ..inputs.recipes import (
    ANY_MATRIX,
    DISTINCT_POINTS,
    INFINITE_ENTRY,
    NOT_A_NUMBER,
    ORDINARY,
    SPECTRAL_POINTS,
)
from ..inputs.sampling import Draw, Random
from ..kinds import Conditioned
from ..parts import Menu
from ..rules.shapes import Several, Shape, minimum, several


def _first_columns(name: str, count: int, available: int) -> str:
    return name if count == available else f"{name}[..., :{count}]"


def _first_rows(name: str, count: int, available: int) -> str:
    return name if count == available else f"{name}[..., :{count}, :]"


def _qr_shape(a: Shape, *, full_matrices: bool) -> Several:
    batch, rows, cols = matrix_dims(a)
    inner = rows if full_matrices else minimum(rows, cols)
    return several(a.with_dims(*batch, rows, inner), a.with_dims(*batch, inner, cols))


def _judge_qr(trial: Trial) -> Iterator[Allowed]:
    yield Allowed("np.tril(r, -1)", 0)
    yield reconstructs("q @ r", trial.inputs[0], trial)
    yield is_identity("adjoint(q) @ q", trial.results[0].shape[-1], trial)


def _qr_invariants(call: Call) -> dict[str, str]:
    rows, cols = call.inputs[0].sizes[-2:]
    kept = min(rows, cols)
    inner = rows if call.attrs["full_matrices"] else kept
    q, r = _first_columns("q", kept, inner), _first_rows("r", kept, inner)
    return {
        "both": f"({q} * conj({q})) @ ({r} * conj({r})) + {q} @ {r}",
        "r": "r * conj(r)",
        "q": f"{q} * conj({q})",
    }


def _leading_columns_regular(rng: Random, shape: m.Sizes, dtype: str) -> Array:
    """Q depends on the leading columns alone, so those must be well conditioned."""
    matrix, kept = m.gaussian(rng, shape, dtype), min(shape[-2:])
    matrix[..., :kept] = m.separated(rng, (*shape[:-1], kept), dtype)
    return matrix


_QR_POINTS: Menu = {
    ORDINARY: (m.needs_pivoting, _leading_columns_regular),
    "repeated": (m.identity,),
    "big": (m.scaled(_leading_columns_regular, m.swallows_one),),
}


def _qr_sample(draw: Draw, dtype: str) -> Call:
    return sample_matrix(draw, dtype).with_attrs(full_matrices=draw.flag("full", 3))


@dense_op(
    Conditioned(
        _judge_qr,
        lambda call: ANY_MATRIX,
        lambda call: _QR_POINTS,
        flaws=[NOT_A_NUMBER],
        invariants=_qr_invariants,
    ),
    OF_MATRIX,
    shape=_qr_shape,
    sample=_qr_sample,
    result_names=("q", "r"),
)
def qr(a: Array, *, full_matrices: Flag = False) -> tuple[Array, Array]:
    """Orthonormal Q and upper triangular R with Q R = A: [..., M, N] -> [..., M, K], [..., K, N].

    K is min(M, N), or M with `full_matrices`.

    >>> q, r = evaluate("qr", [[0.0], [2]])
    >>> abs(q).tolist(), abs(r).tolist()
    ([[0.0], [1.0]], [[2.0]])
    """
    q, r = np.linalg.qr(finite(a), "complete" if full_matrices else "reduced")
    return q, r


def _spectrum(name: str, values: Array, trial: Trial, falling: bool) -> Iterator[Allowed]:
    """By Weyl's inequality, no value moves further than the matrix does."""
    size = abs(values).max(-1, keepdims=True, initial=0)
    yield Allowed(name, values, trial.slack * size, size)
    if falling:
        yield Allowed(f"np.minimum({name}.real, 0)", 0, 0, size)
    yield Allowed(f"np.{'maximum' if falling else 'minimum'}(np.diff({name}.real), 0)", 0, 0, size)


def _svdvals_shape(a: Shape, *, hermitian: bool, **attrs: Any) -> Shape:
    batch, rows, cols = matrix_dims(a, square=hermitian)
    return real_shape(a, *batch, minimum(rows, cols))


def _svd_shape(a: Shape, *, full_matrices: bool, hermitian: bool) -> Several:
    batch, rows, cols = matrix_dims(a, square=hermitian)
    left, right = (rows, cols) if full_matrices else [minimum(rows, cols)] * 2
    values = _svdvals_shape(a, hermitian=hermitian)
    return several(a.with_dims(*batch, rows, left), values, a.with_dims(*batch, right, cols))


def _thin(shape: tuple[int, ...], full_matrices: bool) -> tuple[str, str]:
    rows, cols = shape[-2:]
    kept = min(rows, cols)
    if not full_matrices:
        return "u", "vh"
    return _first_columns("u", kept, rows), _first_rows("vh", kept, cols)


def _judge_svd(trial: Trial) -> Iterator[Allowed]:
    (a,), (left, values, right) = trial.inputs, trial.results
    u, vh = _thin(a.shape, trial.attrs["full_matrices"])
    yield from _spectrum("s", values, trial, falling=True)
    yield reconstructs(f"{u} * s[..., None, :] @ {vh}", a, trial)
    yield is_identity("adjoint(u) @ u", left.shape[-1], trial)
    yield is_identity("vh @ adjoint(vh)", right.shape[-2], trial)


def _svd_invariants(call: Call) -> dict[str, str]:
    u, vh = _thin(call.inputs[0].sizes, call.attrs["full_matrices"])
    return {
        "all": f"({u} * cast(s * s, u)[..., None, :]) @ {vh}",
        "s": "s",
        "u": f"{u} * conj({u})",
        "vh": f"{vh} * conj({vh})",
    }


@dense_op(
    Conditioned(
        _judge_svd,
        lambda call: ANY_MATRIX,
        lambda call: DISTINCT_POINTS,
        assemble=make_hermitian,
        flaws=[NOT_A_NUMBER, INFINITE_ENTRY],
        projection=hermitian_projection,
        invariants=_svd_invariants,
    ),
    OF_SQUARE,
    shape=_svd_shape,
    sample=lambda draw, dtype: sample_maybe_hermitian(draw, dtype).with_attrs(
        full_matrices=draw.flag("full", 3)
    ),
    result_names=("u", "s", "vh"),
)
def svd(
    a: Array, *, full_matrices: Flag = False, hermitian: Flag = False
) -> tuple[Array, Array, Array]:
    """U, falling s and V^H, with U diag(s) V^H = A: [..., M, K], [..., K] and [..., K, N].

    K is min(M, N). With `full_matrices`, U and V are square. `hermitian` promises that A is.

    >>> u, s, vh = evaluate("svd", [[0.0, 1], [-3, 0]])
    >>> s.tolist(), (u * s @ vh + 0).tolist()
    ([3.0, 1.0], [[0.0, 1.0], [-3.0, 0.0]])
    """
    u, s, vh = np.linalg.svd(finite(a), full_matrices)
    return u, s, vh


@dense_op(
    Conditioned(
        lambda trial: _spectrum("result", trial.results[0], trial, falling=True),
        lambda call: ANY_MATRIX,
        lambda call: SPECTRAL_POINTS,
        assemble=make_hermitian,
        flaws=[NOT_A_NUMBER, INFINITE_ENTRY],
        projection=hermitian_projection,
    ),
    OF_SQUARE,
    shape=_svdvals_shape,
    sample=sample_maybe_hermitian,
)
def svdvals(a: Array, *, hermitian: Flag = False) -> Array:
    """The singular values, falling: [..., M, N] -> [..., min(M, N)].

    >>> evaluate("svdvals", [[0.0, 1], [-3, 0]]).tolist()
    [3.0, 1.0]
    """
    return np.linalg.svd(finite(a), compute_uv=False)


def _eigvalsh_shape(a: Shape, *, upper: bool) -> Shape:
    batch, order, _ = matrix_dims(a, square=True)
    return real_shape(a, *batch, order)


def _eigh_shape(a: Shape, *, upper: bool) -> Several:
    values = _eigvalsh_shape(a, upper=upper)
    return several(values, a.with_dims(*values.dims, values.dims[-1]))


def _judge_eigh(trial: Trial) -> Iterator[Allowed]:
    a = hermitian(trial.inputs[0], trial.attrs["upper"])
    yield from _spectrum("w", trial.results[0], trial, falling=False)
    yield reconstructs("v * w[..., None, :] @ adjoint(v)", a, trial)
    yield is_identity("adjoint(v) @ v", a.shape[-1], trial)


def _of_hermitian(judge: Any, points: Menu, **invariants: str) -> Conditioned:
    return Conditioned(
        judge,
        lambda call: ANY_MATRIX,
        lambda call: points,
        assemble=make_hermitian,
        unread=lambda call: other_triangle(call, call.attrs["upper"]),
        flaws=[NOT_A_NUMBER, INFINITE_ENTRY],
        projection=lambda call: HERMITIAN_PART,
        invariants=lambda call: invariants,
    )


def _eigh_sample(draw: Draw, dtype: str) -> Call:
    return sample_square(draw, dtype).with_attrs(upper=draw.flag("upper", 3))


@dense_op(
    _of_hermitian(
        _judge_eigh,
        DISTINCT_POINTS,
        both="(v * cast(w * w, v)[..., None, :]) @ adjoint(v)",
        w="real(w)",
        v="v * conj(v)",
    ),
    OF_SQUARE,
    shape=_eigh_shape,
    sample=_eigh_sample,
    result_names=("w", "v"),
)
def eigh(a: Array, *, upper: Flag = False) -> tuple[Array, Array]:
    """Rising w and orthonormal V with V diag(w) V^H = A, for a Hermitian A. It reads one triangle.

    >>> w, v = evaluate("eigh", [[5.0, 99], [0, 2]])
    >>> w.tolist(), abs(v).tolist()
    ([2.0, 5.0], [[0.0, 1.0], [1.0, 0.0]])
    """
    w, v = np.linalg.eigh(hermitian(a, upper))
    return w, v


@dense_op(
    _of_hermitian(
        lambda trial: _spectrum("result", trial.results[0], trial, falling=False),
        SPECTRAL_POINTS,
        result="real(result)",
    ),
    OF_SQUARE,
    shape=_eigvalsh_shape,
    sample=_eigh_sample,
)
def eigvalsh(a: Array, *, upper: Flag = False) -> Array:
    """The eigenvalues of a Hermitian matrix, rising. It reads one triangle.

    >>> evaluate("eigvalsh", [[5.0, 99], [0, 2]]).tolist()
    [2.0, 5.0]
    """
    return np.linalg.eigvalsh(hermitian(a, upper))
