# A program of tf.boolean_mask, tf.Tensor.__getitem__ gives wrong values.
# Seen on tensorflow 2.22.0, xla, cpu. This script exits 0 once that is fixed.
# The first stage to go wrong is XLA.

import sys

import tensorflow as tf
import numpy as np


def call(x0, x1):
    t0 = tf.boolean_mask(x1, x0, axis=0)
    t1 = t0[-215]
    return [t1]


def observe(function):
    x0 = tf.constant(np.array([[[[[False, True, True], [False, True, True], [True, True, True]], [[True, True, True], [False, True, True], [False, True, True]], [[True, True, True], [True, True, True], [True, True, True]]], [[[True, True, True], [True, True, True], [True, True, True]], [[True, True, False], [True, True, True], [True, True, True]], [[True, True, True], [False, True, True], [True, False, True]]]], [[[[True, True, True], [False, True, False], [True, True, False]], [[True, True, True], [True, True, True], [False, False, True]], [[True, True, True], [True, True, True], [False, True, True]]], [[[True, False, True], [True, True, True], [False, True, True]], [[False, True, False], [True, False, False], [True, False, False]], [[True, True, True], [True, True, True], [True, True, True]]]], [[[[False, True, True], [True, True, True], [True, False, True]], [[True, True, True], [False, True, True], [True, False, False]], [[True, True, True], [True, True, False], [False, True, True]]], [[[True, True, True], [True, True, True], [True, True, True]], [[True, True, False], [True, True, True], [True, True, False]], [[True, False, True], [True, False, True], [False, False, False]]]], [[[[True, True, True], [True, True, False], [False, True, True]], [[True, False, False], [True, True, True], [True, True, True]], [[True, True, True], [True, True, True], [True, True, False]]], [[[False, True, True], [False, False, True], [False, True, True]], [[True, False, True], [True, True, True], [True, True, True]], [[True, True, False], [True, False, True], [True, True, False]]]], [[[[True, True, True], [True, True, True], [True, True, True]], [[False, True, True], [True, True, False], [True, False, True]], [[True, True, True], [True, True, True], [True, True, True]]], [[[True, True, False], [True, True, True], [True, True, True]], [[False, True, True], [True, False, True], [True, True, True]], [[True, True, True], [True, True, True], [True, True, True]]]]], "bool"))
    x1 = tf.constant(np.array(np.resize([1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 10.0, 11.0, 12.0, 13.0, 14.0, 15.0, 16.0, 17.0, 18.0, 19.0, 20.0, 21.0, 22.0, 23.0, 24.0, 25.0, 26.0, 27.0, 28.0, 29.0, 30.0, 31.0, 32.0, 33.0, 34.0, 35.0, 36.0, 37.0, 38.0, 39.0, 40.0, 41.0, 42.0, 43.0, 44.0, 45.0, 46.0, 47.0, 48.0, 49.0, 50.0, 51.0, 52.0, 53.0, 54.0, 55.0, 56.0, 57.0, 58.0, 59.0, 60.0, 61.0], (5, 2, 3, 3, 3)), "float32"))
    results = function(x0, x1)
    return results[0]


with tf.device("CPU:0"):
    expected = np.array(3.0, "float64")
    print("expected: float32", expected.tolist(), flush=True)
    print("eager:   ", np.asarray(observe(call).numpy()).tolist(), flush=True)
    result = observe(tf.function(call, autograph=False, reduce_retracing=True, jit_compile=True))
    observed = np.asarray(result.numpy())
    print("observed:", result.dtype, observed.tolist())
    right = result.dtype == tf.float32 and observed.shape == expected.shape
    bound = np.array(0.0, "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
