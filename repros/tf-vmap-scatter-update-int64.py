# tf.tensor_scatter_nd_update refuses a valid call.
# Seen on tensorflow 2.22.0, vmap, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import tensorflow as tf


def call(x, indices, updates):
    return tf.tensor_scatter_nd_update(x, indices, updates)


def run(x, indices, updates):
    return tf.vectorized_map(lambda lane: call(lane[0], lane[1], updates), [x, indices])


with tf.device("CPU:0"):
    x = tf.constant(np.array([[[-2.0, -4.0]], [[-2.0, -4.0]], [[3.0, -3.0]], [[3.0, -3.0]], [[0.320068359375, 0.7451171875]], [[0.320068359375, 0.7451171875]]], "float16"))
    indices = tf.constant(np.array([[[[0]]], [[[0]]], [[[0]]], [[[0]]], [[[0]]], [[[0]]]], "int64"))
    updates = tf.constant(np.array([[[4.0, -3.0]]], "float16"))
    expected = np.array([[[4.0, -3.0]], [[4.0, -3.0]], [[4.0, -3.0]], [[4.0, -3.0]], [[4.0, -3.0]], [[4.0, -3.0]]], "float16")
    print("expected: float16", expected.shape, expected.tolist(), flush=True)
    try:
        result = run(x, indices, updates)
    except Exception as error:
        print("observed:", type(error).__name__, error)
        raise
    observed = np.asarray(result.numpy())
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == tf.float16 and observed.shape == expected.shape
    sys.exit(0 if right and str(observed.tolist()) == str(expected.tolist()) else 1)
