# torch.lgamma gives wrong values.
# Seen on torch 2.13.0+cpu, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import torch


def call(x):
    return torch.lgamma(x)


x = torch.tensor([4.0399999276261666e+36], dtype=torch.float32)
expected = np.array([3.3648879838028485e+38], "float64")
print("expected: float32", expected.shape, expected.tolist(), flush=True)
result = call(x)
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.shape, observed.tolist())
right = result.dtype == torch.float32 and observed.shape == expected.shape
bound = np.array([6.490371097077502e+32], "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
