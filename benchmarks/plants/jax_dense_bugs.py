"""Bugs to plant in JAX's dense ops. benchmarks/planting.py says how this file is read."""

import jax
import jax.numpy as jnp
import jax.scipy.linalg

stop = jax.lax.stop_gradient


def inverse_of_three_rows_by_cofactors():
    """jax:jit inv/jax.scipy.linalg.inv/values/wrong-values/tiny"""
    inv = jax.scipy.linalg.inv

    def closed_form(a):
        if a.shape[-2:] != (3, 3):
            return inv(a)
        cofactors = jnp.cross(jnp.roll(a, -1, -2), jnp.roll(a, -2, -2))
        return cofactors.mT / (a[..., :1, :] * cofactors[..., :1, :]).sum(-1, keepdims=True)

    jax.scipy.linalg.inv = closed_form


def hermitian_singular_values_unsorted():
    """jax:jit svdvals/jax.numpy.linalg.svd/values/wrong-values"""
    svd = jnp.linalg.svd

    def from_eigenvalues(a, *arguments, compute_uv=True, hermitian=False):
        if hermitian and not compute_uv:
            return abs(jnp.linalg.eigvalsh(a))[..., ::-1]
        return svd(a, *arguments, compute_uv=compute_uv, hermitian=hermitian)

    jnp.linalg.svd = from_eigenvalues


def cutoff_is_absolute():
    """jax:jit lstsq/jax.numpy.linalg.lstsq/values/wrong-values/tiny"""
    lstsq = jnp.linalg.lstsq

    def with_a_floor(a, b, rtol):
        x, *rest = lstsq(a, b, rtol)
        return jnp.where(abs(a).max(initial=0) < jnp.finfo(x.dtype).eps, 0, x), *rest

    jnp.linalg.lstsq = with_a_floor


def pseudoinverse_differentiated_as_an_inverse():
    """jax:jit pinv/jax.numpy.linalg.pinv/gradients/wrong-values/reverse"""
    pinv = jnp.linalg.pinv

    def without_projections(a, *arguments):
        x = pinv(stop(a), *arguments)
        change = x @ (a - stop(a))
        return x - change @ x + change @ change @ x

    jnp.linalg.pinv = without_projections


def phase_of_a_determinant_is_constant():
    """jax:jit slogdet/jax.numpy.linalg.slogdet/gradients/wrong-values/reverse"""
    slogdet = jnp.linalg.slogdet

    def real_part_only(a, **options):
        sign, logarithm = slogdet(a, **options)
        return stop(sign), logarithm

    jnp.linalg.slogdet = real_part_only


def right_side_of_a_square_batch_is_vectors():
    """jax:jit cholesky_solve/jax.scipy.linalg.cho_solve/values/wrong-values"""
    solve = jax.scipy.linalg.cho_solve

    def guessing(pair, b):
        if b.ndim == 3 and len(set(b.shape)) == 1 and pair[0].shape == b.shape:
            return solve(pair, b.swapaxes(0, 2)).swapaxes(0, 2)
        return solve(pair, b)

    jax.scipy.linalg.cho_solve = guessing
