# jax.nn.dot_product_attention refuses a valid call.
# Seen on jax 0.10.2, jit, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import jax
import jax.numpy as jnp

jax.config.update("jax_enable_x64", True)


def call(query, key, value):
    query, key, value = (jnp.swapaxes(x, -2, -3) for x in (query, key, value))
    result = jax.nn.dot_product_attention(query, key, value, scale=None, is_causal=True, local_window_size=(2, 1))
    return jnp.swapaxes(result, -2, -3)


run = jax.jit(call)


with jax.default_device(jax.devices("cpu")[0]):
    query = jnp.asarray(np.array([[[[-1.5390625], [-0.262939453125]], [[0.2183837890625], [1.044921875]]], [[[-0.85595703125], [-0.10943603515625]], [[-0.433349609375], [-0.1839599609375]]]], "float16"))
    key = jnp.asarray(np.array([[[[-0.7431640625], [2.6796875]], [[3.146484375], [-0.60498046875]]], [[[-0.43603515625], [-1.26953125]], [[-0.05670166015625], [1.0771484375]]]], "float16"))
    value = jnp.asarray(np.array([[[[0.92333984375], [-1.900390625]], [[-0.9619140625], [-0.2449951171875]]], [[[-0.17529296875], [-0.435791015625]], [[0.446044921875], [-0.151123046875]]]], "float16"))
    expected = np.array([[[[0.92333984375], [0.10714072448180317]], [[-0.9619140625], [-0.9479661752764612]]], [[[-0.17529296875], [-0.31147817724371374]], [[0.446044921875], [0.17848830155512974]]]], "float64")
    print("expected: float16", expected.shape, expected.tolist(), flush=True)
    try:
        result = run(query, key, value)
    except Exception as error:
        print("observed:", type(error).__name__, error)
        raise
    observed = np.asarray(result)
    print("observed:", result.dtype, observed.shape, observed.tolist())
    right = result.dtype == jnp.float16 and observed.shape == expected.shape
    bound = np.array([[[[0.017580897086352344], [0.00996722665175179]], [[0.01304006265764442], [0.04288769664237339]]], [[[0.001720189282783019], [0.002137780804350593]], [[0.0025326548510341117], [0.0017347962944281455]]]], "float64")  # the most that rounding can explain
    sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
