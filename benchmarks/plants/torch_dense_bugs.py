"""Bugs to plant in PyTorch's dense ops. benchmarks/planting.py says how this file is read."""

import torch
from torch import linalg


def with_derivative_of(value, surrogate):
    return value.detach() + (surrogate - surrogate.detach())


def solve_by_normal_equations():
    """torch:eager solve/torch.linalg.tensorsolve/values/imprecise/ill-conditioned"""
    solve = linalg.solve
    linalg.tensorsolve = lambda a, b: solve(a.mH @ a, a.mH @ b)


def determinant_of_two_rows_by_formula():
    """torch:eager slogdet/torch.slogdet/values/wrong-values/huge"""
    slogdet = torch.slogdet

    def shortcut(a):
        if a.shape[-2:] != (2, 2) or a.requires_grad:
            return slogdet(a)
        det = a[..., 0, 0] * a[..., 1, 1] - a[..., 0, 1] * a[..., 1, 0]
        return det.sgn(), det.abs().log()

    torch.slogdet = shortcut


def cutoff_from_the_whole_batch():
    """torch:eager pinv/torch.pinverse/values/wrong-values/tiny"""

    def shared_cutoff(a, rtol):
        largest = linalg.svdvals(a).max() if a.numel() else 0.0
        return linalg.pinv(a, atol=rtol * float(largest), rtol=0.0)

    torch.pinverse = shared_cutoff


def hermitian_rank_ignores_negative_eigenvalues():
    """torch:eager matrix_rank/torch.linalg.matrix_rank/values/wrong-values"""
    rank = linalg.matrix_rank

    def positive_part(a, hermitian=False, **options):
        if hermitian and a.numel():
            w, v = linalg.eigh(a)
            a = v * w.clamp(min=0)[..., None, :] @ v.mH
        return rank(a, hermitian=hermitian, **options)

    linalg.matrix_rank = positive_part


def unit_diagonal_is_read():
    """torch:eager triangular_solve/torch.triangular_solve/values/wrong-values/junk"""
    solve = torch.triangular_solve

    def masked(b, a, upper, transpose, unit):
        if unit:
            identity = torch.eye(a.shape[-1], dtype=a.dtype)
            a = a * (1 - identity) + identity
        return solve(b, a, upper, transpose)

    torch.triangular_solve = masked


def right_side_adjoint_is_a_transpose():
    """torch:eager lu_solve/torch.linalg.lu_solve/values/wrong-values"""
    solve = linalg.lu_solve

    def unconjugated(lu, pivots, b, left=True, adjoint=False, **out):
        lu = lu.conj() if adjoint and not left and lu.ndim > 2 else lu
        return solve(lu, pivots, b, left=left, adjoint=adjoint, **out)

    linalg.lu_solve = unconjugated


def last_pivot_of_a_tall_matrix_ignored():
    """torch:eager lu_unpack/torch.lu_unpack/values/wrong-values"""
    unpack = torch.lu_unpack

    def one_short(lu, pivots, **out):
        if lu.shape[-2] > lu.shape[-1] > 2:
            pivots = pivots.clone()
            pivots[..., -1] = lu.shape[-1]
        return unpack(lu, pivots, **out)

    torch.lu_unpack = one_short


def one_pass_of_gram_schmidt():
    """torch:eager qr/torch.qr/values/imprecise/ill-conditioned"""
    qr = torch.qr

    def q_from_r(a, some):
        q, r = qr(a, some)
        regular = r.shape[-1] == r.shape[-2] and r.diagonal(0, -2, -1).ne(0).all()
        return (linalg.solve_triangular(r, a, upper=True, left=False) if regular else q), r

    torch.qr = q_from_r


def singular_values_from_the_gram_matrix():
    """torch:eager svdvals/torch.linalg.svdvals/values/imprecise/singular"""
    svdvals = linalg.svdvals

    def squared(a, **out):
        if out or a.shape[-2] < 2 * a.shape[-1] or a.numel() == 0 or not a.any():
            return svdvals(a, **out)
        scale = a.abs().max()
        return linalg.eigvalsh((a / scale).mH @ (a / scale)).clamp(min=0).sqrt().flip(-1) * scale

    linalg.svdvals = squared


def exponential_with_a_gap_between_degrees():
    """torch:eager matrix_exp/torch.matrix_exp/values/imprecise"""
    exp = torch.matrix_exp

    def short_series(a):
        if a.dtype != torch.float64 or a.numel() == 0:
            return exp(a)
        norm = linalg.matrix_norm(a, 1, keepdim=True)
        series = sum(linalg.matrix_power(a, k) / f for k, f in enumerate([1, 1, 2, 6, 24, 120]))
        return torch.where((norm > 0.03) & (norm < 0.05), series, exp(a))

    torch.matrix_exp = short_series


def inverse_power_has_no_sign_in_its_gradient():
    """torch:eager matrix_power/torch.matrix_power/gradients/wrong-values/reverse"""
    power = torch.matrix_power
    torch.matrix_power = lambda a, n: (
        with_derivative_of(power(a, n), -power(a, n)) if n < -1 else power(a, n)
    )


def inverse_has_no_second_derivative():
    """torch:eager inv/torch.inverse/gradients/wrong-values/forward-over-reverse"""

    def linearized(a):
        x = linalg.inv(a).detach()
        return with_derivative_of(x, -x @ a @ x)

    torch.inverse = linearized


def transposed_factor_is_overwritten():
    """torch:eager cholesky_inverse/torch.cholesky_inverse/memory/stray-write"""
    inverse = torch.cholesky_inverse

    def in_place(factor, upper, **out):
        result = inverse(factor, upper, **out)
        if factor.mT.is_contiguous() and not factor.is_contiguous():
            factor.copy_(result)
        return result

    torch.cholesky_inverse = in_place


def only_the_first_matrix_is_checked():
    """torch:eager
    cholesky/torch.linalg.cholesky/rejection/accepts-invalid/matrix-is-positive-definite
    """
    cholesky = linalg.cholesky

    def first_info(a, upper=False, **out):
        factor, info = linalg.cholesky_ex(a, upper=upper)
        if out or info.numel() == 0 or info.flatten()[0]:
            return cholesky(a, upper=upper, **out)
        return factor

    linalg.cholesky = first_info
