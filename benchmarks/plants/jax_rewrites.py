"""Correct rewrites of JAX's functions. benchmarks/planting.py says how this file is read."""

import functools

import jax
import jax.numpy as jnp


def rewrite(owner, name, *dtypes):
    """The decorated function computes the valid, filled calls in these types, of known sizes.

    It gets single precision for a half type, and its result is rounded to the real one's type.
    """
    real = getattr(owner, name)

    def plant(function):
        def rewritten(*inputs, **options):
            result = jax.eval_shape(functools.partial(real, **options), *inputs)
            filled = all(isinstance(n, int) and n for x in (*inputs, result) for n in x.shape)
            if not filled or any(x.dtype.name not in dtypes for x in inputs):
                return real(*inputs, **options)
            wide = jnp.result_type(jnp.float32, *inputs)
            return function(real, *(x.astype(wide) for x in inputs), **options).astype(result.dtype)

        setattr(owner, name, rewritten)

    return plant


REAL = ("float16", "bfloat16", "float32", "float64")
COMPLEX = ("complex64", "complex128")


def summed_backwards():
    """jax:jit jax.numpy.matmul"""

    @rewrite(jnp, "matmul", *REAL, *COMPLEX)
    def _(matmul, a, b, **options):
        return matmul(a[..., ::-1], jnp.flip(b, max(b.ndim - 2, 0)))


def summed_pairwise():
    """jax:jit jax.numpy.linalg.trace"""

    @rewrite(jnp.linalg, "trace", *REAL, *COMPLEX)
    def _(trace, x, offset, dtype=None):
        terms = jnp.linalg.diagonal(x, offset=offset)
        while (half := terms.shape[-1] // 2) > 0:
            pairs = terms[..., :half] + terms[..., half : 2 * half]
            terms = jnp.concatenate([pairs, terms[..., 2 * half :]], -1)
        return terms.sum(-1)


def compensated_sum():
    """jax:jit jax.numpy.vdot"""

    def add(state, term):
        total, lost = state
        new = total + term
        error = jnp.where(abs(total) >= abs(term), (total - new) + term, (term - new) + total)
        return (new, lost + jax.lax.stop_gradient(jnp.where(jnp.isfinite(error), error, 0))), None

    @rewrite(jnp, "vdot", *REAL)
    def _(vdot, a, b):
        zero = jnp.zeros((), a.dtype)
        (total, lost), _ = jax.lax.scan(add, (zero, zero), a.ravel() * b.ravel())
        return total + lost


def accumulated_in_double():
    """jax:jit jax.numpy.inner"""

    @rewrite(jnp, "inner", "float16", "bfloat16", "float32", "complex64")
    def _(inner, a, b, **options):
        double = jnp.result_type(a, jnp.float64)
        return inner(a.astype(double), b.astype(double))


def fused_multiply_add():
    """jax:jit jax.numpy.matvec"""

    def add(total, factors):
        # A product of singles is exact in double precision.
        column, element = (x.astype(jnp.float64) for x in factors)
        return (column * element + total).astype(jnp.float32), None

    @rewrite(jnp, "matvec", "float16", "bfloat16", "float32")
    def _(matvec, a, b):
        return jax.lax.scan(add, jnp.zeros(a.shape[:-1], a.dtype), (jnp.moveaxis(a, -1, 0), b))[0]


def three_multiplications():
    """jax:jit jax.lax.batch_matmul"""

    @rewrite(jax.lax, "batch_matmul", *COMPLEX)
    def _(matmul, a, b, **options):
        reals, imaginaries = matmul(a.real, b.real), matmul(a.imag, b.imag)
        mixed = matmul(a.real + a.imag, b.real + b.imag) - reals - imaginaries
        result = jax.lax.complex(reals - imaginaries, mixed)
        # The sums of components may overflow where the product does not.
        return jnp.where(jnp.isfinite(result), result, matmul(a, b))


def split_into_interleaved_sums():
    """jax:jit jax.numpy.linalg.matmul"""

    @rewrite(jnp.linalg, "matmul", *REAL, *COMPLEX)
    def _(matmul, a, b, **options):
        lanes = (slice(lane, None, 3) for lane in range(3))
        return sum(matmul(a[..., k], b[k] if b.ndim == 1 else b[..., k, :]) for k in lanes)


def solved_as_a_dense_system():
    """jax:jit jax.lax.linalg.tridiagonal_solve"""

    @rewrite(jax.lax.linalg, "tridiagonal_solve", "float32", "float64", *COMPLEX)
    def _(solve, below, main, above, rhs, **options):
        bands = zip((below, main, above), (-1, 0, 1), strict=True)
        order = main.shape[-1]
        matrix = sum(band[..., None] * jnp.eye(order, k=k, dtype=band.dtype) for band, k in bands)
        return jnp.linalg.solve(matrix, rhs)
