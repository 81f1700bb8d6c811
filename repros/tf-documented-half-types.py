# tf.linalg.det refuses a valid call.
# Seen on tensorflow 2.22.0, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import tensorflow as tf


def call(a):
    return tf.linalg.det(a)


with tf.device("CPU:0"):
    a = tf.constant(np.array([[3.0]], "float16"))
    expected = np.array(3.0000000000000004, "float64")
    print("expected: float16", expected.shape, expected.tolist(), flush=True)
    try:
        result = call(a)
    except Exception as error:
        print("observed:", type(error).__name__, error)
        raise
    observed = np.asarray(result.numpy())
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == tf.float16 and observed.shape == expected.shape
    bound = np.array(0.09358076899153703, "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
