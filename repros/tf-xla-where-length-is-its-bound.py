# A program of tf.where, tf.concat refuses a valid call.
# Seen on tensorflow 2.22.0, xla, cpu. This script exits 0 once that is fixed.
# The first stage to go wrong is XLA.

import tensorflow as tf
import numpy as np


def call(x0, x1, x2, x3, x4):
    t0 = tf.where(x0)
    t1 = tf.concat([t0, x1, x2, x3, x4], 1)
    return [t1]


def observe(function):
    x0 = tf.constant(np.array([0.0, 2.0, 3.0], "float32"))
    x1 = tf.constant(np.array([[11, 12], [13, 14]], "int64"))
    x2 = tf.constant(np.array([[21, 22], [23, 24]], "int64"))
    x3 = tf.constant(np.array([[31], [32]], "int64"))
    x4 = tf.constant(np.array([[41, 42], [43, 44]], "int64"))
    results = function(x0, x1, x2, x3, x4)
    return results


with tf.device("CPU:0"):
    print("expected: it returns", flush=True)
    observe(call)
    print("eager:    it returns", flush=True)
    try:
        observe(tf.function(call, autograph=False, reduce_retracing=True, jit_compile=True))
    except Exception as error:
        print("observed:", type(error).__name__, error)
        raise
