"""Bugs to plant in TensorFlow's dense ops. benchmarks/planting.py says how this file is read."""

import tensorflow as tf


def log_of_the_product():
    """tensorflow:eager logdet/tf.linalg.logdet/values/wrong-values/huge"""
    tf.linalg.logdet = lambda a: (
        2
        * tf.math.log(tf.reduce_prod(tf.math.real(tf.linalg.diag_part(tf.linalg.cholesky(a))), -1))
    )


def adjoint_of_an_upper_band_is_a_transpose():
    """tensorflow:eager
    banded_triangular_solve/tf.linalg.banded_triangular_solve/values/wrong-values
    """
    solve = tf.linalg.banded_triangular_solve

    def unconjugated(bands, b, lower, adjoint):
        bands = tf.math.conj(bands) if adjoint and not lower else bands
        return solve(bands, b, lower=lower, adjoint=adjoint)

    tf.linalg.banded_triangular_solve = unconjugated


def complete_q_is_padded_with_zeros():
    """tensorflow:eager qr/tf.raw_ops.Qr/values/wrong-values"""
    qr = tf.raw_ops.Qr

    def padded(input, full_matrices):
        q, r = qr(input=input, full_matrices=full_matrices)
        return q * tf.cast(tf.range(tf.shape(q)[-1]) < tf.shape(input)[-1], q.dtype), r

    tf.raw_ops.Qr = padded


def ridge_in_the_normal_equations():
    """tensorflow:eager lstsq/tf.linalg.lstsq/values/imprecise"""
    lstsq = tf.linalg.lstsq
    tf.linalg.lstsq = lambda a, b, fast=True: lstsq(a, b, 1e-12 * fast, fast)


def broadcast_factor_has_a_mean_gradient():
    """tensorflow:eager
    triangular_solve/tf.linalg.triangular_solve/gradients/wrong-values/reverse
    """
    solve = tf.linalg.triangular_solve

    def averaged(a, b, **flags):
        if a.shape.rank == 2 and b.shape.rank == 3 and b.shape[0]:
            a = tf.stop_gradient(a) + (a - tf.stop_gradient(a)) / b.shape[0]
        return solve(a, b, **flags)

    tf.linalg.triangular_solve = averaged
