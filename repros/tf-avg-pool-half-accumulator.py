# The forward derivative of tf.nn.avg_pool2d is imprecise.
# Seen on tensorflow 2.22.0, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import tensorflow as tf


def call(x):
    x = tf.transpose(x, [0, 2, 3, 1])
    return tf.transpose(tf.nn.avg_pool2d(x, [2, 2], [1, 1], "VALID", data_format="NHWC"), [0, 3, 1, 2])


def jvp(function, arguments, tangents):
    with tf.autodiff.ForwardAccumulator(arguments, tangents) as accumulator:
        results = function(*arguments)
    return [tf.convert_to_tensor(tangent) for tangent in accumulator.jvp(results, "zero")]


def derivative(x, x_tangent):
    return jvp(lambda x: [call(x)], [x], [x_tangent])


with tf.device("CPU:0"):
    x = tf.constant(np.array([[[[1.0, 1.0], [1.0, 1.0]], [[1.0, 1.0], [1.0, 1.0]]], [[[1.0, 1.0], [1.0, 1.0]], [[1.0, 1.0], [1.0, 1.0]]]], "float16"))
    x_tangent = tf.constant(np.array([[[[1.0, 1.0], [-0.400390625, -1.7314453125]], [[1.0, -0.1407470703125], [-0.403076171875, 0.5830078125]]], [[[0.2476806640625, -1.740234375], [-0.412353515625, 2.169921875]], [[1.0, 1.0], [0.274169921875, -1.2275390625]]]], "float16"))
    expected = np.array([[[[-0.032958984375]], [[0.259796142578125]]], [[[0.066253662109375]], [[0.26165771484375]]]], "float64")
    print("expected: float16", expected.shape, expected.tolist(), flush=True)
    result = derivative(x, x_tangent)[0]
    observed = np.asarray(result.numpy())
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == tf.float16 and observed.shape == expected.shape
    bound = np.array([[[[0.0001516778866064697]], [[0.0005080485948404347]]], [[[0.0001516778866064697]], [[0.0005118097413009622]]]], "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
