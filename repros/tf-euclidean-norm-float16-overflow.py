# tf.math.reduce_euclidean_norm gives wrong values.
# Seen on tensorflow 2.22.0, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import tensorflow as tf


def call(x):
    return tf.math.reduce_euclidean_norm(x, (0,), False)


with tf.device("CPU:0"):
    x = tf.constant(np.array([256.0], "float16"))
    expected = np.array(256.0, "float64")
    print("expected: float16", expected.shape, expected.tolist(), flush=True)
    result = call(x)
    observed = np.asarray(result.numpy())
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == tf.float16 and observed.shape == expected.shape
    bound = np.array(1.7633216781601166, "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
