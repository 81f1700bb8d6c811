# jax.nn.standardize gives wrong values.
# Seen on jax 0.10.2, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import jax
import jax.numpy as jnp

jax.config.update("jax_enable_x64", True)


def call(x, mask):
    return jax.nn.standardize(x, (1,), epsilon=0.25, where=None)


with jax.default_device(jax.devices("cpu")[0]):
    x = jnp.asarray(np.array([[-1001.0513916015625, -1000.4706420898438]], "float32"))
    mask = jnp.asarray(np.array(False, "bool"))
    expected = np.array([[-0.5022030004992818, 0.5022030004992818]], "float64")
    print("expected: float32", expected.shape, expected.tolist(), flush=True)
    result = call(x, mask)
    observed = np.asarray(result)
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == jnp.float32 and observed.shape == expected.shape
    bound = np.array([[0.001552140289399047, 0.001552020480183131]], "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
