# The reverse-over-reverse derivative of torch.linalg.svd gives wrong values.
# Seen on torch 2.13.0+cpu, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import torch


def call(a):
    u, s, vh = torch.linalg.svd(a, False)
    return s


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


a = torch.tensor([[(-281364416-457235648j)]], dtype=torch.complex64)
cotangent = torch.tensor([-0.5342627167701721], dtype=torch.float32)
a_cotangent = torch.tensor([[(1-4j)]], dtype=torch.complex64)
expected = np.array([[(-2.4985158201634147e-09+1.5374860811892983e-09j)]], "complex128")
print("expected: complex64", expected.shape, expected.tolist(), flush=True)
result = derivative(a, cotangent, a_cotangent)[0]
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.shape, observed.tolist())
right = result.dtype == torch.complex64 and observed.shape == expected.shape
bound = np.array([[3.03900397899719e-14]], "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
