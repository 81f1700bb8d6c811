# torch.Tensor.polygamma_ refuses a valid call.
# Seen on torch 2.13.0+cpu, inductor, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import torch


def call(x):
    x.polygamma_(2)
    return x


run = torch.compile(call, backend="inductor", fullgraph=True, dynamic=False)


x = torch.tensor([[1.0]], dtype=torch.float32)
expected = np.array([[-2.4041138063191885]], "float64")
print("expected: float32", expected.shape, expected.tolist(), flush=True)
try:
    result = run(x)
except Exception as error:
    print("observed:", type(error).__name__, error)
    raise
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.shape, observed.tolist())
right = result.dtype == torch.float32 and observed.shape == expected.shape
bound = np.array([[7.629394548332256e-06]], "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
