# A program of tf.unique, tf.linalg.diag gives the wrong shape.
# Seen on tensorflow 2.22.0, xla, cpu. This script exits 0 once that is fixed.
# The first stage to go wrong is XLA.

import sys

import tensorflow as tf
import numpy as np


def call(x0):
    t0 = tf.unique(x0).y
    t1 = tf.linalg.diag(t0)
    return [t1]


def observe(function):
    x0 = tf.constant(np.array([1.0, 1.0, 2.0], "float32"))
    results = function(x0)
    return results[0]


with tf.device("CPU:0"):
    expected = np.array([[1.0, 0.0], [0.0, 2.0]], "float64")
    print("expected: float32", expected.tolist(), flush=True)
    print("eager:   ", np.asarray(observe(call).numpy()).tolist(), flush=True)
    result = observe(tf.function(call, autograph=False, reduce_retracing=True, jit_compile=True))
    observed = np.asarray(result.numpy())
    print("observed:", result.dtype, observed.tolist())
    right = result.dtype == tf.float32 and observed.shape == expected.shape
    bound = np.array([[0.0, 0.0], [0.0, 0.0]], "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
