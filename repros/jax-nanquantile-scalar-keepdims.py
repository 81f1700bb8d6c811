# jax.numpy.nanquantile gives the wrong shape.
# Seen on jax 0.10.2, jit, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import jax
import jax.numpy as jnp

jax.config.update("jax_enable_x64", True)


def call(x):
    return jnp.nanquantile(x, jnp.array([0.5, 0.75]), axis=None, method="lower", keepdims=True)[1]


run = jax.jit(call)


with jax.default_device(jax.devices("cpu")[0]):
    x = jnp.asarray(np.array(1.0, "float32"))
    expected = np.array(1.0, "float64")
    print("expected: float32", expected.shape, expected.tolist(), flush=True)
    result = run(x)
    observed = np.asarray(result)
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == jnp.float32 and observed.shape == expected.shape
    bound = np.array(0.0, "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
