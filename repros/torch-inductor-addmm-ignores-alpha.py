# A program of torch.matmul, torch.Tensor.add gives wrong values.
# Seen on torch 2.13.0+cpu, inductor, cpu. This script exits 0 once that is fixed.
# The first stage to go wrong is Inductor.

import sys

import numpy as np
import torch


def call(x0, x1, x2):
    t0 = torch.matmul(x0, x1)
    t1 = t0.add(x2, alpha=19)
    return [t1]


def observe(function):
    x0 = torch.tensor([[1.0, 2.0], [3.0, 4.0]], dtype=torch.float32)
    x1 = torch.tensor([[11.0, 12.0], [13.0, 14.0]], dtype=torch.float32)
    x2 = torch.tensor([[11.0, 12.0], [13.0, 14.0]], dtype=torch.float32)
    results = function(x0, x1, x2)
    return results[0]


expected = np.array([[246.0, 268.0], [332.0, 358.0]], "float64")
print("expected: float32", expected.tolist(), flush=True)
print("eager:   ", observe(call).numpy(force=True).tolist(), flush=True)
result = observe(torch.compile(call, backend="inductor", fullgraph=True))
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.tolist())
right = result.dtype == torch.float32 and observed.shape == expected.shape
bound = np.array([[6.103515646849189e-05, 0.00012207031273803182], [0.00012207031279487524, 0.00012207031281796787]], "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
