# A program of torch.Tensor.unfold, torch.select_scatter gives wrong values.
# Seen on torch 2.13.0+cpu, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import torch


def call(x0, x1):
    t0 = x0.unfold(0, 2, 1)
    t1 = torch.select_scatter(t0, x1, 1, 0)
    return [t1]


def observe(function):
    x0 = torch.tensor([1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 10.0, 11.0, 12.0, 13.0, 14.0, 15.0, 16.0, 17.0, 18.0, 19.0], dtype=torch.float32)
    x1 = torch.tensor([11.0, 12.0, 13.0, 14.0, 15.0, 16.0, 17.0, 18.0, 19.0, 20.0, 21.0, 22.0, 23.0, 24.0, 25.0, 26.0, 27.0, 28.0], dtype=torch.float32)
    results = function(x0, x1)
    return results[0]


expected = np.array([[11.0, 2.0], [12.0, 3.0], [13.0, 4.0], [14.0, 5.0], [15.0, 6.0], [16.0, 7.0], [17.0, 8.0], [18.0, 9.0], [19.0, 10.0], [20.0, 11.0], [21.0, 12.0], [22.0, 13.0], [23.0, 14.0], [24.0, 15.0], [25.0, 16.0], [26.0, 17.0], [27.0, 18.0], [28.0, 19.0]], "float64")
print("expected: float32", expected.tolist(), flush=True)
result = observe(call)
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.tolist())
right = result.dtype == torch.float32 and observed.shape == expected.shape
bound = np.array([[0.0, 0.0], [0.0, 0.0], [0.0, 0.0], [0.0, 0.0], [0.0, 0.0], [0.0, 0.0], [0.0, 0.0], [0.0, 0.0], [0.0, 0.0], [0.0, 0.0], [0.0, 0.0], [0.0, 0.0], [0.0, 0.0], [0.0, 0.0], [0.0, 0.0], [0.0, 0.0], [0.0, 0.0], [0.0, 0.0]], "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
