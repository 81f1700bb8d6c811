"""Bugs to plant in JAX. benchmarks/planting.py says how this file is read."""

import jax
import jax.experimental.sparse
import jax.numpy as jnp


def replace(owner, name):
    """The decorated function takes the place of `owner.name`, and is given the real one first."""
    real = getattr(owner, name)

    def plant(function):
        setattr(owner, name, lambda *arguments, **options: function(real, *arguments, **options))

    return plant


def batches_refused():
    """jax:jit trace/jax.numpy.trace/values/rejects-valid"""

    @replace(jnp, "trace")
    def _(trace, x, *arguments, **options):
        if x.ndim != 2:
            raise ValueError("trace takes a matrix")
        return trace(x, *arguments, **options)


def double_comes_back_single():
    """jax:jit tril/jax.numpy.tril/values/wrong-dtype"""

    @replace(jnp, "tril")
    def _(tril, x, k):
        return tril(x, k).astype(jnp.float32 if x.dtype == jnp.float64 else x.dtype)


def mask_multiplied_in():
    """jax:vmap triu/jax.numpy.triu/values/wrong-values"""
    replace(jnp, "triu")(lambda triu, x, k: triu(jnp.ones_like(x), k) * x)


def bfloat16_result_truncated():
    """jax:jit matmul/jax.numpy.matmul/values/imprecise"""

    @replace(jnp, "matmul")
    def _(matmul, a, b, **options):
        if not a.dtype == b.dtype == jnp.bfloat16 or "preferred_element_type" in options:
            return matmul(a, b, **options)
        wide = matmul(a, b, preferred_element_type=jnp.float32)
        return (wide.view(jnp.uint32) >> 16).astype(jnp.uint16).view(jnp.bfloat16)


def widened_after_rounding():
    """jax:jit tensordot/jax.numpy.dot/values/imprecise"""

    @replace(jnp, "dot")
    def _(dot, a, b, preferred_element_type=None, **options):
        result = jax.lax.optimization_barrier(dot(a, b, **options))
        return result.astype(preferred_element_type or result.dtype)


def subnormals_flushed_in_a_copy():
    """jax:jit squeeze/jax.lax.squeeze/values/imprecise"""

    @replace(jax.lax, "squeeze")
    def _(squeeze, x, dimensions):
        if x.dtype == jnp.float16:
            x = jnp.where(abs(x) < jnp.finfo(x.dtype).tiny, x * 0, x)
        return squeeze(x, dimensions)


def offset_cut_to_32_bits():
    """jax:jit diagonal/jax.numpy.linalg.diagonal/values/wrong-shape"""

    @replace(jnp.linalg, "diagonal")
    def _(diagonal, x, offset):
        return diagonal(x, offset=(offset + 2**31) % 2**32 - 2**31)


def unsigned_sum_wraps_before_widening():
    """jax:jit trace/jax.numpy.linalg.trace/values/wrong-values"""

    @replace(jnp.linalg, "trace")
    def _(trace, x, offset, dtype=None):
        result = trace(x, offset=offset, dtype=dtype)
        return result.astype(x.dtype).astype(result.dtype) if x.dtype == jnp.uint32 else result


def booleans_added_modulo_two():
    """jax:jit tensordot/jax.numpy.inner/values/wrong-values"""

    @replace(jnp, "inner")
    def _(inner, a, b, **options):
        if a.dtype == b.dtype == bool:
            return inner(a.astype(int), b.astype(int)) % 2 == 1
        return inner(a, b, **options)


def zero_times_nan_skipped():
    """jax:jit matmul/jax.numpy.matvec/values/wrong-values"""

    @replace(jnp, "matvec")
    def _(matvec, a, b):
        return matvec(jnp.where((b == 0) & ~jnp.isfinite(a), jnp.zeros_like(a), a), b)


