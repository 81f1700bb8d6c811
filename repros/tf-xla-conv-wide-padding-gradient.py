# The reverse derivative of tf.nn.conv2d gives wrong values.
# Seen on tensorflow 2.22.0, xla, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import tensorflow as tf


def call(x, w):
    return tf.nn.conv2d(x, tf.transpose(w, [2, 3, 1, 0]), (1, 1), [[0, 0], [0, 0], [2, 2], [3, 0]], "NCHW", (1, 1))


def vjp(function, arguments, cotangents):
    with tf.GradientTape() as tape:
        tape.watch(arguments)
        results = function(*arguments)
    found = tape.gradient(results, arguments, cotangents, "zero")
    return [tf.convert_to_tensor(gradient) for gradient in found]


def derivative(x, w, cotangent):
    return vjp(lambda x: [call(x, w)], [x], [cotangent])


run = tf.function(derivative, autograph=False, jit_compile=True)


with tf.device("CPU:0"):
    x = tf.constant(np.array([[[[1.0, 2.0], [3.0, 4.0]], [[5.0, 6.0], [7.0, 8.0]]], [[[9.0, 10.0], [11.0, 12.0]], [[13.0, 14.0], [15.0, 16.0]]]], "float32"))
    w = tf.constant(np.array([[[[11.0, 12.0], [13.0, 14.0]], [[15.0, 16.0], [17.0, 18.0]]], [[[19.0, 20.0], [21.0, 22.0]], [[23.0, 24.0], [25.0, 26.0]]]], "float32"))
    cotangent = tf.constant(np.array([[[[1.0, -2.0, 3.0, 0.5], [-1.5, 2.5, -0.75, 2.0], [-1.0, 0.25, -3.0, 1.0], [-2.0, 3.0, 0.5, -1.5], [2.5, -0.75, 2.0, -1.0]], [[0.25, -3.0, 1.0, -2.0], [3.0, 0.5, -1.5, 2.5], [-0.75, 2.0, -1.0, 0.25], [-3.0, 1.0, -2.0, 3.0], [0.5, -1.5, 2.5, -0.75]]], [[[2.0, -1.0, 0.25, -3.0], [1.0, -2.0, 3.0, 0.5], [-1.5, 2.5, -0.75, 2.0], [-1.0, 0.25, -3.0, 1.0], [-2.0, 3.0, 0.5, -1.5]], [[2.5, -0.75, 2.0, -1.0], [0.25, -3.0, 1.0, -2.0], [3.0, 0.5, -1.5, 2.5], [-0.75, 2.0, -1.0, 0.25], [-3.0, 1.0, -2.0, 3.0]]]], "float32"))
    expected = np.array([[[[-5.25, 100.0], [-39.25, 61.5]], [[-7.25, 123.0], [-50.25, 72.5]]], [[[59.0, 37.0], [-5.25, 100.0]], [[78.0, 49.0], [-7.25, 123.0]]]], "float64")
    print("expected: float32", expected.shape, expected.tolist(), flush=True)
    result = run(x, w, cotangent)[0]
    observed = np.asarray(result.numpy())
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == tf.float32 and observed.shape == expected.shape
    bound = np.array([[[[0.00010393562505373388, 5.364419357612071e-05], [0.00010822716053982355, 5.23030887367177e-05]], [[0.00012968483797027184, 6.598235809862847e-05], [0.0001345128153921227, 6.464125325922546e-05]]], [[[0.00011855366780322678, 6.70552419701509e-05], [0.00010393562505373388, 5.364419357612071e-05]], [[0.00014698509039857077, 8.20756161714647e-05], [0.00012968483797027184, 6.598235809862847e-05]]]], "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
