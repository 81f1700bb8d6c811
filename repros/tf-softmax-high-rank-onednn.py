# tf.nn.softmax refuses a valid call.
# Seen on tensorflow 2.22.0, graph, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import tensorflow as tf


def call(x):
    return tf.nn.softmax(x, axis=-6)


run = tf.function(call, autograph=False)


with tf.device("CPU:0"):
    x = tf.constant(np.array([[[[[[[0.1257302165031433]]]]]]], "float32"))
    expected = np.array([[[[[[[1.0]]]]]]], "float64")
    print("expected: float32", expected.shape, expected.tolist(), flush=True)
    try:
        result = run(x)
    except Exception as error:
        print("observed:", type(error).__name__, error)
        raise
    observed = np.asarray(result.numpy())
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == tf.float32 and observed.shape == expected.shape
    bound = np.array([[[[[[[1.1924418856215687e-06]]]]]]], "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
