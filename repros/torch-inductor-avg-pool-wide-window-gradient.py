# The reverse derivative of torch.nn.functional.avg_pool1d gives wrong values.
# Seen on torch 2.13.0+cpu, inductor, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import torch
import torch.nn.functional as F


def call(x):
    return F.avg_pool1d(x, (4,), (3,), (0,), True, True)


compiled = torch.compile(call, backend="inductor", fullgraph=True, dynamic=False)


def vjp(function, arguments, cotangents):
    leaves = [x.requires_grad_() for x in arguments]
    pairs = [pair for pair in zip(function(*leaves), cotangents) if pair[0].requires_grad]
    found = [None] * len(leaves)
    if pairs:
        results, weights = zip(*pairs)
        found = torch.autograd.grad(results, leaves, weights, allow_unused=True)
    return [torch.zeros_like(x) if g is None else g for x, g in zip(leaves, found)]


def derivative(x, cotangent):
    return vjp(lambda x: [compiled(x)], [x], [cotangent])


x = torch.tensor([[[0.1257302165031433, -0.13210485875606537], [0.6404226422309875, 0.10490011423826218]], [[-0.5356693863868713, 0.3615950644016266], [1.3040000200271606, 0.9470809698104858]]], dtype=torch.float32)
cotangent = torch.tensor([[[1.0], [-2.0]], [[3.0], [0.5]]], dtype=torch.float32)
expected = np.array([[[0.5, 0.5], [-1.0, -1.0]], [[1.5, 1.5], [0.25, 0.25]]], "float64")
print("expected: float32", expected.shape, expected.tolist(), flush=True)
result = derivative(x, cotangent)[0]
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.shape, observed.tolist())
right = result.dtype == torch.float32 and observed.shape == expected.shape
bound = np.array([[[7.748603835233681e-07, 7.748603835233681e-07], [7.748603835233681e-07, 7.748603835233681e-07]], [[7.748603835233681e-07, 7.748603835233681e-07], [7.748603835233681e-07, 7.748603835233681e-07]]], "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
