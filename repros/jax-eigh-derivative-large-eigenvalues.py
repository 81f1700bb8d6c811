# The forward derivative of jax.numpy.linalg.eigh gives wrong values.
# Seen on jax 0.10.2, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import jax
import jax.numpy as jnp

jax.config.update("jax_enable_x64", True)


def adjoint(x):
    return x.swapaxes(-1, -2).conj()


def cast(x, like):
    return x.astype(like.dtype)


def call(a):
    a = (a + adjoint(a)) / 2
    w, v = jnp.linalg.eigh(a)
    return (v * cast(w * w, v)[..., None, :]) @ adjoint(v)


def jvp(function, arguments, tangents):
    return jax.jvp(function, arguments, tangents)[1]


def derivative(a, a_tangent):
    return jvp(lambda a: [call(a)], [a], [a_tangent])


with jax.default_device(jax.devices("cpu")[0]):
    a = jnp.asarray(np.array([[-536870912.0]], "float32"))
    a_tangent = jnp.asarray(np.array([[3.0]], "float32"))
    expected = np.array([[-3221225472.0]], "float64")
    print("expected: float32", expected.shape, expected.tolist(), flush=True)
    result = derivative(a, a_tangent)[0]
    observed = np.asarray(result)
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == jnp.float32 and observed.shape == expected.shape
    bound = np.array([[11880.087912753224]], "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
