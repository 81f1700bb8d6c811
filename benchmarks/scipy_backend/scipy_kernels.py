"""SciPy as a backend for the dense ops, and correct kernels that go about them in other ways.

Each function is written for one matrix, and computes in the element type.
"""

from functools import partial, wraps

import numpy as np
import scipy
from scipy import linalg

from opconform import backend, kernel

TYPES = ("float32", "float64", "complex64", "complex128")


@backend("scipy")
class SciPy:
    version = scipy.__version__

    def from_numpy(self, array):
        return array

    def to_numpy(self, tensor):
        return np.asarray(tensor)


def is_filled(*shapes, **attributes):
    return all(0 not in shape for shape in shapes)


checked = partial(kernel, framework="scipy", dtypes=TYPES, when=is_filled, validates=False)


def batched(function):
    """Over the leading axes. Integer inputs are vectors, and so is a last input of rank 1."""

    @wraps(function)
    def over_batches(*inputs, **attributes):
        cores = [x.shape[-1:] if x.dtype.kind == "i" else x.shape[-2:] for x in inputs]
        batches = [x.shape[: x.ndim - len(core)] for x, core in zip(inputs, cores, strict=True)]
        batch = np.broadcast_shapes(*batches)
        full = [np.broadcast_to(x, batch + core) for x, core in zip(inputs, cores, strict=True)]
        found = [function(*(x[i] for x in full), **attributes) for i in np.ndindex(batch)]
        several = isinstance(found[0], tuple)
        stacks = zip(*found, strict=True) if several else [found]
        results = [np.reshape(np.stack(parts), batch + np.shape(parts[0])) for parts in stacks]
        return results if several else results[0]

    return over_batches


def adjoint_of(a):
    return a.conj().T


def phases(x):
    """A different sign or phase for each column of x."""
    turns = np.arange(1, x.shape[-1] + 1)
    return (np.exp(1j * turns) if x.dtype.kind == "c" else (-1) ** turns).astype(x.dtype)


@checked("det")
@batched
def det(a):
    with np.errstate(all="ignore"):
        return a.dtype.type(linalg.det(a))


@checked("slogdet")
@batched
def slogdet(a):
    return tuple(np.linalg.slogdet(a))


@checked("logdet")
@batched
def logdet_by_cholesky(a):
    return 2 * np.log(linalg.cholesky(a).diagonal().real).sum()


@checked("inv")
@batched
def inv(a):
    return linalg.inv(a)


@checked("inv")
@batched
def inverse_by_svd(a):
    u, s, vh = linalg.svd(a)
    return adjoint_of(vh) / s @ adjoint_of(u)


@checked("solve")
@batched
def solve(a, b, adjoint):
    return linalg.solve(adjoint_of(a) if adjoint else a, b)


@checked("solve")
@batched
def solve_by_qr(a, b, adjoint):
    q, r = linalg.qr(adjoint_of(a) if adjoint else a)
    return linalg.solve_triangular(r, adjoint_of(q) @ b)


@checked("triangular_solve")
@batched
def triangular_solve(a, b, lower, adjoint, unit_diagonal):
    return linalg.solve_triangular(a, b, 2 * adjoint, lower, unit_diagonal, check_finite=False)


@checked("banded_triangular_solve")
@batched
def banded_triangular_solve(bands, b, lower):
    # SciPy aligns each diagonal by its column, and the op by its row.
    offsets = -np.arange(len(bands)) if lower else np.arange(len(bands))[::-1]
    by_column = np.stack([np.roll(row, k) for row, k in zip(bands, offsets, strict=True)])
    counts = (len(bands) - 1, 0) if lower else (0, len(bands) - 1)
    return linalg.solve_banded(counts, np.nan_to_num(by_column), b)


@checked("cholesky")
@batched
def cholesky(a, upper):
    return linalg.cholesky(a, not upper, check_finite=False)


@checked("cholesky_solve")
@batched
def cholesky_solve(factor, b, upper):
    return linalg.cho_solve((factor, not upper), b, check_finite=False)


@checked("cholesky_inverse")
@batched
def cholesky_inverse(factor, upper):
    return cholesky_solve(factor, np.eye(len(factor), dtype=factor.dtype), upper=upper)


