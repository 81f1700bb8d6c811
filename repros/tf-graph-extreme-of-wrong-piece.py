# A program of tf.split, tf.nn.relu, tf.math.reduce_min gives wrong values.
# Seen on tensorflow 2.22.0, graph, cpu. This script exits 0 once that is fixed.
# The first stage to go wrong is the graph.

import sys

import tensorflow as tf
import numpy as np


def call(x0):
    t0 = tf.split(x0, 2, 0)[-1]
    t1 = tf.nn.relu(t0)
    t2 = tf.math.reduce_min(t1, (3,), True)
    return [t2]


def observe(function):
    x0 = tf.constant(np.array([[[[[[[1.0, 2.0], [3.0, 4.0]]], [[[5.0, 6.0], [7.0, 8.0]]]], [[[[9.0, 10.0], [11.0, 12.0]]], [[[13.0, 14.0], [15.0, 16.0]]]]], [[[[[17.0, 18.0], [19.0, 20.0]]], [[[21.0, 22.0], [23.0, 24.0]]]], [[[[25.0, 26.0], [27.0, 28.0]]], [[[29.0, 30.0], [31.0, 32.0]]]]]], [[[[[[33.0, 34.0], [35.0, 36.0]]], [[[37.0, 38.0], [39.0, 40.0]]]], [[[[41.0, 42.0], [43.0, 44.0]]], [[[45.0, 46.0], [47.0, 48.0]]]]], [[[[[49.0, 50.0], [51.0, 52.0]]], [[[53.0, 54.0], [55.0, 56.0]]]], [[[[57.0, 58.0], [59.0, 60.0]]], [[[61.0, 62.0], [63.0, 64.0]]]]]]], "float32"))
    results = function(x0)
    return results[0]


with tf.device("CPU:0"):
    expected = np.array([[[[[[[33.0, 34.0], [35.0, 36.0]]]], [[[[41.0, 42.0], [43.0, 44.0]]]]], [[[[[49.0, 50.0], [51.0, 52.0]]]], [[[[57.0, 58.0], [59.0, 60.0]]]]]]], "float64")
    print("expected: float32", expected.tolist(), flush=True)
    print("eager:   ", np.asarray(observe(call).numpy()).tolist(), flush=True)
    result = observe(tf.function(call, autograph=False, reduce_retracing=True))
    observed = np.asarray(result.numpy())
    print("observed:", result.dtype, observed.tolist())
    right = result.dtype == tf.float32 and observed.shape == expected.shape
    bound = np.array([[[[[[[1.1754943508222875e-37, 1.1754943508222875e-37], [1.1754943508222875e-37, 1.1754943508222875e-37]]]], [[[[1.1754943508222875e-37, 1.1754943508222875e-37], [1.1754943508222875e-37, 1.1754943508222875e-37]]]]], [[[[[1.1754943508222875e-37, 1.1754943508222875e-37], [1.1754943508222875e-37, 1.1754943508222875e-37]]]], [[[[1.1754943508222875e-37, 1.1754943508222875e-37], [1.1754943508222875e-37, 1.1754943508222875e-37]]]]]]], "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
