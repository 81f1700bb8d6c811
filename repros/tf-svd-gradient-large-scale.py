# The reverse derivative of tf.linalg.svd is imprecise.
# Seen on tensorflow 2.22.0, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import tensorflow as tf


def cast(x, like):
    return tf.cast(x, like.dtype)


def call(a):
    s, u, v = tf.linalg.svd(a, False)
    u, s, vh = u, s, tf.linalg.adjoint(v)
    return (u * cast(s * s, u)[..., None, :]) @ vh


def vjp(function, arguments, cotangents):
    with tf.GradientTape() as tape:
        tape.watch(arguments)
        results = function(*arguments)
    found = tape.gradient(results, arguments, cotangents, "zero")
    return [tf.convert_to_tensor(gradient) for gradient in found]


def derivative(a, cotangent):
    return vjp(lambda a: [call(a)], [a], [cotangent])


with tf.device("CPU:0"):
    a = tf.constant(np.array([[-132950256.0, -111770904.0, 273253344.0], [150516960.0, 122223576.0, 227142880.0], [97285080.0, 417526400.0, 202529824.0]], "float32"))
    cotangent = tf.constant(np.array([[-3.0, 2.0, -1.0], [3.0, -1.0, 3.0], [-4.0, 1.0, 2.0]], "float32"))
    expected = np.array([[-660343695.8839835, 1297927139.1407418, 40447.95202836394], [696958748.5561769, 308389089.95962477, 1680645064.0444968], [-1526238397.8987854, 493664632.08298665, 2000575142.0009816]], "float64")
    print("expected: float32", expected.shape, expected.tolist(), flush=True)
    result = derivative(a, cotangent)[0]
    observed = np.asarray(result.numpy())
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == tf.float32 and observed.shape == expected.shape
    bound = np.array([[106091.66446597672, 106091.66446597672, 106091.66446597672], [106091.66446597672, 106091.66446597672, 106091.66446597672], [106091.66446597672, 106091.66446597672, 106091.66446597672]], "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
