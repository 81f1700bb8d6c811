# The gradient of a program of torch.sub, torch.Tensor.unfold gives wrong values.
# Seen on torch 2.13.0+cpu, aot, cpu. This script exits 0 once that is fixed.
# The first stage to go wrong is AOTAutograd.

import sys

import numpy as np
import torch


def call(x0):
    t0 = torch.sub(x0, 1.0)
    t1 = t0.unfold(5, 2, 1)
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
    x0 = torch.tensor([[[[[[1.0, 2.0, 3.0]]], [[[4.0, 5.0, 6.0]]], [[[7.0, 8.0, 9.0]]]]]], dtype=torch.float32)
    c0 = torch.tensor([[[[[[[1.0, -2.0], [3.0, 0.5]]]], [[[[-1.5, 2.5], [-0.75, 2.0]]]], [[[[-1.0, 0.25], [-3.0, 1.0]]]]]]], dtype=torch.float32)
    results = vjp(lambda x0: function(x0), [x0], [c0])
    return results[0]


expected = np.array([[[[[[1.0, 1.0, 0.5]]], [[[-1.5, 1.75, 2.0]]], [[[-1.0, -2.75, 1.0]]]]]], "float64")
print("expected: float32", expected.tolist(), flush=True)
print("eager:   ", observe(call).numpy(force=True).tolist(), flush=True)
result = observe(torch.compile(call, backend="aot_eager", fullgraph=True))
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.tolist())
right = result.dtype == torch.float32 and observed.shape == expected.shape
bound = np.array([[[[[[2.8610234092952184e-06, 1.0490419773745665e-05, 1.4305117046476092e-06]]], [[[4.291535113942828e-06, 7.86781460293555e-06, 5.722046818590437e-06]]], [[[2.8610234092952184e-06, 8.821488921118156e-06, 2.8610234092952184e-06]]]]]], "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
