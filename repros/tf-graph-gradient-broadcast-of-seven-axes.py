# The gradient of a program of tf.math.multiply, tf.math.reduce_max refuses a valid call.
# Seen on tensorflow 2.22.0, graph, cpu. This script exits 0 once that is fixed.
# The first stage to go wrong is the graph.

import tensorflow as tf
import numpy as np


def call(x0, x1):
    t0 = tf.math.multiply(x0, x1)
    t1 = tf.math.reduce_max(t0, (4, -2), True)
    return [t1]


def vjp(function, arguments, cotangents):
    with tf.GradientTape() as tape:
        tape.watch(arguments)
        results = function(*arguments)
    found = tape.gradient(results, arguments, cotangents, "zero")
    return [tf.convert_to_tensor(gradient) for gradient in found]


def derivative(x0, x1, c0):
    return vjp(lambda x1: call(x0, x1), [x1], [c0])


def observe(function):
    x0 = tf.constant(np.array([[[[[[1.0, 2.0], [3.0, 4.0]], [[5.0, 6.0], [7.0, 8.0]]], [[[9.0, 10.0], [11.0, 12.0]], [[13.0, 14.0], [15.0, 16.0]]]]], [[[[[17.0, 18.0], [19.0, 20.0]], [[21.0, 22.0], [23.0, 24.0]]], [[[25.0, 26.0], [27.0, 28.0]], [[29.0, 30.0], [31.0, 32.0]]]]]], "float32"))
    x1 = tf.constant(np.array([[[[[[[11.0, 12.0], [13.0, 14.0]], [[15.0, 16.0], [17.0, 18.0]]], [[[19.0, 20.0], [21.0, 22.0]], [[23.0, 24.0], [25.0, 26.0]]]], [[[[27.0, 28.0], [29.0, 30.0]], [[31.0, 32.0], [33.0, 34.0]]], [[[35.0, 36.0], [37.0, 38.0]], [[39.0, 40.0], [41.0, 42.0]]]]], [[[[[43.0, 44.0], [45.0, 46.0]], [[47.0, 48.0], [49.0, 50.0]]], [[[51.0, 52.0], [53.0, 54.0]], [[55.0, 56.0], [57.0, 58.0]]]], [[[[59.0, 60.0], [61.0, 62.0]], [[63.0, 64.0], [65.0, 66.0]]], [[[67.0, 68.0], [69.0, 70.0]], [[71.0, 72.0], [73.0, 74.0]]]]]], [[[[[[75.0, 76.0], [77.0, 78.0]], [[79.0, 80.0], [81.0, 82.0]]], [[[83.0, 84.0], [85.0, 86.0]], [[87.0, 88.0], [89.0, 90.0]]]], [[[[91.0, 92.0], [93.0, 94.0]], [[95.0, 96.0], [97.0, 98.0]]], [[[99.0, 100.0], [101.0, 102.0]], [[103.0, 104.0], [105.0, 106.0]]]]], [[[[[107.0, 108.0], [109.0, 110.0]], [[111.0, 112.0], [113.0, 1.0]]], [[[2.0, 3.0], [4.0, 5.0]], [[6.0, 7.0], [8.0, 9.0]]]], [[[[10.0, 11.0], [12.0, 13.0]], [[14.0, 15.0], [16.0, 17.0]]], [[[18.0, 19.0], [20.0, 21.0]], [[22.0, 23.0], [24.0, 25.0]]]]]]], "float32"))
    c0 = tf.constant(np.array([[[[[[[1.0, -2.0]]], [[[3.0, 0.5]]]], [[[[-1.5, 2.5]]], [[[-0.75, 2.0]]]]], [[[[[-1.0, 0.25]]], [[[-3.0, 1.0]]]], [[[[-2.0, 3.0]]], [[[0.5, -1.5]]]]]], [[[[[[2.5, -0.75]]], [[[2.0, -1.0]]]], [[[[0.25, -3.0]]], [[[1.0, -2.0]]]]], [[[[[3.0, 0.5]]], [[[-1.5, 2.5]]]], [[[[-0.75, 2.0]]], [[[-1.0, 0.25]]]]]]], "float32"))
    results = function(x0, x1, c0)
    return results


with tf.device("CPU:0"):
    print("expected: it returns", flush=True)
    observe(derivative)
    print("eager:    it returns", flush=True)
    try:
        observe(tf.function(derivative, autograph=False, reduce_retracing=True))
    except Exception as error:
        print("observed:", type(error).__name__, error)
        raise
