# A program of jax.lax.square, jax.lax.abs gives wrong values.
# Seen on jax 0.10.2, jit, cpu. This script exits 0 once that is fixed.
# The first stage to go wrong is XLA.

import sys

import jax
import jax.numpy as jnp
import numpy as np

jax.config.update("jax_enable_x64", True)


def call(x0):
    t0 = jax.lax.square(x0)
    t1 = jax.lax.abs(t0)
    return [t1]


def observe(function):
    x0 = jnp.asarray(np.array([[-87]], "int8"))
    results = function(x0)
    return results[0]


with jax.default_device(jax.devices("cpu")[0]):
    expected = np.array([[111]], "int8")
    print("expected: int8", expected.tolist(), flush=True)
    print("eager:   ", np.asarray(observe(call)).tolist(), flush=True)
    result = observe(jax.jit(call))
    observed = np.asarray(result)
    print("observed:", result.dtype, observed.tolist())
    right = result.dtype == jnp.int8 and observed.shape == expected.shape
    sys.exit(0 if right and str(observed.tolist()) == str(expected.tolist()) else 1)
