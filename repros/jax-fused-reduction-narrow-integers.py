# A program of jax.numpy.add, jax.numpy.max gives wrong values.
# Seen on jax 0.10.2, jit, cpu. This script exits 0 once that is fixed.
# The first stage to go wrong is XLA.

import sys

import jax
import jax.numpy as jnp
import numpy as np

jax.config.update("jax_enable_x64", True)


def call(x0, x1):
    t0 = jnp.add(x0, x1)
    t1 = jnp.max(t0, axis=(3,), keepdims=False)
    return [t1]


def observe(function):
    x0 = jnp.asarray(np.array(np.resize([95, 130, 194, 217, 207, 235, 15, 163, 33, 215, 217, 130, 248, 189, 16, 69, 184, 232, 205, 78, 169, 61, 125, 10, 29, 240, 66, 19, 182, 39, 59, 4, 59, 81, 222, 44, 120, 122, 50, 208, 78, 28, 64, 166, 121, 89, 170, 233, 127, 178, 237, 128, 113, 123, 76, 155, 69, 154, 130, 248, 95], (1, 65, 1, 65)), "uint8"))
    x1 = jnp.asarray(np.array([[[[41, 26, 157, 183, 204, 162, 237, 163, 167, 38, 9, 124, 62, 213, 111, 64, 20, 82, 223, 255, 185, 130, 66, 233, 167, 2, 170, 198, 238, 1, 163, 74, 27, 67, 164, 212, 171, 211, 32, 148, 15, 204, 113, 66, 133, 36, 252, 199, 124, 205, 252, 38, 90, 141, 91, 148, 187, 148, 5, 51, 140, 203, 229, 18, 173]]]], "uint8"))
    results = function(x0, x1)
    return results[0]


with jax.default_device(jax.devices("cpu")[0]):
    expected = np.array(254, "uint8")
    print("expected: uint8 at [0, 0, 0]", expected.tolist(), flush=True)
    print("eager:   ", np.asarray(observe(call))[0, 0, 0].tolist(), flush=True)
    result = observe(jax.jit(call))
    observed = np.asarray(result)[0, 0, 0]
    print("observed:", result.dtype, observed.tolist())
    right = result.dtype == jnp.uint8 and observed.shape == expected.shape
    sys.exit(0 if right and str(observed.tolist()) == str(expected.tolist()) else 1)
