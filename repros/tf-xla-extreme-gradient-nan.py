# The gradient of a program of tf.experimental.numpy.logaddexp2, tf.expand_dims, tf.experimental.numpy.flip, tf.math.reduce_min gives wrong values.
# Seen on tensorflow 2.22.0, xla, cpu. This script exits 0 once that is fixed.
# The first stage to go wrong is XLA.

import sys

import tensorflow as tf
import numpy as np


def call(x0, x1):
    t0 = tf.experimental.numpy.logaddexp2(x0, x1)
    t1 = tf.expand_dims(t0, 0)
    t2 = tf.experimental.numpy.flip(t1, (-1,))
    t3 = tf.math.reduce_min(t2, (1, -1), True)
    return [t3]


def vjp(function, arguments, cotangents):
    with tf.GradientTape() as tape:
        tape.watch(arguments)
        results = function(*arguments)
    found = tape.gradient(results, arguments, cotangents, "zero")
    return [tf.convert_to_tensor(gradient) for gradient in found]


def derivative(x0, x1, c0):
    return vjp(lambda x0: call(x0, x1), [x0], [c0])


def observe(function):
    x0 = tf.constant(np.array([[-0.25, 0.75, -0.0, 1.125, -0.75, -0.25, -0.625, 0.625, -1.0, -1.0, 0.25, 0.125, 0.125, -0.75, 0.125, 1.25, -0.375, -0.25, -1.0, 0.875, -0.625, 0.625, 0.5, -1.125, -0.625, -0.75, 0.375, -0.0, -1.125, 0.625, 0.125]], "float32"))
    x1 = tf.constant(np.array(-1.625, "float32"))
    c0 = tf.constant(np.array([[[1.0]]], "float32"))
    results = function(x0, x1, c0)
    return results[0]


with tf.device("CPU:0"):
    expected = np.array([[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.2928932188134525, 0.0, 0.0, 0.0, 0.0, 0.2928932188134525, 0.0, 0.0]], "float64")
    print("expected: float32", expected.tolist(), flush=True)
    print("eager:   ", np.asarray(observe(derivative).numpy()).tolist(), flush=True)
    result = observe(tf.function(derivative, autograph=False, reduce_retracing=True, jit_compile=True))
    observed = np.asarray(result.numpy())
    print("observed:", result.dtype, observed.tolist())
    right = result.dtype == tf.float32 and observed.shape == expected.shape
    bound = np.array([[2.559506616587591e-37, 2.6692014049826275e-37, 2.590947639479018e-37, 2.6994886099596896e-37, 2.489362147302562e-37, 2.559506616587591e-37, 2.5077221634820334e-37, 2.6578348041111295e-37, 2.4512750944782795e-37, 2.4512750944782795e-37, 2.619732390819313e-37, 2.605677525518912e-37, 2.605677525518912e-37, 2.489362147302562e-37, 2.605677525518912e-37, 2.7083776818329304e-37, 2.5428330329252332e-37, 2.559506616587591e-37, 2.4512750944782795e-37, 2.6799208940772943e-37, 2.5077221634820334e-37, 2.6578348041111295e-37, 2.6458072489983624e-37, 2.3431563850985273, 2.5077221634820334e-37, 2.489362147302562e-37, 2.6331084843989687e-37, 2.590947639479018e-37, 2.3431563850985273, 2.6578348041111295e-37, 2.605677525518912e-37]], "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
