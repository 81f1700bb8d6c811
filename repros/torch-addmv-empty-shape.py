# torch.addmv gives the wrong shape.
# Seen on torch 2.13.0+cpu, eager, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import torch

device = "cpu"


def call(x, a, b):
    out = torch.ones((0,), dtype=torch.float32, device=device)
    torch.addmv(x, a, b, beta=1.0, alpha=2.0, out=out)
    return out


x = torch.tensor([1.0], dtype=torch.float32)
a = torch.zeros((0, 0), dtype=torch.float32)
b = torch.zeros((0,), dtype=torch.float32)
expected = np.zeros((0,), "float64")
print("expected: float32", expected.shape, expected.tolist(), flush=True)
result = call(x, a, b)
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.shape, observed.tolist())
right = result.dtype == torch.float32 and observed.shape == expected.shape
bound = np.zeros((0,), "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
