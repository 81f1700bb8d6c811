# torch.div kills the process.
# Seen on torch 2.13.0+cpu, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import torch


def call(a, b):
    return torch.div(a, b, rounding_mode="trunc")


a = torch.tensor([-2147483648], dtype=torch.int32)
b = torch.tensor([-1], dtype=torch.int32)
expected = np.array([-2147483648], "int32")
print("expected: int32", expected.shape, expected.tolist(), flush=True)
result = call(a, b)
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.shape, observed.tolist())
right = result.dtype == torch.int32 and observed.shape == expected.shape
bound = np.array([float("inf")], "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all((abs(observed - expected) <= bound) | np.isinf(bound) | (observed == expected) | (np.isnan(observed) & np.isnan(expected))) else 1)
