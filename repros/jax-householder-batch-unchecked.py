# Shape inference for jax.lax.linalg.householder_product accepts an invalid call.
# Seen on jax 0.10.2, jit, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import jax
import jax.numpy as jnp

jax.config.update("jax_enable_x64", True)


def call(a, tau):
    return jax.lax.linalg.householder_product(a, tau)


specs = [jax.ShapeDtypeStruct([1, 1, 1, 1], jnp.float32), jax.ShapeDtypeStruct([1, 2, 1], jnp.float32)]


def run(a, tau):
    result = jax.eval_shape(call, *specs)
    return dict(dtype=result.dtype.name, shape=list(result.shape))


with jax.default_device(jax.devices("cpu")[0]):
    a = jnp.asarray(np.array([[[[5.0]]]], "float32"))
    tau = jnp.asarray(np.array([[[0.0], [0.0]]], "float32"))
    print("expected: an error, since the batch sizes must be equal (got sizes=[[1,1],[1,2]])", flush=True)
    try:
        result = run(a, tau)
    except Exception as error:
        print("observed:", type(error).__name__, error)
        sys.exit(0)
    print("observed:", result)
    sys.exit(1)
