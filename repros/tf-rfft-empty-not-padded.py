# tf.signal.irfft3d gives wrong values.
# Seen on tensorflow 2.22.0, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import tensorflow as tf


def call(x):
    return tf.signal.irfft3d(x, fft_length=[1, 1, 1])


with tf.device("CPU:0"):
    x = tf.constant(np.zeros((0, 1, 1), "complex64"))
    expected = np.array([[[0.0]]], "float64")
    print("expected: float32", expected.shape, expected.tolist(), flush=True)
    result = call(x)
    observed = np.asarray(result.numpy())
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == tf.float32 and observed.shape == expected.shape
    bound = np.array([[[1.6456920911512025e-37]]], "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
