# jax.lax.reduce_window is imprecise.
# Seen on jax 0.10.2, jit, cpu. This script exits 0 once that is fixed.

import sys

import jax
import jax.numpy as jnp
import numpy as np

jax.config.update("jax_enable_x64", True)


def call(x):
    return jax.lax.reduce_window(x, np.array(0, x.dtype), jax.lax.add, (1, 7, 1), (1, 1, 1), [(0, 0), (0, 2), (1, 2)], (1, 2, 3), (1, 1, 1))


run = jax.jit(call)


with jax.default_device(jax.devices("cpu")[0]):
    x = jnp.asarray(np.array([[[0.125732421875], [0.640625], [-0.53564453125]]], "float16"))
    expected = np.array([[[0.0, 0.230712890625, 0.0, 0.0]]], "float64")
    print("expected: float16", expected.shape, expected.tolist(), flush=True)
    result = run(x)
    observed = np.asarray(result)
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == jnp.float16 and observed.shape == expected.shape
    bound = np.array([[[5.960464477539063e-08, 0.00011286766979036194, 5.960464477539063e-08, 5.960464477539063e-08]]], "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