@checked("lu_factor")
@batched
def lu_factor(a):
    (getrf,) = linalg.get_lapack_funcs(["getrf"], [a])
    return getrf(a)[:2]


@checked("lu")
@batched
def lu(a):
    return tuple(x.astype(a.dtype) for x in linalg.lu(a))


@checked("lu_solve")
@batched
def lu_solve(lu, pivots, b, adjoint):
    return linalg.lu_solve((lu, pivots.copy()), b, 2 * adjoint)


@checked("qr")
@batched
def qr(a, full_matrices):
    return linalg.qr(a, mode="full" if full_matrices else "economic")


@checked("qr")
@batched
def qr_with_other_signs(a, full_matrices):
    q, r = qr(a, full_matrices=full_matrices)
    return q * phases(q), r * phases(q).conj()[:, np.newaxis]


@checked("svd")
@batched
def svd(a, full_matrices, hermitian):
    return linalg.svd(a, full_matrices)


@checked("svd")
@batched
def svd_with_flipped_signs(a, full_matrices, hermitian):
    u, s, vh = linalg.svd(a, full_matrices, lapack_driver="gesvd")
    return u * phases(u), s, vh * phases(vh.T).conj()[:, np.newaxis]


@checked("svdvals")
@batched
def svdvals(a, hermitian):
    return linalg.svdvals(a)


@checked("eigh")
@batched
def eigh(a, upper):
    return linalg.eigh(a, lower=not upper, check_finite=False, driver="evd")


@checked("eigh")
@batched
def eigh_with_other_phases(a, upper):
    w, v = linalg.eigh(a, lower=not upper, check_finite=False, driver="ev")
    return w, v * phases(v)


@checked("eigvalsh")
@batched
def eigvalsh(a, upper):
    return linalg.eigvalsh(a, lower=not upper, check_finite=False)


@checked("eig")
@batched
def eig_in_another_order(a):
    w, v = (x.astype(np.result_type(a, np.complex64)) for x in np.linalg.eig(a))
    return w[::-1], (v * phases(v))[:, ::-1]


@checked("eigvals")
@batched
def eigvals_by_schur_form(a):
    return linalg.schur(a, "complex")[0].diagonal()


@checked("hermitian_solve")
@batched
def hermitian_solve(a, b, upper, symmetric, definite):
    kind = "sym" if symmetric else "pos" if definite else "her"
    return linalg.solve(a, b, lower=not upper, check_finite=False, assume_a=kind)


@checked("householder_product")
def householder_product(a, tau):
    @batched
    def product(a, rows):
        (orgqr,) = linalg.get_lapack_funcs(["orgqr"], [a])
        return orgqr(a, rows[0])[0] if rows.size else np.eye(*a.shape, dtype=a.dtype)

    return product(a, tau[..., np.newaxis, :])


@checked("lstsq")
@batched
def lstsq(a, b, rtol):
    return linalg.lstsq(a, b, rtol)[0]


@checked("lstsq")
@batched
def lstsq_by_pivoted_qr(a, b, rtol):
    return linalg.lstsq(a, b, rtol, lapack_driver="gelsy")[0]


@checked("pinv")
@batched
def pinv(a, rtol, atol, hermitian):
    # SciPy adds the two cutoffs, where the op takes the larger.
    if atol is not None:
        atol, rtol = max(atol, (rtol or 0) * linalg.norm(a, 2)), 0
    return linalg.pinv(a, atol=atol, rtol=rtol)


@checked("matrix_rank")
@batched
def matrix_rank(a, rtol, hermitian):
    return np.int64(np.linalg.matrix_rank(a, rtol=rtol, hermitian=hermitian))


@checked("matrix_power")
@batched
def power_by_repeated_products(a, n):
    base, result = linalg.inv(a) if n < 0 else a, np.eye(len(a), dtype=a.dtype)
    for _ in range(abs(n)):
        result = result @ base
    return result


@checked("matrix_exp")
@batched
def matrix_exp(a):
    return linalg.expm(a)


@checked("matrix_norm")
def matrix_norm(a, ord, keepdims):
    return linalg.norm(a, ord, (-2, -1), keepdims)


@checked("vector_norm")
def vector_norm(x, ord, axes, keepdims):
    return np.linalg.vector_norm(x, ord=ord, axis=axes, keepdims=keepdims)
