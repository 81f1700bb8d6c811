# A program of jax.lax.dot, jax.numpy.matrix_transpose refuses a valid call.
# Seen on jax 0.10.2, jit, cpu. This script exits 0 once that is fixed.
# The first stage to go wrong is XLA.

import jax
import jax.numpy as jnp
import numpy as np

jax.config.update("jax_enable_x64", True)


def call(x0, x1):
    t0 = jax.lax.dot(x0, x1, preferred_element_type=jnp.float32)
    t1 = jnp.matrix_transpose(t0)
    return [t1]


def observe(function):
    x0 = jnp.asarray(np.array([[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0], [9.0, 10.0, 11.0, 12.0, 13.0, 14.0, 15.0, 16.0]], jnp.bfloat16))
    x1 = jnp.asarray(np.array([[11.0, 12.0, 13.0, 14.0, 15.0], [16.0, 17.0, 18.0, 19.0, 20.0], [21.0, 22.0, 23.0, 24.0, 25.0], [26.0, 27.0, 28.0, 29.0, 30.0], [31.0, 32.0, 33.0, 34.0, 35.0], [36.0, 37.0, 38.0, 39.0, 40.0], [41.0, 42.0, 43.0, 44.0, 45.0], [46.0, 47.0, 48.0, 49.0, 50.0]], jnp.bfloat16))
    results = function(x0, x1)
    return results


with jax.default_device(jax.devices("cpu")[0]):
    print("expected: it returns", flush=True)
    observe(call)
    print("eager:    it returns", flush=True)
    try:
        observe(jax.jit(call))
    except Exception as error:
        print("observed:", type(error).__name__, error)
        raise
