# torch.Tensor.__rtruediv__ gives wrong values.
# Seen on torch 2.13.0+cpu, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import torch


def call(x):
    return 0.0 / x


x = torch.tensor([[5.960464477539063e-08, -1.0], [3.0, -2.0], [-1.0, -0.0]], dtype=torch.float16)
expected = np.array([[0.0, -0.0], [0.0, -0.0], [-0.0, float("nan")]], "float64")
print("expected: float16", expected.shape, expected.tolist(), flush=True)
result = call(x)
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.shape, observed.tolist())
right = result.dtype == torch.float16 and observed.shape == expected.shape
bound = np.array([[2.682209014892578e-07, 2.682209014892578e-07], [2.682209014892578e-07, 2.682209014892578e-07], [2.682209014892578e-07, 0.0]], "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all((abs(observed - expected) <= bound) | np.isinf(bound) | (observed == expected) | (np.isnan(observed) & np.isnan(expected))) else 1)
