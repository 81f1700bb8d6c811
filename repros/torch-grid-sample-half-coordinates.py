# torch.nn.functional.grid_sample gives wrong values.
# Seen on torch 2.13.0+cpu, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import torch
import torch.nn.functional as F


def call(x, grid):
    return F.grid_sample(x, grid, "bicubic", "reflection", False)


x = torch.tensor([[[[0.0, 1.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 1.0]], [[1.0, 1.0], [1.0, 0.0], [1.0, 0.0], [1.0, 1.0], [1.0, 0.0]]]], dtype=torch.float16)
grid = torch.tensor([[[[1.0, 1.0]], [[66.5625, -166.375]]]], dtype=torch.float16)
expected = np.array([[[[1.0], [0.9451460838317871]], [[-0.41015625], [1.00037282705307]]]], "float64")
print("expected: float16", expected.shape, expected.tolist(), flush=True)
result = call(x, grid)
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.shape, observed.tolist())
right = result.dtype == torch.float16 and observed.shape == expected.shape
bound = np.array([[[[0.0005738591051429531], [0.0015061323219876727]], [[0.00023573323925188308], [0.003071166667895307]]]], "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
