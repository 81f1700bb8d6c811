# The forward derivative of tf.linalg.LinearOperatorTridiag.solve gives wrong values.
# Seen on tensorflow 2.22.0, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import tensorflow as tf


def call(diagonals, rhs):
    return tf.linalg.LinearOperatorTridiag(diagonals).solve(rhs)


def jvp(function, arguments, tangents):
    with tf.autodiff.ForwardAccumulator(arguments, tangents) as accumulator:
        results = function(*arguments)
    return [tf.convert_to_tensor(tangent) for tangent in accumulator.jvp(results, "zero")]


def derivative(diagonals, rhs, diagonals_tangent, rhs_tangent):
    return jvp(lambda diagonals, rhs: [call(diagonals, rhs)], [diagonals, rhs], [diagonals_tangent, rhs_tangent])


with tf.device("CPU:0"):
    diagonals = tf.constant(np.array([[(3+1j)], [(27-4j)], [(4-4j)]], "complex128"))
    rhs = tf.constant(np.array([[(-3+4j)]], "complex128"))
    diagonals_tangent = tf.constant(np.array([[(-3+4j)], [(1+1j)], [(4-3j)]], "complex128"))
    rhs_tangent = tf.constant(np.array([[(-1+1j)]], "complex128"))
    expected = np.array([[(-0.03222917886581685+0.03231205801540471j)]], "complex128")
    print("expected: complex128", expected.shape, expected.tolist(), flush=True)
    result = derivative(diagonals, rhs, diagonals_tangent, rhs_tangent)[0]
    observed = np.asarray(result.numpy())
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == tf.complex128 and observed.shape == expected.shape
    bound = np.array([[8.405086932632669e-15]], "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
