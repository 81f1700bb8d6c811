# tf.range refuses a valid call.
# Seen on tensorflow 2.22.0, graph, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import tensorflow as tf


def call():
    return tf.range(-3, -2.5, 0.3333333333333333, tf.float16)


run = tf.function(call, autograph=False)


with tf.device("CPU:0"):
    expected = np.array([-3.0, -2.666015625], "float64")
    print("expected: float16", expected.shape, expected.tolist(), flush=True)
    try:
        result = run()
    except Exception as error:
        print("observed:", type(error).__name__, error)
        raise
    observed = np.asarray(result.numpy())
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == tf.float16 and observed.shape == expected.shape
    bound = np.array([0.00439453125, 0.00830078125], "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
