# tf.linalg.tridiagonal_matmul accepts an invalid call.
# Seen on tensorflow 2.22.0, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import tensorflow as tf


def call(superdiag, maindiag, subdiag, rhs):
    return tf.linalg.tridiagonal_matmul(tf.concat([superdiag, maindiag, subdiag], -2), rhs)


with tf.device("CPU:0"):
    superdiag = tf.constant(np.array([[1.0]], "float32"))
    maindiag = tf.constant(np.array([[11.0], [12.0]], "float32"))
    subdiag = tf.constant(np.array([[21.0]], "float32"))
    rhs = tf.constant(np.array([[31.0]], "float32"))
    print("expected: an error, since each diagonal must be [..., 1, M] (got diagonals=[f32[1,1],f32[2,1],f32[1,1]])", flush=True)
    try:
        result = call(superdiag, maindiag, subdiag, rhs)
    except Exception as error:
        print("observed:", type(error).__name__, error)
        sys.exit(0)
    print("observed:", result)
    sys.exit(1)
