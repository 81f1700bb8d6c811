# The forward derivative of tf.experimental.numpy.kron kills the process.
# Seen on tensorflow 2.22.0, vmap, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import tensorflow as tf


def call(a, b):
    return tf.experimental.numpy.kron(a, b)


def jvp(function, arguments, tangents):
    with tf.autodiff.ForwardAccumulator(arguments, tangents) as accumulator:
        results = function(*arguments)
    return [tf.convert_to_tensor(tangent) for tangent in accumulator.jvp(results, "zero")]


def derivative(a, b, a_tangent):
    return jvp(lambda a: [call(a, b)], [a], [a_tangent])


def run(a, b, a_tangent):
    return tf.vectorized_map(lambda lane: derivative(a, lane[0], lane[1]), [b, a_tangent])


with tf.device("CPU:0"):
    a = tf.constant(np.zeros((0,), "float32"))
    b = tf.constant(np.array([[[[1.0, -4.0, 4.0], [3.0, 2.0, 3.0]], [[-3.0, 2.0, -3.0], [3.0, 4.0, -1.0]]], [[[1.0, -4.0, 4.0], [3.0, 2.0, 3.0]], [[-3.0, 2.0, -3.0], [3.0, 4.0, -1.0]]], [[[-1.0, 2.0, -1.0], [0.0, 0.0, 3.0]], [[3.0, -2.0, 0.0], [3.0, -1.0, 2.0]]], [[[-1.0, 2.0, -1.0], [0.0, 0.0, 3.0]], [[3.0, -2.0, 0.0], [3.0, -1.0, 2.0]]], [[[-1.0631394386291504, -1.7228217124938965, 0.06808920949697495], [0.896841287612915, 0.6855502128601074, -0.45344722270965576]], [[0.27512314915657043, 0.2084203064441681, -0.33656826615333557], [0.4692116379737854, -0.5998163819313049, -0.012198721058666706]]], [[[-1.0631394386291504, -1.7228217124938965, 0.06808920949697495], [0.896841287612915, 0.6855502128601074, -0.45344722270965576]], [[0.27512314915657043, 0.2084203064441681, -0.33656826615333557], [0.4692116379737854, -0.5998163819313049, -0.012198721058666706]]]], "float32"))
    a_tangent = tf.constant(np.zeros((6, 0), "float32"))
    expected = np.zeros((6, 2, 2, 0), "float64")
    print("expected: float32", expected.shape, expected.tolist(), flush=True)
    result = run(a, b, a_tangent)[0]
    observed = np.asarray(result.numpy())
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == tf.float32 and observed.shape == expected.shape
    bound = np.zeros((6, 2, 2, 0), "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
