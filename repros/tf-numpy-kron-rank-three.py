# tf.experimental.numpy.kron refuses a valid call.
# Seen on tensorflow 2.22.0, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import tensorflow as tf


def call(a, b):
    return tf.experimental.numpy.kron(a, b)


with tf.device("CPU:0"):
    a = tf.constant(np.array([[[1.0, 2.0], [3.0, 4.0]], [[5.0, 6.0], [7.0, 8.0]]], "float32"))
    b = tf.constant(np.array([[[11.0, 12.0], [13.0, 14.0]], [[15.0, 16.0], [17.0, 18.0]]], "float32"))
    expected = np.array([[[11.0, 12.0, 22.0, 24.0], [13.0, 14.0, 26.0, 28.0], [33.0, 36.0, 44.0, 48.0], [39.0, 42.0, 52.0, 56.0]], [[15.0, 16.0, 30.0, 32.0], [17.0, 18.0, 34.0, 36.0], [45.0, 48.0, 60.0, 64.0], [51.0, 54.0, 68.0, 72.0]], [[55.0, 60.0, 66.0, 72.0], [65.0, 70.0, 78.0, 84.0], [77.0, 84.0, 88.0, 96.0], [91.0, 98.0, 104.0, 112.0]], [[75.0, 80.0, 90.0, 96.0], [85.0, 90.0, 102.0, 108.0], [105.0, 112.0, 120.0, 128.0], [119.0, 126.0, 136.0, 144.0]]], "float64")
    print("expected: float32", expected.shape, expected.tolist(), flush=True)
    try:
        result = call(a, b)
    except Exception as error:
        print("observed:", type(error).__name__, error)
        raise
    observed = np.asarray(result.numpy())
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == tf.float32 and observed.shape == expected.shape
    bound = np.array([[[0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0]], [[0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0]], [[0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0]], [[0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0]]], "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
