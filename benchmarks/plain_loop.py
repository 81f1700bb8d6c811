"""The test that one would write without opconform: Hypothesis's arrays, in process, on `diagonal`.

Usage: plain_loop.py TARGET PROPERTY SECONDS. Prints its comparisons and distinct structures.
For `gradients` it takes the same kinds of derivative as a hunt, in the same turns.
"""

import itertools
import json
import os
import sys
import time
from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
import psutil
from hypothesis import HealthCheck, given, settings, strategies
from hypothesis.extra import numpy as arrays

KINDS = (
    *("reverse", "forward", "reverse-over-reverse", "reverse"),
    *("forward-over-reverse", "forward-over-forward", "forward"),
)
Function = Callable[..., Any]


class Framework(NamedTuple):
    tensor: Function
    diagonal: Function
    # Each takes a function of one array, that array, and a tangent or a cotangent.
    jvp: Function
    vjp: Function
    compiled: Callable[[Function], Function]
    # Where `jvp` cannot be taken of itself.
    nested_jvp: Function | None = None


def _torch(mode: str) -> Framework:
    import torch
    from torch.autograd import forward_ad

    def jvp(function: Function, x: Any, tangent: Any) -> Any:
        with forward_ad.dual_level():
            return forward_ad.unpack_dual(function(forward_ad.make_dual(x, tangent))).tangent

    def nested_jvp(function: Function, x: Any, tangent: Any) -> Any:
        return torch.func.jvp(function, (x,), (tangent,))[1]

    def vjp(function: Function, x: Any, cotangent: Any) -> Any:
        result = function(x.requires_grad_())
        return torch.autograd.grad(result, x, cotangent, create_graph=cotangent.requires_grad)[0]

    return Framework(torch.tensor, torch.diagonal, jvp, vjp, lambda function: function, nested_jvp)


def _jax(mode: str) -> Framework:
    import jax

    jax.config.update("jax_enable_x64", True)
    return Framework(
        lambda x: x,
        jax.numpy.diagonal,
        lambda function, x, tangent: jax.jvp(function, (x,), (tangent,))[1],
        lambda function, x, cotangent: jax.vjp(function, x)[1](cotangent)[0],
        jax.jit if mode == "jit" else lambda function: function,
    )


def _tensorflow(mode: str) -> Framework:
    import tensorflow as tf

    def jvp(function: Function, x: Any, tangent: Any) -> Any:
        with tf.autodiff.ForwardAccumulator(x, tangent) as accumulator:
            result = function(x)
        return accumulator.jvp(result, "zero")

    def vjp(function: Function, x: Any, cotangent: Any) -> Any:
        with tf.GradientTape() as tape:
            tape.watch(x)
            result = function(x)
        return tape.gradient(result, x, cotangent, "zero")

    xla = partial(tf.function, autograph=False, jit_compile=True)
    compiled = xla if mode == "xla" else lambda function: function
    return Framework(tf.constant, tf.experimental.numpy.diagonal, jvp, vjp, compiled)


def _staged(framework: Framework, offset: int, kind: str) -> Function:
    """A function of the point, a tangent and a cotangent.

    The diagonal is linear, so a second derivative varies the first one's direction.
    """
    jvp, vjp, nested = framework.jvp, framework.vjp, framework.nested_jvp or framework.jvp

    def call(x: Any) -> Any:
        return framework.diagonal(x, offset)

    functions: dict[str, Function] = {
        "": call,
        "reverse": lambda x, t, c: vjp(call, x, c),
        "forward": lambda x, t, c: jvp(call, x, t),
        "reverse-over-reverse": lambda x, t, c: vjp(lambda c: vjp(call, x, c), c, t),
        "forward-over-reverse": lambda x, t, c: jvp(lambda d: vjp(call, x, d), -c, c),
        "forward-over-forward": lambda x, t, c: nested(lambda d: nested(call, x, d), -t, t),
    }
    return framework.compiled(functions[kind])


def _counting(like: Any) -> Any:
    return 1 + np.arange(like.size, dtype=like.dtype).reshape(like.shape)


def main(target: str, prop: str, seconds: str) -> None:
    deadline = psutil.Process().create_time() + float(seconds)
    name, mode = target.split(":")
    framework = {"torch": _torch, "jax": _jax, "tensorflow": _tensorflow}[name](mode)
    staged = cache(partial(_staged, framework))
    dtypes, kinds = ["float32", "float64"], itertools.cycle(KINDS if prop == "gradients" else [""])
    if prop == "values":
        dtypes += ["float16", "complex64", "int32", "int64", "uint8", "bool"]
    structures, compared = set(), 0

    @settings(
        max_examples=10**9, deadline=None, database=None, suppress_health_check=list(HealthCheck)
    )
    @given(
        arrays.arrays(
            strategies.sampled_from(dtypes), arrays.array_shapes(min_dims=2, max_dims=4, max_side=5)
        ),
        strategies.integers(-4, 4),
    )
    def test(x: Any, offset: int) -> None:
        nonlocal compared
        kind, inputs, expected = next(kinds), [x], np.diagonal(x, offset)
        if kind:
            inputs += [_counting(x), _counting(expected)]
            expected = np.diagonal(inputs[1], offset)
        if kind in ("reverse", "forward-over-reverse"):
            expected = np.zeros_like(x)
            expected.flat[np.diagonal(np.arange(x.size).reshape(x.shape), offset)] = inputs[2]
        found = staged(offset, kind)(*map(framework.tensor, inputs))
        # A mismatch is a comparison too, and shrinking it is not what is being timed.
        np.array_equal(np.asarray(found), expected, equal_nan=True)
        compared += 1
        structures.add((x.shape, x.dtype, offset))
        if time.time() > deadline:
            print(json.dumps([compared, len(structures)]), flush=True)
            os._exit(0)

    test()


if __name__ == "__main__":
    main(*sys.argv[1:])
