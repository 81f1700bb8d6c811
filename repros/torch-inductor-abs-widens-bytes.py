# A program of torch.Tensor.abs, torch.neg, torch.Tensor.sum gives wrong values.
# Seen on torch 2.13.0+cpu, inductor, cpu. This script exits 0 once that is fixed.
# The first stage to go wrong is Inductor.

import sys

import numpy as np
import torch


def call(x0):
    t0 = x0.abs()
    t1 = torch.neg(t0)
    t2 = t1.sum((1,), False)
    return [t2]


def observe(function):
    x0 = torch.tensor([[1]], dtype=torch.uint8)
    results = function(x0)
    return results[0]


expected = np.array([255], "int64")
print("expected: int64", expected.tolist(), flush=True)
print("eager:   ", observe(call).numpy(force=True).tolist(), flush=True)
result = observe(torch.compile(call, backend="inductor", fullgraph=True))
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.tolist())
right = result.dtype == torch.int64 and observed.shape == expected.shape
sys.exit(0 if right and str(observed.tolist()) == str(expected.tolist()) else 1)
