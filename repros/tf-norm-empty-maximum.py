# tf.norm gives wrong values.
# Seen on tensorflow 2.22.0, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import tensorflow as tf


def call(a):
    return tf.norm(a, 1, (-2, -1), False)


with tf.device("CPU:0"):
    a = tf.constant(np.zeros((0, 0), "float32"))
    expected = np.array(0.0, "float64")
    print("expected: float32", expected.shape, expected.tolist(), flush=True)
    result = call(a)
    observed = np.asarray(result.numpy())
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == tf.float32 and observed.shape == expected.shape
    bound = np.array(0.0, "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
