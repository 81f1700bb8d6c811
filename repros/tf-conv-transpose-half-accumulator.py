# tf.nn.conv2d_transpose is imprecise.
# Seen on tensorflow 2.22.0, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import tensorflow as tf


def call(x, w):
    x = tf.transpose(x, [0, 2, 3, 1])
    w = tf.transpose(w, [2, 3, 1, 0])
    return tf.transpose(tf.nn.conv2d_transpose(x, w, [1, 3, 2, 2], [3, 2], "SAME", data_format="NHWC", dilations=[1, 1]), [0, 3, 1, 2])


with tf.device("CPU:0"):
    x = tf.constant(np.array([[[[2.0078125]], [[-0.02154541015625]]]], "float16"))
    w = tf.constant(np.array([[[[1.0]], [[0.1151123046875]]], [[[1.0]], [[1.0]]]], "float16"))
    expected = np.array([[[[1.98626708984375, 0.0], [0.0, 0.0], [0.0, 0.0]], [[0.2095785140991211, 0.0], [0.0, 0.0], [0.0, 0.0]]]], "float64")
    print("expected: float16", expected.shape, expected.tolist(), flush=True)
    result = call(x, w)
    observed = np.asarray(result.numpy())
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == tf.float16 and observed.shape == expected.shape
    bound = np.array([[[[0.0009701586185554506, 5.960464477539063e-08], [5.960464477539063e-08, 5.960464477539063e-08], [5.960464477539063e-08, 5.960464477539063e-08]], [[0.0001024229987224968, 5.960464477539063e-08], [5.960464477539063e-08, 5.960464477539063e-08], [5.960464477539063e-08, 5.960464477539063e-08]]]], "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
