# The reverse derivative of jax.numpy.divide gives wrong values.
# Seen on jax 0.10.2, jit, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import jax
import jax.numpy as jnp

jax.config.update("jax_enable_x64", True)


def call(a, b):
    return jnp.divide(a, b)


def vjp(function, arguments, cotangents):
    _, pull_back = jax.vjp(function, *arguments)
    # JAX multiplies by J^T; the two conjugates make it J^H.
    return [gradient.conj() for gradient in pull_back([c.conj() for c in cotangents])]


def derivative(a, b, cotangent):
    return vjp(lambda b: [call(a, b)], [b], [cotangent])


run = jax.jit(derivative)


with jax.default_device(jax.devices("cpu")[0]):
    a = jnp.asarray(np.array([0.70263671875, 2.138671875, 0.01285552978515625, 0.345947265625, -0.71630859375, 2.6640625, -0.8642578125, 1.0576171875, -0.57177734375, -1.2392578125, -0.03326416015625, -1.185546875, -1.4345703125, 0.1788330078125, -1.2626953125, -1.837890625, -0.55908203125], "float16"))
    b = jnp.asarray(np.array([-0.10430908203125, -0.185546875, 0.61083984375, -0.82958984375, -0.258544921875, 1.1396484375, 0.060943603515625, -0.58203125, -1.4287109375, -0.6962890625, -0.0018224716186523438, 1.3056640625, -0.231201171875, -0.30517578125, 0.344482421875, -0.368408203125, -0.92724609375], "float16"))
    cotangent = jnp.asarray(np.array([1.0, -2.0, 3.0, 0.5, -1.5, 2.5, -0.75, 2.0, -1.0, 0.25, -3.0, 1.0, -2.0, 3.0, 0.5, -1.5, 2.5], "float16"))
    expected = np.array([-64.57829800652657, 124.2415512465374, -0.10336095631887773, -0.2513350476910387, -16.0738309431903, -5.127936270870828, -174.52125108042637, -6.244043061123373, -0.28011618557360907, 0.6390318843202477, -30045.28100142364, 0.6954338545812777, -53.674965349366474, -5.7606144, 5.320279408374315, -20.311983631675815, 1.6256442721856046], "float64")
    print("expected: float16", expected.shape, expected.tolist(), flush=True)
    result = run(a, b, cotangent)[0]
    observed = np.asarray(result)
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == jnp.float16 and observed.shape == expected.shape
    bound = np.array([1.7552010560879887, 1.7552010560879887, 1.7552010560879887, 1.7552010560879887, 1.7552010560879887, 1.7552010560879887, 1.7552010560879887, 1.7552010560879887, 1.7552010560879887, 1.7552010560879887, 88.12731082953297, 1.7552010560879887, 1.7552010560879887, 1.7552010560879887, 1.7552010560879887, 1.7552010560879887, 1.7552010560879887], "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
