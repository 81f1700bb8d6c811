# A program of tf.where, xla.dynamic_slice gives wrong values.
# Seen on tensorflow 2.22.0, xla, cpu. This script exits 0 once that is fixed.
# The first stage to go wrong is XLA.

import sys

import tensorflow as tf
import numpy as np
from tensorflow.compiler.tf2xla.python import xla


def call(x0, x1):
    t0 = tf.where(x0)
    t1 = xla.dynamic_slice(t0, x1, tf.constant((20, 4), x1.dtype))
    return [t1]


def observe(function):
    x0 = tf.constant(np.array([[[[[[[22, 0, 206, 250, 0], [0, 16, 109, 0, 0], [14, 0, 0, 0, 0], [0, 0, 0, 0, 0], [117, 253, 0, 0, 0], [0, 0, 0, 77, 0], [0, 0, 186, 0, 0], [0, 0, 0, 10, 0]]], [[[0, 0, 0, 3, 0], [0, 0, 0, 0, 0], [0, 0, 0, 0, 0], [0, 0, 0, 0, 178], [0, 0, 0, 0, 0], [0, 0, 0, 188, 0], [172, 0, 181, 0, 100], [0, 0, 0, 0, 77]]]], [[[[0, 0, 172, 85, 0], [0, 0, 0, 0, 0], [0, 0, 0, 0, 0], [0, 137, 77, 0, 0], [0, 0, 154, 0, 0], [0, 0, 0, 0, 0], [0, 0, 0, 49, 0], [0, 0, 0, 0, 0]]], [[[0, 0, 123, 0, 164], [0, 53, 0, 0, 0], [179, 0, 74, 92, 0], [0, 0, 106, 0, 172], [0, 57, 0, 0, 0], [210, 0, 20, 11, 197], [0, 227, 0, 0, 0], [217, 0, 226, 0, 0]]]]]]], "uint8"))
    x1 = tf.constant(np.array([36, 4], "int32"))
    results = function(x0, x1)
    return results[0]


with tf.device("CPU:0"):
    expected = np.array(0, "int64")
    print("expected: int64 at [0, 0]", expected.tolist(), flush=True)
    print("eager:   ", np.asarray(observe(call).numpy())[0, 0].tolist(), flush=True)
    result = observe(tf.function(call, autograph=False, reduce_retracing=True, jit_compile=True))
    observed = np.asarray(result.numpy())[0, 0]
    print("observed:", result.dtype, observed.tolist())
    right = result.dtype == tf.int64 and observed.shape == expected.shape
    sys.exit(0 if right and str(observed.tolist()) == str(expected.tolist()) else 1)
