# The gradient of a program of jax.lax.dynamic_slice gives wrong values.
# Seen on jax 0.10.2, eager, cpu. This script exits 0 once that is fixed.

import sys

import jax
import jax.numpy as jnp
import numpy as np

jax.config.update("jax_enable_x64", True)


def call(x0, x1):
    t0 = jax.lax.dynamic_slice(x1, x0, (8194,), allow_negative_indices=False)
    return [t0]


def vjp(function, arguments, cotangents):
    _, pull_back = jax.vjp(function, *arguments)
    # JAX multiplies by J^T; the two conjugates make it J^H.
    return [gradient.conj() for gradient in pull_back([c.conj() for c in cotangents])]


def derivative(x0, x1, c0):
    return vjp(lambda x1: call(x0, x1), [x1], [c0])


def observe(function):
    x0 = jnp.asarray(np.array([255], "uint8"))
    x1 = jnp.asarray(np.array(np.resize([1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 10.0, 11.0, 12.0, 13.0, 14.0, 15.0, 16.0, 17.0, 18.0, 19.0, 20.0, 21.0, 22.0, 23.0, 24.0, 25.0, 26.0, 27.0, 28.0, 29.0, 30.0, 31.0, 32.0, 33.0, 34.0, 35.0, 36.0, 37.0, 38.0, 39.0, 40.0, 41.0, 42.0, 43.0, 44.0, 45.0, 46.0, 47.0, 48.0, 49.0, 50.0, 51.0, 52.0, 53.0, 54.0, 55.0, 56.0, 57.0, 58.0, 59.0, 60.0, 61.0], (16387,)), "float32"))
    c0 = jnp.asarray(np.array(np.resize([1.0, -2.0, 3.0, 0.5, -1.5, 2.5, -0.75, 2.0, -1.0, 0.25, -3.0], (8194,)), "float32"))
    results = function(x0, x1, c0)
    return results[0]


with jax.default_device(jax.devices("cpu")[0]):
    expected = np.array(0.0, "float64")
    print("expected: float32 at [1]", expected.tolist(), flush=True)
    result = observe(derivative)
    observed = np.asarray(result)[1]
    print("observed:", result.dtype, observed.tolist())
    right = result.dtype == jnp.float32 and observed.shape == expected.shape
    bound = np.array(0.0, "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
