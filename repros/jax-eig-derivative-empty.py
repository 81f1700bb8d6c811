# The reverse derivative of jax.lax.linalg.eig refuses a valid call.
# Seen on jax 0.10.2, jit, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import jax
import jax.numpy as jnp

jax.config.update("jax_enable_x64", True)


def adjoint(x):
    return x.swapaxes(-1, -2).conj()


def call(a):
    w, v = tuple(jax.lax.linalg.eig(a, compute_left_eigenvectors=False, enable_eigvec_derivs=True))
    return (v * w[..., None, :]) @ adjoint(v)


def vjp(function, arguments, cotangents):
    _, pull_back = jax.vjp(function, *arguments)
    # JAX multiplies by J^T; the two conjugates make it J^H.
    return [gradient.conj() for gradient in pull_back([c.conj() for c in cotangents])]


def derivative(a, cotangent):
    return vjp(lambda a: [call(a)], [a], [cotangent])


run = jax.jit(derivative)


with jax.default_device(jax.devices("cpu")[0]):
    a = jnp.asarray(np.zeros((0, 0), "float32"))
    cotangent = jnp.asarray(np.zeros((0, 0), "complex64"))
    expected = np.zeros((0, 0), "float64")
    print("expected: float32", expected.shape, expected.tolist(), flush=True)
    try:
        result = run(a, cotangent)[0]
    except Exception as error:
        print("observed:", type(error).__name__, error)
        raise
    observed = np.asarray(result)
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == jnp.float32 and observed.shape == expected.shape
    bound = np.zeros((0, 0), "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
