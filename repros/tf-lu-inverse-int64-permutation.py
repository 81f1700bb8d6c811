# tf.linalg.lu_matrix_inverse refuses a valid call.
# Seen on tensorflow 2.22.0, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import tensorflow as tf


def call(a):
    lu, order = tf.linalg.lu(a, tf.int64)
    return tf.linalg.lu_matrix_inverse(lu, order)


with tf.device("CPU:0"):
    a = tf.constant(np.array([[[8.0]]], "float32"))
    expected = np.array([[[0.125]]], "float64")
    print("expected: float32", expected.shape, expected.tolist(), flush=True)
    try:
        result = call(a)
    except Exception as error:
        print("observed:", type(error).__name__, error)
        raise
    observed = np.asarray(result.numpy())
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == tf.float32 and observed.shape == expected.shape
    bound = np.array([[[2.235178180050535e-07]]], "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
