# The reverse-over-reverse derivative of torch.linalg.svdvals gives wrong values.
# Seen on torch 2.13.0+cpu, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import torch


def call(a):
    return torch.linalg.svdvals(a)


def vjp(function, arguments, cotangents):
    leaves = [x.requires_grad_() for x in arguments]
    pairs = [pair for pair in zip(function(*leaves), cotangents) if pair[0].requires_grad]
    found = [None] * len(leaves)
    if pairs:
        results, weights = zip(*pairs)
        found = torch.autograd.grad(results, leaves, weights, allow_unused=True, create_graph=True)
    return [torch.zeros_like(x) if g is None else g for x, g in zip(leaves, found)]


def first_derivative(a, cotangent):
    return vjp(lambda a: [call(a)], [a], [cotangent])


def derivative(a, cotangent, a_cotangent):
    return vjp(lambda a, cotangent: first_derivative(a, cotangent), [a, cotangent], [a_cotangent])


a = torch.tensor([[2.6495258472892484e+23, 1.4458397676826812e+23], [2.309014894431251e+22, -7.3588628760049555e+22]], dtype=torch.float32)
cotangent = torch.tensor([-4.0, 2.0], dtype=torch.float32)
a_cotangent = torch.tensor([[-3.0, -2.0], [-1.0, -3.0]], dtype=torch.float32)
expected = np.array([[1.3665800679031997e-23, -2.0122775311502925e-23], [3.287615635432535e-23, 1.998234925569286e-23]], "float64")
print("expected: float32", expected.shape, expected.tolist(), flush=True)
result = derivative(a, cotangent, a_cotangent)[0]
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.shape, observed.tolist())
right = result.dtype == torch.float32 and observed.shape == expected.shape
bound = np.array([[1.1692478837216752e-27, 1.1692478837216752e-27], [1.1692478837216752e-27, 1.1692478837216752e-27]], "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
