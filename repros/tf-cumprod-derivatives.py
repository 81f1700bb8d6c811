# The forward-over-forward derivative of tf.math.reduce_prod gives wrong values.
# Seen on tensorflow 2.22.0, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import tensorflow as tf


def call(x):
    return tf.math.reduce_prod(x, None, False)


def jvp(function, arguments, tangents):
    with tf.autodiff.ForwardAccumulator(arguments, tangents) as accumulator:
        results = function(*arguments)
    return [tf.convert_to_tensor(tangent) for tangent in accumulator.jvp(results, "zero")]


def first_derivative(x, x_tangent):
    return jvp(lambda x: [call(x)], [x], [x_tangent])


def derivative(x, x_tangent, x_tangent2, x_tangent_tangent2):
    return jvp(lambda x, x_tangent: first_derivative(x, x_tangent), [x, x_tangent], [x_tangent2, x_tangent_tangent2])


with tf.device("CPU:0"):
    x = tf.constant(np.array([[[(3-4j)]], [[(4+1j)]], [[(-2-4j)]]], "complex64"))
    x_tangent = tf.constant(np.array([[[(-2+2j)]], [[(3+1j)]], [[(4+4j)]]], "complex64"))
    x_tangent2 = tf.constant(np.array([[[(2-3j)]], [[(-3+2j)]], [[(-3-2j)]]], "complex64"))
    x_tangent_tangent2 = tf.constant(np.array([[[(-4-3j)]], [[(3+4j)]], [[(1-3j)]]], "complex64"))
    expected = np.array((-207.99999998232573-12.000000014897338j), "complex128")
    print("expected: complex64", expected.shape, expected.tolist(), flush=True)
    result = derivative(x, x_tangent, x_tangent2, x_tangent_tangent2)[0]
    observed = np.asarray(result.numpy())
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == tf.complex64 and observed.shape == expected.shape
    bound = np.array(0.005956824024866504, "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
