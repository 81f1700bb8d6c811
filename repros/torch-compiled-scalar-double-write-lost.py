# torch.Tensor.mul_ gives wrong values.
# Seen on torch 2.13.0+cpu, aot, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import torch


def call(a, b):
    a.mul_(b)
    return a


run = torch.compile(call, backend="aot_eager", fullgraph=True, dynamic=False)


a = torch.tensor(1.0, dtype=torch.float64)
b = torch.tensor(11.0, dtype=torch.float64)
expected = np.array(11.0, "float64")
print("expected: float64", expected.shape, expected.tolist(), flush=True)
result = run(a, b)
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.shape, observed.tolist())
right = result.dtype == torch.float64 and observed.shape == expected.shape
bound = np.array(8.887747308949923e-16, "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
