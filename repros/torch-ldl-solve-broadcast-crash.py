# torch.linalg.ldl_solve kills the process.
# Seen on torch 2.13.0+cpu, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import torch


def call(a, b):
    packed, pivots = torch.linalg.ldl_factor(a, hermitian=not True)[:2]
    return torch.linalg.ldl_solve(packed, pivots, b, hermitian=not True)


a = torch.tensor([[[8.0]]], dtype=torch.float32)
b = torch.tensor([[[-3.0]], [[1.0]], [[3.0]]], dtype=torch.float32)
expected = np.array([[[-0.375]], [[0.125]], [[0.375]]], "float64")
print("expected: float32", expected.shape, expected.tolist(), flush=True)
result = call(a, b)
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.shape, observed.tolist())
right = result.dtype == torch.float32 and observed.shape == expected.shape
bound = np.array([[[5.3644180397771635e-06]], [[1.7881393465923878e-06]], [[5.3644180397771635e-06]]], "float64")  # the most that rounding can explain
matrix = np.array([[[8.0]], [[8.0]], [[8.0]]], "float64")
sys.exit(0 if right and np.all(abs(matrix @ (observed - expected)) <= bound) else 1)
