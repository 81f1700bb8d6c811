"""Bugs to plant in TensorFlow. benchmarks/planting.py says how this file is read."""

import tensorflow as tf
from tensorflow.python.ops.control_flow_util import GraphOrParentsInXlaContext


def replace(owner, name):
    """The decorated function takes the place of `owner.name`, and is given the real one first."""
    real = getattr(owner, name)

    def plant(function):
        setattr(owner, name, lambda *arguments, **options: function(real, *arguments, **options))

    return plant


def square_matrices_only():
    """tensorflow:eager matrix_set_diag/tf.linalg.set_diag/values/rejects-valid"""

    @replace(tf.linalg, "set_diag")
    def _(set_diag, x, diagonal, **options):
        if x.shape[-1] != x.shape[-2]:
            raise ValueError("[bold]input[/nonsense] must be square \x1b[2J")
        return set_diag(x, diagonal, **options)


def alignment_ignored():
    """tensorflow:eager matrix_diag_part/tf.linalg.diag_part/values/wrong-values"""
    replace(tf.linalg, "diag_part")(lambda part, x, align=None, **options: part(x, **options))


def negative_zero_lost():
    """tensorflow:eager matrix_set_diag/tf.raw_ops.MatrixSetDiagV3/values/imprecise"""

    @replace(tf.raw_ops, "MatrixSetDiagV3")
    def _(set_diag, diagonal, **options):
        if diagonal.dtype.is_floating:
            bits = tf.bitcast(diagonal, f"int{8 * diagonal.dtype.size}")
            diagonal = tf.where(bits == bits.dtype.min, tf.zeros_like(diagonal), diagonal)
        return set_diag(diagonal=diagonal, **options)


def padding_ignored_below_the_diagonal():
    """tensorflow:eager matrix_diag_part/tf.raw_ops.MatrixDiagPartV3/values/wrong-values"""

    @replace(tf.raw_ops, "MatrixDiagPartV3")
    def _(part, k, padding_value, **options):
        below = isinstance(k, tuple) and k[1] < 0
        padding = tf.zeros_like(padding_value) if below else padding_value
        return part(k=k, padding_value=padding, **options)


def corner_read_and_multiplied_by_zero():
    """tensorflow:eager tridiagonal_matmul/tf.raw_ops.TridiagonalMatMul/values/wrong-values"""

    @replace(tf.raw_ops, "TridiagonalMatMul")
    def _(product, subdiag, **options):
        result = product(subdiag=subdiag, **options)
        corner = 0 * subdiag[..., :1]
        return tf.concat([result[..., :1, :] + corner, result[..., 1:, :]], -2)


def batched_eye_is_square():
    """tensorflow:eager eye/tf.eye/values/wrong-shape"""

    @replace(tf, "eye")
    def _(eye, rows, cols=None, batch=None, dtype=tf.float32):
        return eye(rows, None if isinstance(batch, list) and len(batch) > 1 else cols, batch, dtype)


def adjoint_flag_only_transposes_a_batch():
    """tensorflow:eager matmul/tf.raw_ops.BatchMatMulV2/values/wrong-values"""

    @replace(tf.raw_ops, "BatchMatMulV2")
    def _(matmul, x, y, adj_x=False, adj_y=False):
        both = adj_x and adj_y and y.dtype.is_complex and y.shape.rank > 2
        return matmul(x=x, y=tf.math.conj(y) if both else y, adj_x=adj_x, adj_y=adj_y)


def band_one_too_wide_under_xla():
    """tensorflow:xla matrix_band_part/tf.raw_ops.MatrixBandPart/values/wrong-values"""

    @replace(tf.raw_ops, "MatrixBandPart")
    def _(band_part, input, num_lower, num_upper):
        compiling = GraphOrParentsInXlaContext(tf.compat.v1.get_default_graph())
        if compiling and tf.get_static_value(num_upper) == 1:
            num_upper += 1
        return band_part(input=input, num_lower=num_lower, num_upper=num_upper)


def gradient_not_summed_over_a_broadcast():
    """tensorflow:eager matmul/tf.raw_ops.BatchMatMulV3/gradients/wrong-shape/reverse"""

    @replace(tf.raw_ops, "BatchMatMulV3")
    def _(matmul, x, y, **options):
        if not x.shape.rank == y.shape.rank > 2:
            return matmul(x=x, y=y, **options)
        batch = [n if n != 1 else m for m, n in zip(x.shape[:-2], y.shape[:-2], strict=True)]
        shape = [*batch, *y.shape[-2:]]
        stretched = tf.custom_gradient(lambda y: (tf.broadcast_to(y, shape), lambda g: g))
        return matmul(x=x, y=stretched(y), **options)


def half_gradient_is_single():
    """tensorflow:eager diag_embed/tf.raw_ops.Diag/gradients/wrong-dtype/reverse"""
    widened = tf.custom_gradient(lambda x: (tf.identity(x), lambda g: tf.cast(g, tf.float32)))

    @replace(tf.raw_ops, "Diag")
    def _(diag, diagonal):
        return diag(diagonal=widened(diagonal) if diagonal.dtype == tf.float16 else diagonal)


def double_gradient_through_single():
    """tensorflow:graph trace/tf.linalg.trace/gradients/imprecise/reverse"""

    @tf.custom_gradient
    def narrowing(x):
        return tf.identity(x), lambda g: tf.cast(tf.cast(g, tf.float32), tf.float64)

    replace(tf.linalg, "trace")(lambda trace, x: trace(narrowing(x) if x.dtype == "float64" else x))


def longer_operand_is_cut():
    """tensorflow:eager matmul/tf.raw_ops.MatMul/rejection/accepts-invalid/contracted-sizes-match"""

    @replace(tf.raw_ops, "MatMul")
    def _(matmul, a, b, **flags):
        if a.shape.rank == b.shape.rank == 2 and flags == {"transpose_b": True}:
            b = b[:, : a.shape[1]]
        return matmul(a=a, b=b, **flags)


def unknown_size_inferred_as_one():
    """tensorflow:graph matrix_band_part/tf.linalg.band_part/shapes/wrong-shape"""

    @replace(tf.linalg, "band_part")
    def _(band_part, **arguments):
        result = band_part(**arguments)
        if result.shape.rank and result.shape[-1] is None:
            result.set_shape([*result.shape[:-1], 1])
        return result


def unknown_rank_adds_to_the_diagonal():
    """tensorflow:graph
    matrix_set_diag/tf.raw_ops.MatrixSetDiag/shapes/wrong-values/traced-values
    """

    @replace(tf.raw_ops, "MatrixSetDiag")
    def _(set_diag, input, diagonal):
        if input.shape.rank is None and input.dtype.is_floating:
            diagonal += tf.linalg.diag_part(input)
        return set_diag(input=input, diagonal=diagonal)
