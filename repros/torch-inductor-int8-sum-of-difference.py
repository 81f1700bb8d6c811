# A program of torch.sub, torch.sum gives wrong values.
# Seen on torch 2.13.0+cpu, inductor, cpu. This script exits 0 once that is fixed.
# The first stage to go wrong is Inductor.

import sys

import numpy as np
import torch


def call(x0, x1):
    t0 = torch.sub(x0, x1, alpha=2)
    t1 = torch.sum(t0, (-1,), True, dtype=torch.int8)
    return [t1]


def observe(function):
    x0 = torch.tensor([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17], dtype=torch.int8)
    x1 = torch.tensor([11], dtype=torch.int8)
    results = function(x0, x1)
    return results[0]


expected = np.array([35], "int8")
print("expected: int8", expected.tolist(), flush=True)
print("eager:   ", observe(call).numpy(force=True).tolist(), flush=True)
result = observe(torch.compile(call, backend="inductor", fullgraph=True))
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.tolist())
right = result.dtype == torch.int8 and observed.shape == expected.shape
sys.exit(0 if right and str(observed.tolist()) == str(expected.tolist()) else 1)
