# A program of xla.dynamic_slice gives wrong values.
# Seen on tensorflow 2.22.0, xla, cpu. This script exits 0 once that is fixed.
# The first stage to go wrong is XLA.

import sys

import tensorflow as tf
import numpy as np
from tensorflow.compiler.tf2xla.python import xla


def call(x0, x1, x2):
    t0 = xla.dynamic_slice(x0, x1, tf.constant((5, 2, 1), x1.dtype))
    t1 = xla.dynamic_slice(t0, x2, tf.constant((5, 1, 1), x2.dtype))
    return [t1]


def observe(function):
    x0 = tf.constant(np.array([[[2.0], [1.0], [0.0]], [[-2.0], [-1.0], [-3.0]], [[-3.0], [-3.0], [-2.0]], [[2.0], [1.0], [3.0]], [[0.0], [1.0], [3.0]]], "float32"))
    x1 = tf.constant(np.array([1, 2, -2], "int64"))
    x2 = tf.constant(np.array([2, 9223372036854775807, -9223372036854775808], "int64"))
    results = function(x0, x1, x2)
    return results[0]


with tf.device("CPU:0"):
    expected = np.array([[[0.0]], [[-3.0]], [[-2.0]], [[3.0]], [[3.0]]], "float64")
    print("expected: float32", expected.tolist(), flush=True)
    print("eager:   ", np.asarray(observe(call).numpy()).tolist(), flush=True)
    result = observe(tf.function(call, autograph=False, reduce_retracing=True, jit_compile=True))
    observed = np.asarray(result.numpy())
    print("observed:", result.dtype, observed.tolist())
    right = result.dtype == tf.float32 and observed.shape == expected.shape
    bound = np.array([[[0.0]], [[0.0]], [[0.0]], [[0.0]], [[0.0]]], "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
