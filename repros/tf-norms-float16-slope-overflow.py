# The forward derivative of tf.nn.batch_normalization gives wrong values.
# Seen on tensorflow 2.22.0, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import tensorflow as tf


def call(x, mean, variance, weight, bias):
    return tf.nn.batch_normalization(x, mean, variance, None, weight, 1e-05)


def jvp(function, arguments, tangents):
    with tf.autodiff.ForwardAccumulator(arguments, tangents) as accumulator:
        results = function(*arguments)
    return [tf.convert_to_tensor(tangent) for tangent in accumulator.jvp(results, "zero")]


def derivative(x, mean, variance, weight, bias, x_tangent, mean_tangent, variance_tangent, weight_tangent, bias_tangent):
    return jvp(lambda x, mean, variance, weight, bias: [call(x, mean, variance, weight, bias)], [x, mean, variance, weight, bias], [x_tangent, mean_tangent, variance_tangent, weight_tangent, bias_tangent])


with tf.device("CPU:0"):
    x = tf.constant(np.array([[33.21875], [-120.9375]], "float16"))
    mean = tf.constant(np.array([-200.375], "float16"))
    variance = tf.constant(np.array([0.0012369155883789062], "float16"))
    weight = tf.constant(np.array([-0.7001953125], "float16"))
    bias = tf.constant(np.array(-0.92529296875, "float16"))
    x_tangent = tf.constant(np.array([[1.2001953125], [-0.87548828125]], "float16"))
    mean_tangent = tf.constant(np.array([0.78857421875], "float16"))
    variance_tangent = tf.constant(np.array([0.05242919921875], "float16"))
    weight_tangent = tf.constant(np.array([1.044921875], "float16"))
    bias_tangent = tf.constant(np.array(0.84716796875, "float16"))
    expected = np.array([[104283.81824902452], [35499.24603235451]], "float64")
    print("expected: float16", expected.shape, expected.tolist(), flush=True)
    result = derivative(x, mean, variance, weight, bias, x_tangent, mean_tangent, variance_tangent, weight_tangent, bias_tangent)[0]
    observed = np.asarray(result.numpy())
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == tf.float16 and observed.shape == expected.shape
    bound = np.array([[float("inf")], [508.6902344704524]], "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all((abs(observed - expected) <= bound) | np.isinf(bound) | (observed == expected) | (np.isnan(observed) & np.isnan(expected))) else 1)
