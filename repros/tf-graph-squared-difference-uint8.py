# A program of tf.math.subtract, tf.math.square refuses a valid call.
# Seen on tensorflow 2.22.0, graph, cpu. This script exits 0 once that is fixed.
# The first stage to go wrong is the graph.

import tensorflow as tf
import numpy as np


def call(x0, x1):
    t0 = tf.math.subtract(x0, x1)
    t1 = tf.math.square(t0)
    return [t1]


def observe(function):
    x0 = tf.constant(np.array([[[1]]], "uint8"))
    x1 = tf.constant(np.array([[[11]]], "uint8"))
    results = function(x0, x1)
    return results


with tf.device("CPU:0"):
    print("expected: it returns", flush=True)
    observe(call)
    print("eager:    it returns", flush=True)
    try:
        observe(tf.function(call, autograph=False, reduce_retracing=True))
    except Exception as error:
        print("observed:", type(error).__name__, error)
        raise
