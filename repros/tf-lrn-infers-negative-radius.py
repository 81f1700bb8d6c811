# Shape inference for tf.nn.local_response_normalization accepts an invalid call.
# Seen on tensorflow 2.22.0, xla, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import tensorflow as tf


def call(x):
    return tf.nn.local_response_normalization(x, -3, bias=1.0, alpha=1.0 / -5, beta=0.5)


specs = [tf.TensorSpec(None, tf.float32)]


def run(x):
    traced = tf.function(call, autograph=False).get_concrete_function(*specs)
    result = traced.structured_outputs
    shape = None if result.shape.rank is None else result.shape.as_list()
    return dict(dtype=result.dtype.name, shape=shape)


with tf.device("CPU:0"):
    x = tf.constant(np.array([[[[1.0]]]], "float32"))
    print("expected: an error, since the window must hold a channel (got size=-5)", flush=True)
    try:
        result = run(x)
    except Exception as error:
        print("observed:", type(error).__name__, error)
        sys.exit(0)
    print("observed:", result)
    sys.exit(1)
