# The reverse derivative of jax.scipy.linalg.solve gives wrong values.
# Seen on jax 0.10.2, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import jax
import jax.numpy as jnp
import jax.scipy.linalg

jax.config.update("jax_enable_x64", True)


def adjoint(x):
    return x.swapaxes(-1, -2).conj()


def call(a, b):
    a = (a + adjoint(a)) / 2
    return jax.scipy.linalg.solve(a, b, True, assume_a="pos")


def vjp(function, arguments, cotangents):
    _, pull_back = jax.vjp(function, *arguments)
    # JAX multiplies by J^T; the two conjugates make it J^H.
    return [gradient.conj() for gradient in pull_back([c.conj() for c in cotangents])]


def derivative(a, b, cotangent):
    return vjp(lambda a, b: [call(a, b)], [a, b], [cotangent])


with jax.default_device(jax.devices("cpu")[0]):
    a = jnp.asarray(np.array([[complex(13.243907928466797, 0.0), (-1.1729568243026733-1.1059306859970093j)], [(-1.1729568243026733+1.1059306859970093j), complex(16.595212936401367, 0.0)]], "complex64"))
    b = jnp.asarray(np.array([[(-3-1j)], [(-1+1j)]], "complex64"))
    cotangent = jnp.asarray(np.array([[(3+3j)], [(1+2j)]], "complex64"))
    expected = np.array([[complex(0.07245907367051413, 0.0), (0.0163068432523378+0.006824112973407589j)], [(0.0163068432523378-0.006824112973407589j), complex(-0.0011001624867711607, 0.0)]], "complex128")
    print("expected: complex64", expected.shape, expected.tolist(), flush=True)
    result = derivative(a, b, cotangent)[0]
    observed = np.asarray(result)
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == jnp.complex64 and observed.shape == expected.shape
    bound = np.array([[3.6787856880675903e-06, 3.6787856880675903e-06], [3.6787856880675903e-06, 3.6787856880675903e-06]], "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
