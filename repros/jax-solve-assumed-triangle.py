# jax.scipy.linalg.solve gives wrong values.
# Seen on jax 0.10.2, jit, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import jax
import jax.numpy as jnp
import jax.scipy.linalg

jax.config.update("jax_enable_x64", True)


def call(a, b):
    return jax.scipy.linalg.solve(a, b, True, assume_a="her")


run = jax.jit(call)


with jax.default_device(jax.devices("cpu")[0]):
    a = jnp.asarray(np.array([[9.0, 7.0], [1.0, -11.0]], "float32"))
    b = jnp.asarray(np.array([[-3.0], [-2.0]], "float32"))
    expected = np.array([[-0.35], [0.15000000000000002]], "float64")
    print("expected: float32", expected.shape, expected.tolist(), flush=True)
    result = run(a, b)
    observed = np.asarray(result)
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == jnp.float32 and observed.shape == expected.shape
    bound = np.array([[1.5047790837625536e-05], [1.5047790837625536e-05]], "float64")  # the most that rounding can explain
    matrix = np.array([[9.0, 1.0], [1.0, -11.0]], "float64")
    sys.exit(0 if right and np.all(abs(matrix @ (observed - expected)) <= bound) else 1)
