"""Correct rewrites of TensorFlow's functions. benchmarks/planting.py says how this file is read."""

import tensorflow as tf


def solved_from_the_last_row():
    """tensorflow:graph tf.linalg.LinearOperatorTridiag.solve"""
    solve = tf.linalg.LinearOperatorTridiag.solve

    def reversed_system(self, rhs):
        operator = tf.linalg.LinearOperatorTridiag(self.diagonals[..., ::-1, ::-1])
        return solve(operator, rhs[..., ::-1, :])[..., ::-1, :]

    tf.linalg.LinearOperatorTridiag.solve = reversed_system


def band_selected_by_a_mask():
    """tensorflow:graph tf.linalg.band_part"""
    band_part = tf.linalg.band_part

    def selected(input, **counts):
        inside = band_part(tf.ones_like(input, tf.bool), **counts)
        return tf.where(inside, input, tf.zeros_like(input))

    tf.linalg.band_part = selected
