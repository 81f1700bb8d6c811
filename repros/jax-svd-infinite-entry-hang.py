# jax.lax.linalg.svd hangs.
# Seen on jax 0.10.2, eager, cpu. This script exits 0 once that is fixed.

import faulthandler
import sys

import numpy as np
import jax
import jax.numpy as jnp

jax.config.update("jax_enable_x64", True)


def call(a):
    return jax.lax.linalg.svd(a, full_matrices=True)


print("observed: a hang, if a timeout follows", flush=True)
faulthandler.dump_traceback_later(10, exit=True)
with jax.default_device(jax.devices("cpu")[0]):
    a = jnp.asarray(np.array([[float("inf"), -1.0, -1.0], [-1.0, 12.0, -1.0], [-2.0, -3.0, 18.0]], "float32"))
    print("expected: an error or a NaN, since the entries that are read must be finite (got values='infinite-entry')", flush=True)
    try:
        result = call(a)
    except Exception as error:
        print("observed:", type(error).__name__, error)
        sys.exit(0)
    print("observed:", result)
    finite = all(np.isfinite(np.asarray(x)).all() for x in result)
    sys.exit(1 if finite else 0)
