# jax.numpy.linalg.vector_norm gives wrong values.
# Seen on jax 0.10.2, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import jax
import jax.numpy as jnp

jax.config.update("jax_enable_x64", True)


def call(x):
    return jnp.linalg.vector_norm(x, ord=2, axis=(0,), keepdims=False)


with jax.default_device(jax.devices("cpu")[0]):
    x = jnp.asarray(np.array([256.0], "float16"))
    expected = np.array(256.0, "float64")
    print("expected: float16", expected.shape, expected.tolist(), flush=True)
    result = call(x)
    observed = np.asarray(result)
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == jnp.float16 and observed.shape == expected.shape
    bound = np.array(1.7633216781601166, "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
