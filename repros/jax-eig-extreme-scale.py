# jax.numpy.linalg.eigvals gives wrong values.
# Seen on jax 0.10.2, jit, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import jax
import jax.numpy as jnp

jax.config.update("jax_enable_x64", True)


def call(a):
    return jnp.linalg.eigvals(a)


run = jax.jit(call)


with jax.default_device(jax.devices("cpu")[0]):
    a = jnp.asarray(np.array([[3.022314549036573e+23]], "float32"))
    expected = np.array([(0.5170370868554658+0.1294095225512604j)], "complex128")
    print("expected: np.prod(1 - result[..., None] / given, -2) =", expected.tolist(), flush=True)
    results = [run(a)]
    result = np.asarray(results[0]).astype(complex)
    given = np.array([[(5.838663356167249e+23+1.5644651311622028e+23j)]], "complex128")
    observed = np.prod(1 - result[..., None] / given, -2)
    print("observed:", observed.tolist())
    right = observed.shape == expected.shape
    bound = np.array([9.530542534582013e-07], "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
