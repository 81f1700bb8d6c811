# jax.lax.reduce_window kills the process.
# Seen on jax 0.10.2, jit, cpu. This script exits 0 once that is fixed.

import sys

import jax
import jax.numpy as jnp
import numpy as np

jax.config.update("jax_enable_x64", True)


def call(x):
    return jax.lax.reduce_window(x, np.array(0, x.dtype), jax.lax.add, (1, 1, 1, 1), (1, 1, 1, 1), [(0, 0), (0, 0), (0, 0), (0, -15)], (1, 1, 1, 1), (1, 1, 1, 1))


run = jax.jit(call)


with jax.default_device(jax.devices("cpu")[0]):
    x = jnp.asarray(np.array([[[[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 10.0, 11.0, 12.0, 13.0, 14.0, 15.0, 16.0]]]], "float32"))
    expected = np.array([[[[1.0]]]], "float64")
    print("expected: float32", expected.shape, expected.tolist(), flush=True)
    result = run(x)
    observed = np.asarray(result)
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == jnp.float32 and observed.shape == expected.shape
    bound = np.array([[[[0.0]]]], "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
