# tf.nn.softmax gives wrong values.
# Seen on tensorflow 2.22.0, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import tensorflow as tf


def call(x):
    return tf.nn.softmax(x, axis=1)


with tf.device("CPU:0"):
    x = tf.constant(np.array([[[[float("nan")]], [[1.0]]]], "float32"))
    expected = np.array([[[[float("nan")]], [[float("nan")]]]], "float64")
    print("expected: float32", expected.shape, expected.tolist(), flush=True)
    result = call(x)
    observed = np.asarray(result.numpy())
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == tf.float32 and observed.shape == expected.shape
    bound = np.array([[[[0.0]], [[0.0]]]], "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all((abs(observed - expected) <= bound) | np.isinf(bound) | (observed == expected) | (np.isnan(observed) & np.isnan(expected))) else 1)
