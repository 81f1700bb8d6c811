# jax.numpy.linalg.vector_norm gives wrong values.
# Seen on jax 0.10.2, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import jax
import jax.numpy as jnp

jax.config.update("jax_enable_x64", True)


def call(x):
    x = x.astype("int32")
    return jnp.linalg.vector_norm(x, ord=3, axis=(0,), keepdims=False).astype("float32")


with jax.default_device(jax.devices("cpu")[0]):
    x = jnp.asarray(np.array([2.0], "float32"))
    expected = np.array(2.0, "float64")
    print("expected: float32", expected.shape, expected.tolist(), flush=True)
    result = call(x)
    observed = np.asarray(result)
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == jnp.float32 and observed.shape == expected.shape
    bound = np.array(1.7912984808352042e-06, "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
