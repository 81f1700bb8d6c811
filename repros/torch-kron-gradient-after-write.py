# The gradient of a program of torch.kron, torch.Tensor.__setitem__ gives wrong values.
# Seen on torch 2.13.0+cpu, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import torch


def call(x0, x1, x2, x3):
    t0 = torch.kron(x0, x1)
    x0[:, :, x2] = x3
    return [t0]


def vjp(function, arguments, cotangents):
    leaves = [x.requires_grad_() for x in arguments]
    pairs = [pair for pair in zip(function(*leaves), cotangents) if pair[0].requires_grad]
    found = [None] * len(leaves)
    if pairs:
        results, weights = zip(*pairs)
        found = torch.autograd.grad(results, leaves, weights, allow_unused=True)
    return [torch.zeros_like(x) if g is None else g for x, g in zip(leaves, found)]


def observe(function):
    x0 = torch.tensor([[[1.0]]], dtype=torch.float32)
    x1 = torch.tensor([11.0], dtype=torch.float32)
    x2 = torch.tensor([0], dtype=torch.int64)
    x3 = torch.tensor([[[21.0]]], dtype=torch.float32)
    c0 = torch.tensor([[[1.0]]], dtype=torch.float32)
    results = vjp(lambda x1: function(x0, x1, x2, x3), [x1], [c0])
    return results[0]


expected = np.array([1.0], "float64")
print("expected: float32", expected.tolist(), flush=True)
result = observe(call)
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.tolist())
right = result.dtype == torch.float32 and observed.shape == expected.shape
bound = np.array([9.536743181826068e-07], "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
