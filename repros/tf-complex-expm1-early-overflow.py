# tf.math.expm1 gives wrong values.
# Seen on tensorflow 2.22.0, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import tensorflow as tf


def call(x):
    return tf.math.expm1(x)


with tf.device("CPU:0"):
    x = tf.constant(np.array([(709.34+1.969j)], "complex128"))
    expected = np.array([(-4.4772811940873277e+307+1.0643027742579664e+308j)], "complex128")
    print("expected: complex128", expected.shape, expected.tolist(), flush=True)
    result = call(x)
    observed = np.asarray(result.numpy())
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == tf.complex128 and observed.shape == expected.shape
    bound = np.array([4.8163147785852074e+293], "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
