# The reverse derivative of torch.Tensor.norm gives wrong values.
# Seen on torch 2.13.0+cpu, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import torch


def real(x):
    return x.real


def call(x):
    result = x.norm(float("inf"), (0,), False, dtype=torch.complex128)
    return real(result)


def vjp(function, arguments, cotangents):
    leaves = [x.requires_grad_() for x in arguments]
    pairs = [pair for pair in zip(function(*leaves), cotangents) if pair[0].requires_grad]
    found = [None] * len(leaves)
    if pairs:
        results, weights = zip(*pairs)
        found = torch.autograd.grad(results, leaves, weights, allow_unused=True)
    return [torch.zeros_like(x) if g is None else g for x, g in zip(leaves, found)]


def derivative(x, cotangent):
    return vjp(lambda x: [call(x)], [x], [cotangent])


x = torch.tensor([(-3-3j)], dtype=torch.complex64)
cotangent = torch.tensor(-2.0, dtype=torch.float64)
expected = np.array([(1.4142135623742382+1.4142135623742382j)], "complex128")
print("expected: complex64", expected.shape, expected.tolist(), flush=True)
result = derivative(x, cotangent)[0]
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.shape, observed.tolist())
right = result.dtype == torch.complex64 and observed.shape == expected.shape
bound = np.array([1.0115357374938765e-05], "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