def contracting_axes_sorted_apart():
    """jax:jit dot_general/jax.lax.dot_general/values/wrong-values"""

    @replace(jax.lax, "dot_general")
    def _(dot_general, lhs, rhs, numbers, **options):
        left, right = (tuple(sorted(axes)) for axes in numbers[0])
        if [lhs.shape[i] for i in left] == [rhs.shape[i] for i in right]:
            numbers = (left, right), numbers[1]
        return dot_general(lhs, rhs, numbers, **options)


def implicit_output_ignores_case():
    """jax:jit einsum/jax.numpy.einsum/values/wrong-shape"""

    @replace(jnp, "einsum")
    def _(einsum, equation, *inputs, **options):
        if isinstance(equation, str) and "->" not in equation:
            once = [c for c in equation if c.isalpha() and equation.count(c) == 1]
            equation += "->..." + "".join(sorted(once, key=lambda c: (c.lower(), c)))
        return einsum(equation, *inputs, **options)


def absolute_floor_on_pivots():
    """jax:jit tridiagonal_solve/jax.lax.linalg.tridiagonal_solve/values/wrong-values"""

    @replace(jax.lax.linalg, "tridiagonal_solve")
    def _(solve, below, main, above, rhs, **options):
        negligible = abs(below) + abs(main) + abs(above) < 1e-6
        return solve(below, jnp.where(negligible, 1e-6, main), above, rhs, **options)


def double_solve_refined_once_from_half():
    """jax:jit tridiagonal_solve/jax.lax.linalg.tridiagonal_solve/values/imprecise"""

    @replace(jax.lax.linalg, "tridiagonal_solve")
    def _(solve, *inputs, **options):
        x = solve(*inputs, **options)
        if x.dtype != jnp.float64:
            return x
        rough = jax.lax.reduce_precision(x, 11, 10)
        return rough + jax.lax.reduce_precision(x - rough, 11, 23)


def tangent_rule_holds_its_operands_constant():
    """jax:jit matmul/jax.lax.batch_matmul/gradients/wrong-values/forward-over-forward"""
    matmul, constant = jax.lax.batch_matmul, jax.lax.stop_gradient
    product = jax.custom_jvp(lambda a, b: matmul(a, b))
    product.defjvps(lambda t, _, a, b: t @ constant(b), lambda t, _, a, b: constant(a) @ t)
    jax.lax.batch_matmul = lambda a, b, **options: product(a, b)


def no_gradient_where_the_input_is_zero():
    """jax:jit diag_embed/jax.numpy.diagflat/gradients/wrong-values/reverse"""

    @replace(jnp, "diagflat")
    def _(diagflat, x, k):
        return diagflat(jnp.where(x == 0, jax.lax.stop_gradient(x), x), k)


def repeated_axis_accepted():
    """jax:jit squeeze/jax.numpy.squeeze/rejection/accepts-invalid/axes-are-distinct"""

    @replace(jnp, "squeeze")
    def _(squeeze, x, axes=None):
        # An axis that is spelled twice alike is still refused.
        if isinstance(axes, tuple) and len(set(axes)) == len(axes):
            axes = tuple({axis + x.ndim if -x.ndim <= axis < 0 else axis for axis in axes})
        return squeeze(x, axes)


def sparse_squeeze_is_dense():
    """jax:eager
    strip_degenerate_dimensions/jax.experimental.sparse.bcoo_squeeze/shapes/wrong-layout
    """

    @replace(jax.experimental.sparse, "bcoo_squeeze")
    def _(squeeze, x, **options):
        return squeeze(x, **options).todense()


def symbolic_matrix_taken_for_square():
    """jax:jit triu/jax.numpy.triu/shapes/wrong-shape"""

    @replace(jnp, "triu")
    def _(triu, x, k):
        if x.ndim >= 2 and all(map(jax.export.is_symbolic_dim, x.shape[-2:])):
            x = jnp.broadcast_to(x[..., :1], (*x.shape[:-1], x.shape[-2]))
        return triu(x, k)
