# The gradient of a program of tf.unique, tf.math.subtract, tf.math.acosh refuses a valid call.
# Seen on tensorflow 2.22.0, xla, cpu. This script exits 0 once that is fixed.
# The first stage to go wrong is XLA.

import tensorflow as tf
import numpy as np


def call(x0, x1):
    t0 = tf.unique(x0).y
    t1 = tf.math.subtract(x1, t0)
    t2 = tf.math.acosh(t1)
    return [t1, t2]


def vjp(function, arguments, cotangents):
    with tf.GradientTape() as tape:
        tape.watch(arguments)
        results = function(*arguments)
    found = tape.gradient(results, arguments, cotangents, "zero")
    return [tf.convert_to_tensor(gradient) for gradient in found]


def derivative(x0, x1, c0, c1):
    return vjp(lambda x1: call(x0, x1), [x1], [c0, c1])


def observe(function):
    x0 = tf.constant(np.array([0.024868501350283623, 0.024868501350283623, 0.024868501350283623, 0.024868501350283623, 0.024868501350283623, 0.024868501350283623, 0.024868501350283623, 0.024868501350283623, 0.024868501350283623, 0.024868501350283623, 0.024868501350283623, 0.024868501350283623, 0.024868501350283623, 0.024868501350283623, 0.024868501350283623], "float32"))
    x1 = tf.constant(np.array([1.75], "float32"))
    c0 = tf.constant(np.array([1.0], "float32"))
    c1 = tf.constant(np.array([1.0], "float32"))
    results = function(x0, x1, c0, c1)
    return results


with tf.device("CPU:0"):
    print("expected: it returns", flush=True)
    observe(derivative)
    print("eager:    it returns", flush=True)
    try:
        observe(tf.function(derivative, autograph=False, reduce_retracing=True, jit_compile=True))
    except Exception as error:
        print("observed:", type(error).__name__, error)
        raise
