# tf.raw_ops.MatrixSetDiagV2 is imprecise.
# Seen on tensorflow 2.22.0, xla, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import tensorflow as tf


def call(x, diagonal):
    return tf.raw_ops.MatrixSetDiagV2(input=x, diagonal=diagonal, k=0)


run = tf.function(call, autograph=False, jit_compile=True)


with tf.device("CPU:0"):
    x = tf.constant(np.array([[1.0, 1.0], [1.0, 1.0]], tf.bfloat16.as_numpy_dtype))
    diagonal = tf.constant(np.array([1.0, -5.877471754111438e-39], tf.bfloat16.as_numpy_dtype))
    expected = np.array([[1.0, 1.0], [1.0, -5.877471754111438e-39]], "float32")
    print("expected: bfloat16", expected.shape, expected.tolist(), flush=True)
    result = run(x, diagonal)
    observed = np.asarray(result.numpy()).astype("float32")
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == tf.bfloat16 and observed.shape == expected.shape
    sys.exit(0 if right and str(observed.tolist()) == str(expected.tolist()) else 1)
