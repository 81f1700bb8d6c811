# The reverse-over-reverse derivative of jax.numpy.linalg.svdvals gives wrong values.
# Seen on jax 0.10.2, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import jax
import jax.numpy as jnp

jax.config.update("jax_enable_x64", True)


def call(a):
    return jnp.linalg.svdvals(a)


def vjp(function, arguments, cotangents):
    _, pull_back = jax.vjp(function, *arguments)
    # JAX multiplies by J^T; the two conjugates make it J^H.
    return [gradient.conj() for gradient in pull_back([c.conj() for c in cotangents])]


def first_derivative(a, cotangent):
    return vjp(lambda a: [call(a)], [a], [cotangent])


def derivative(a, cotangent, a_cotangent):
    return vjp(lambda a, cotangent: first_derivative(a, cotangent), [a, cotangent], [a_cotangent])


with jax.default_device(jax.devices("cpu")[0]):
    a = jnp.asarray(np.array([[2.6495258472892484e+23, 1.4458397676826812e+23], [2.309014894431251e+22, -7.3588628760049555e+22]], "float32"))
    cotangent = jnp.asarray(np.array([-4.0, 2.0], "float32"))
    a_cotangent = jnp.asarray(np.array([[-3.0, -2.0], [-1.0, -3.0]], "float32"))
    expected = np.array([[1.3665800679031997e-23, -2.0122775311502925e-23], [3.287615635432535e-23, 1.998234925569286e-23]], "float64")
    print("expected: float32", expected.shape, expected.tolist(), flush=True)
    result = derivative(a, cotangent, a_cotangent)[0]
    observed = np.asarray(result)
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == jnp.float32 and observed.shape == expected.shape
    bound = np.array([[1.1692478837216752e-27, 1.1692478837216752e-27], [1.1692478837216752e-27, 1.1692478837216752e-27]], "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
