# The gradient of a program of torch.sub, torch.mul, torch.nn.functional.relu gives wrong values.
# Seen on torch 2.13.0+cpu, inductor, cpu. This script exits 0 once that is fixed.
# The first stage to go wrong is AOTAutograd.

import sys

import numpy as np
import torch
import torch.nn.functional as F


def call(x0, x1):
    t0 = torch.sub(x0, 1)
    t1 = torch.mul(t0, x1)
    F.relu(x0, inplace=True)
    return [t1]


def vjp(function, arguments, cotangents):
    leaves = [x.requires_grad_() for x in arguments]
    pairs = [pair for pair in zip(function(*leaves), cotangents) if pair[0].requires_grad]
    found = [None] * len(leaves)
    if pairs:
        results, weights = zip(*pairs)
        found = torch.autograd.grad(results, leaves, weights, allow_unused=True)
    return [torch.zeros_like(x) if g is None else g for x, g in zip(leaves, found)]


def observe(function):
    x0 = torch.tensor([[[[2.0], [1.0]], [[0.0], [-2.0]]], [[[-1.0], [-3.0]], [[-3.0], [-3.0]]]], dtype=torch.float32)
    x1 = torch.tensor([[[[1.0], [0.0]], [[0.0], [3.0]]], [[[-2.0], [2.0]], [[1.0], [-3.0]]]], dtype=torch.float32)
    c0 = torch.tensor([[[[1.0], [-2.0]], [[3.0], [0.5]]], [[[-1.5], [2.5]], [[-0.75], [2.0]]]], dtype=torch.float32)
    results = vjp(lambda x1: function(x0, x1), [x1], [c0])
    return results[0]


expected = np.array([[[[1.0], [-0.0]], [[-3.0], [-1.5]]], [[[3.0], [-10.0]], [[3.0], [-8.0]]]], "float64")
print("expected: float32", expected.tolist(), flush=True)
print("eager:   ", observe(call).numpy(force=True).tolist(), flush=True)
result = observe(torch.compile(call, backend="inductor", fullgraph=True))
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.tolist())
right = result.dtype == torch.float32 and observed.shape == expected.shape
bound = np.array([[[[1.4305115332295844e-06], [5.64237344446638e-37]], [[4.291534599688753e-06], [1.9073486923211046e-06]]], [[[4.291534599688753e-06], [1.4305115332295844e-05]], [[4.291534599688753e-06], [1.1444092265836675e-05]]]], "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
