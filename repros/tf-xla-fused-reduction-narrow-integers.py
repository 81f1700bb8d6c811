# A program of tf.math.square, tf.math.reduce_min gives wrong values.
# Seen on tensorflow 2.22.0, xla, cpu. This script exits 0 once that is fixed.
# The first stage to go wrong is XLA.

import sys

import tensorflow as tf
import numpy as np


def call(x0):
    t0 = tf.math.square(x0)
    t1 = tf.math.reduce_min(t0, None, False)
    return [t1]


def observe(function):
    x0 = tf.constant(np.array(np.resize([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61], (65, 65, 1)), "int8"))
    results = function(x0)
    return results[0]


with tf.device("CPU:0"):
    expected = np.array(-124, "int8")
    print("expected: int8", expected.tolist(), flush=True)
    print("eager:   ", np.asarray(observe(call).numpy()).tolist(), flush=True)
    result = observe(tf.function(call, autograph=False, reduce_retracing=True, jit_compile=True))
    observed = np.asarray(result.numpy())
    print("observed:", result.dtype, observed.tolist())
    right = result.dtype == tf.int8 and observed.shape == expected.shape
    sys.exit(0 if right and str(observed.tolist()) == str(expected.tolist()) else 1)
