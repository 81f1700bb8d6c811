# jax.lax.broadcast_in_dim gives wrong values.
# Seen on jax 0.10.2, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import jax
import jax.numpy as jnp

jax.config.update("jax_enable_x64", True)


def call(x):
    return jax.lax.broadcast_in_dim(x, (2, 2), (1, 0))


with jax.default_device(jax.devices("cpu")[0]):
    x = jnp.asarray(np.array([[1.0, 2.0], [3.0, 4.0]], "float32"))
    expected = np.array([[1.0, 3.0], [2.0, 4.0]], "float32")
    print("expected: float32", expected.shape, expected.tolist(), flush=True)
    result = call(x)
    observed = np.asarray(result)
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == jnp.float32 and observed.shape == expected.shape
    sys.exit(0 if right and str(observed.tolist()) == str(expected.tolist()) else 1)
