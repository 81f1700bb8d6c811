# The reverse derivative of tf.compat.v1.losses.huber_loss is imprecise.
# Seen on tensorflow 2.22.0, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import tensorflow as tf


def call(x, target, weight):
    return tf.compat.v1.losses.huber_loss(target, x, delta=0.25, loss_collection=None, reduction="weighted_sum_over_batch_size")


def vjp(function, arguments, cotangents):
    with tf.GradientTape() as tape:
        tape.watch(arguments)
        results = function(*arguments)
    found = tape.gradient(results, arguments, cotangents, "zero")
    return [tf.convert_to_tensor(gradient) for gradient in found]


def derivative(x, target, weight, cotangent):
    return vjp(lambda x, target, weight: [call(x, target, weight)], [x, target, weight], [cotangent])


with tf.device("CPU:0"):
    x = tf.constant(np.array([[0.0]], "float32"))
    target = tf.constant(np.array([[2.6063948098453693e-05]], "float32"))
    weight = tf.constant(np.array(1.0, "float32"))
    cotangent = tf.constant(np.array(1.0, "float32"))
    expected = np.array([[-2.6063948098453693e-05]], "float64")
    print("expected: float32", expected.shape, expected.tolist(), flush=True)
    result = derivative(x, target, weight, cotangent)[0]
    observed = np.asarray(result.numpy())
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == tf.float32 and observed.shape == expected.shape
    bound = np.array([[2.4856517931939678e-11]], "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
