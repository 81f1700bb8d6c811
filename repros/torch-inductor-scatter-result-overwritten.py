# A program of torch.as_strided_scatter, torch.Tensor.fill_ gives wrong values.
# Seen on torch 2.13.0+cpu, inductor, cpu. This script exits 0 once that is fixed.
# The first stage to go wrong is Inductor's graph passes.

import sys

import numpy as np
import torch


def call(x0, x1):
    t0 = torch.as_strided_scatter(x0, x1, (1,), (1,), 0)
    x0.fill_(7.0)
    return [t0]


def observe(function):
    x0 = torch.tensor([[[1.0]]], dtype=torch.float32)
    x1 = torch.tensor([11.0], dtype=torch.float32)
    results = function(x0, x1)
    return results[0]


expected = np.array([[[11.0]]], "float64")
print("expected: float32", expected.tolist(), flush=True)
print("eager:   ", observe(call).numpy(force=True).tolist(), flush=True)
result = observe(torch.compile(call, backend="inductor", fullgraph=True))
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.tolist())
right = result.dtype == torch.float32 and observed.shape == expected.shape
bound = np.array([[[0.0]]], "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
