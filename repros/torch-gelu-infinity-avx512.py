# torch.nn.functional.gelu gives wrong values.
# Seen on torch 2.13.0+cpu, aot, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import torch
import torch.nn.functional as F


def call(x):
    return F.gelu(x, approximate="tanh" if False else "none")


run = torch.compile(call, backend="aot_eager", fullgraph=True, dynamic=False)


x = torch.tensor([float("inf"), 0.0], dtype=torch.float32)
expected = np.array([float("inf"), 0.0], "float64")
print("expected: float32", expected.shape, expected.tolist(), flush=True)
result = run(x)
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.shape, observed.tolist())
right = result.dtype == torch.float32 and observed.shape == expected.shape
bound = np.array([0.0, 1.2037062197261775e-35], "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all((abs(observed - expected) <= bound) | np.isinf(bound) | (observed == expected) | (np.isnan(observed) & np.isnan(expected))) else 1)
