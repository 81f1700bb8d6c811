# tf.linalg.svd accepts an invalid call.
# Seen on tensorflow 2.22.0, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import tensorflow as tf


def call(a):
    return tf.linalg.svd(a, compute_uv=False)


with tf.device("CPU:0"):
    a = tf.constant(np.array([[complex(float("inf"), 0.0)]], "complex64"))
    print("expected: an error or a NaN, since the entries that are read must be finite (got values='infinite-entry')", flush=True)
    try:
        result = call(a)
    except Exception as error:
        print("observed:", type(error).__name__, error)
        sys.exit(0)
    print("observed:", result)
    finite = all(np.isfinite(np.asarray(x.numpy())).all() for x in [result])
    sys.exit(1 if finite else 0)
