# tf.gather accepts an invalid call.
# Seen on tensorflow 2.22.0, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import tensorflow as tf


def call(x, indices):
    return tf.gather(x, indices, axis=0, batch_dims=2)


with tf.device("CPU:0"):
    x = tf.constant(np.array([[1.0], [2.0], [3.0], [4.0], [5.0]], "float32"))
    indices = tf.constant(np.array([0, 0], "int32"))
    print("expected: an error, since the batch axes must be axes of the indices, and precede those indexed (got batch_dims=2, axis=0, indices=s32[2])", flush=True)
    try:
        result = call(x, indices)
    except Exception as error:
        print("observed:", type(error).__name__, error)
        sys.exit(0)
    print("observed:", result)
    sys.exit(1)
