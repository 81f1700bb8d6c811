# The reverse derivative of tf.linalg.logdet gives wrong values.
# Seen on tensorflow 2.22.0, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import tensorflow as tf


def adjoint(x):
    return tf.linalg.adjoint(x)


def real(x):
    return tf.math.real(x)


def call(a):
    a = (a + adjoint(a)) / 2
    result = tf.linalg.logdet(a)
    return real(result)


def vjp(function, arguments, cotangents):
    with tf.GradientTape() as tape:
        tape.watch(arguments)
        results = function(*arguments)
    found = tape.gradient(results, arguments, cotangents, "zero")
    return [tf.convert_to_tensor(gradient) for gradient in found]


def derivative(a, cotangent):
    return vjp(lambda a: [call(a)], [a], [cotangent])


with tf.device("CPU:0"):
    a = tf.constant(np.array([[2.0, 0.0], [0.0, 1.7881393432617188e-07]], "float32"))
    cotangent = tf.constant(np.array(-2.0, "float32"))
    expected = np.array([[-1.0, 0.0], [0.0, -11184810.666700574]], "float64")
    print("expected: float32", expected.shape, expected.tolist(), flush=True)
    result = derivative(a, cotangent)[0]
    observed = np.asarray(result.numpy())
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == tf.float32 and observed.shape == expected.shape
    bound = np.array([[1187.5109862040042, 1187.5109862040042], [1187.5109862040042, 1187.5109862040042]], "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
