# A program of torch.diagonal_scatter, torch.index_put gives wrong values.
# Seen on torch 2.13.0+cpu, inductor, cpu. This script exits 0 once that is fixed.
# The first stage to go wrong is Inductor.

import sys

import numpy as np
import torch


def call(x0, x1, x2):
    t0 = torch.diagonal_scatter(x0, x2, 2, -2, -1)
    t1 = torch.index_put(t0, x1.unbind(-1), t0, accumulate=False)
    return [t1]


def observe(function):
    x0 = torch.tensor(np.resize([1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 10.0, 11.0, 12.0, 13.0, 14.0, 15.0, 16.0, 17.0, 18.0, 19.0, 20.0, 21.0, 22.0, 23.0, 24.0, 25.0, 26.0, 27.0, 28.0, 29.0, 30.0, 31.0, 32.0, 33.0, 34.0, 35.0, 36.0, 37.0, 38.0, 39.0, 40.0, 41.0, 42.0, 43.0, 44.0, 45.0, 46.0, 47.0, 48.0, 49.0, 50.0, 51.0, 52.0, 53.0, 54.0, 55.0, 56.0, 57.0, 58.0, 59.0, 60.0, 61.0], (5, 2, 5, 6)), dtype=torch.float32)
    x1 = torch.tensor([[0], [1], [3], [2], [4]], dtype=torch.int64)
    x2 = torch.tensor([[[11.0, 12.0, 13.0, 14.0], [15.0, 16.0, 17.0, 18.0]], [[19.0, 20.0, 21.0, 22.0], [23.0, 24.0, 25.0, 26.0]], [[27.0, 28.0, 29.0, 30.0], [31.0, 32.0, 33.0, 34.0]], [[35.0, 36.0, 37.0, 38.0], [39.0, 40.0, 41.0, 42.0]], [[43.0, 44.0, 45.0, 46.0], [47.0, 48.0, 49.0, 50.0]]], dtype=torch.float32)
    results = function(x0, x1, x2)
    return results[0]


expected = np.array(59.0, "float64")
print("expected: float32 at [2, 0, 0, 0]", expected.tolist(), flush=True)
print("eager:   ", observe(call).numpy(force=True)[2, 0, 0, 0].tolist(), flush=True)
result = observe(torch.compile(call, backend="inductor", fullgraph=True))
observed = result.numpy(force=True)[2, 0, 0, 0]
print("observed:", result.dtype, observed.tolist())
right = result.dtype == torch.float32 and observed.shape == expected.shape
bound = np.array(0.0, "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
