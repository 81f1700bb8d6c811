# Shape inference for jax.lax.conv_general_dilated refuses a valid call.
# Seen on jax 0.10.2, jit, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import jax
import jax.numpy as jnp
import jax.export
import functools

jax.config.update("jax_enable_x64", True)


def call(x, w):
    return jax.lax.conv_general_dilated(x, w, (1,), [(0, 1)], (1,), (1,), feature_group_count=1)


[n2] = jax.export.symbolic_shape("n2")
specs = [jax.ShapeDtypeStruct([1, 1, 1], jnp.float32), jax.ShapeDtypeStruct([1, 1, n2], jnp.float32)]


@functools.cache
def exported():
    return jax.export.export(jax.jit(call), platforms=["cpu"])(*specs)


def vjp(function, arguments, cotangents):
    _, pull_back = jax.vjp(function, *arguments)
    # JAX multiplies by J^T; the two conjugates make it J^H.
    return [gradient.conj() for gradient in pull_back([c.conj() for c in cotangents])]


def derivative(x, w, cotangent):
    return vjp(lambda x, w: [exported().call(x, w)], [x, w], [cotangent])


run = jax.jit(derivative)


with jax.default_device(jax.devices("cpu")[0]):
    x = jnp.asarray(np.array([[[-1.0]]], "float32"))
    w = jnp.asarray(np.array([[[-1.0, -2.0]]], "float32"))
    cotangent = jnp.asarray(np.array([[[-2.0]]], "float32"))
    expected = np.array([[[2.0]]], "float64")
    print("expected: float32", expected.shape, expected.tolist(), flush=True)
    try:
        result = run(x, w, cotangent)[0]
    except Exception as error:
        print("observed:", type(error).__name__, error)
        raise
    observed = np.asarray(result)
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == jnp.float32 and observed.shape == expected.shape
    bound = np.array([[[0.0]]], "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
