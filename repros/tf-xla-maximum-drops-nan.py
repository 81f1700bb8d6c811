# xla.reduce_window gives wrong values.
# Seen on tensorflow 2.22.0, eager, cpu. This script exits 0 once that is fixed.

import sys

import tensorflow as tf
import numpy as np
from tensorflow.compiler.tf2xla.python import xla


def call(x):
    scalar = tf.TensorSpec([], x.dtype)
    step = tf.function(lambda a, b: tf.math.maximum(a, b), autograph=False)
    start = tf.constant(-np.inf, x.dtype)
    return xla.reduce_window(x, start, step.get_concrete_function(scalar, scalar), (4,), (1,), (1,), (1,), [(3, 1)])


with tf.device("CPU:0"):
    x = tf.constant(np.array([float("nan")], "float32"))
    expected = np.array([float("nan"), float("nan")], "float64")
    print("expected: float32", expected.shape, expected.tolist(), flush=True)
    result = call(x)
    observed = np.asarray(result.numpy())
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == tf.float32 and observed.shape == expected.shape
    bound = np.array([2.350988701644575e-38, 2.350988701644575e-38], "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all((abs(observed - expected) <= bound) | np.isinf(bound) | (observed == expected) | (np.isnan(observed) & np.isnan(expected))) else 1)
