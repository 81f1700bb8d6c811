# tf.linalg.eig gives wrong values.
# Seen on tensorflow 2.22.0, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import tensorflow as tf


def call(a):
    return tuple(tf.linalg.eig(a))


with tf.device("CPU:0"):
    a = tf.constant(np.array([[(-4.8452089234164216e-24+4.527847656891112e-23j), (1.237945534611402e-23-6.68531139296129e-24j)], [(-1.1105368464674279e-23-2.1480114469316392e-23j), (-7.18080123841785e-24-8.361227453441605e-24j)]], "complex64"))
    expected = np.array([(1.0689710855061831-0.40434478523768014j), (0.716676378258778-0.3222042833552225j)], "complex128")
    print("expected: np.prod(1 - w[..., None] / given, -2) =", expected.tolist(), flush=True)
    results = call(a)
    w = np.asarray(results[0].numpy()).astype(complex)
    v = np.asarray(results[1].numpy()).astype(complex)
    given = np.array([[(1.0227137678690377e-22+2.740353281886993e-23j), (5.293956016261309e-23+9.169400793199514e-23j)]], "complex128")
    observed = np.prod(1 - w[..., None] / given, -2)
    print("observed:", observed.tolist())
    right = observed.shape == expected.shape
    bound = np.array([8.174604077256607e-06, 5.620313055231781e-06], "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
