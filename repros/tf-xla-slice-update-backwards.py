# tf.raw_ops.TensorStridedSliceUpdate gives wrong values.
# Seen on tensorflow 2.22.0, xla, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import tensorflow as tf


def call(x, source):
    return tf.raw_ops.TensorStridedSliceUpdate(input=x, value=source, begin=tf.constant([0, 0, 32], tf.int64), end=tf.constant([0, 0, 0], tf.int64), strides=tf.constant([1, 1, -1], tf.int64), ellipsis_mask=1, new_axis_mask=2)


run = tf.function(call, autograph=False, jit_compile=True)


with tf.device("CPU:0"):
    x = tf.constant(np.array([1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 10.0, 11.0, 12.0, 13.0, 14.0, 15.0, 16.0, 17.0, 18.0, 19.0, 20.0, 21.0, 22.0, 23.0, 24.0, 25.0, 26.0, 27.0, 28.0, 29.0, 30.0, 31.0, 32.0, 33.0], "float32"))
    source = tf.constant(np.array([[11.0, 12.0, 13.0, 14.0, 15.0, 16.0, 17.0, 18.0, 19.0, 20.0, 21.0, 22.0, 23.0, 24.0, 25.0, 26.0, 27.0, 28.0, 29.0, 30.0, 31.0, 32.0, 33.0, 34.0, 35.0, 36.0, 37.0, 38.0, 39.0, 40.0, 41.0, 42.0]], "float32"))
    expected = np.array([1.0, 42.0, 41.0, 40.0, 39.0, 38.0, 37.0, 36.0, 35.0, 34.0, 33.0, 32.0, 31.0, 30.0, 29.0, 28.0, 27.0, 26.0, 25.0, 24.0, 23.0, 22.0, 21.0, 20.0, 19.0, 18.0, 17.0, 16.0, 15.0, 14.0, 13.0, 12.0, 11.0], "float32")
    print("expected: float32", expected.shape, expected.tolist(), flush=True)
    result = run(x, source)
    observed = np.asarray(result.numpy())
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == tf.float32 and observed.shape == expected.shape
    sys.exit(0 if right and str(observed.tolist()) == str(expected.tolist()) else 1)
