# The reverse derivative of jax.nn.standardize gives wrong values.
# Seen on jax 0.10.2, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import jax
import jax.numpy as jnp

jax.config.update("jax_enable_x64", True)


def call(x, weight, bias):
    return jax.nn.standardize(x, (-1,), epsilon=1e-05, algorithm="stable")


def vjp(function, arguments, cotangents):
    _, pull_back = jax.vjp(function, *arguments)
    # JAX multiplies by J^T; the two conjugates make it J^H.
    return [gradient.conj() for gradient in pull_back([c.conj() for c in cotangents])]


def derivative(x, weight, bias, cotangent):
    return vjp(lambda x, weight, bias: [call(x, weight, bias)], [x, weight, bias], [cotangent])


with jax.default_device(jax.devices("cpu")[0]):
    x = jnp.asarray(np.array([1.0], "float16"))
    weight = jnp.asarray(np.array(1.0, "float16"))
    bias = jnp.asarray(np.array(0.0, "float16"))
    cotangent = jnp.asarray(np.array([1.0], "float16"))
    expected = np.array([0.0], "float64")
    print("expected: float16", expected.shape, expected.tolist(), flush=True)
    result = derivative(x, weight, bias, cotangent)[0]
    observed = np.asarray(result)
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == jnp.float16 and observed.shape == expected.shape
    bound = np.array([17776.126499889957], "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
