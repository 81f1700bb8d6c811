# A program of torch.Tensor.index_put_, torch.flip, torch.Tensor.add_ gives wrong values.
# Seen on torch 2.13.0+cpu, inductor, cpu. This script exits 0 once that is fixed.
# The first stage to go wrong is Inductor.

import sys

import numpy as np
import torch


def call(x0, x1, x2):
    x0.index_put_(x1.unbind(-1), x2, accumulate=False)
    t0 = torch.flip(x0, [0])
    x0.add_(t0, alpha=3)
    return []


def observe(function):
    x0 = torch.tensor([1.0, 2.0], dtype=torch.float32)
    x1 = torch.tensor([[[1], [0]]], dtype=torch.int64)
    x2 = torch.tensor([[21.0, 22.0]], dtype=torch.float32)
    results = function(x0, x1, x2)
    return x0


expected = np.array([85.0, 87.0], "float64")
print("expected: float32", expected.tolist(), flush=True)
print("eager:   ", observe(call).numpy(force=True).tolist(), flush=True)
result = observe(torch.compile(call, backend="inductor", fullgraph=True))
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.tolist())
right = result.dtype == torch.float32 and observed.shape == expected.shape
bound = np.array([3.0517578200495166e-05, 3.051757820227152e-05], "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
