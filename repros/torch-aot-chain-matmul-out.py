# torch.chain_matmul gives wrong values.
# Seen on torch 2.13.0+cpu, aot, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import torch

device = "cpu"


def call(x0, x1, x2):
    out = torch.ones((1, 1), dtype=torch.float32, device=device)
    torch.chain_matmul(x0, x1, x2, out=out)
    return out


run = torch.compile(call, backend="aot_eager", fullgraph=True, dynamic=False)


x0 = torch.tensor([[1.0]], dtype=torch.float32)
x1 = torch.tensor([[11.0]], dtype=torch.float32)
x2 = torch.tensor([[21.0]], dtype=torch.float32)
expected = np.array([[231.0]], "float64")
print("expected: float32", expected.shape, expected.tolist(), flush=True)
result = run(x0, x1, x2)
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.shape, observed.tolist())
right = result.dtype == torch.float32 and observed.shape == expected.shape
bound = np.array([[0.0]], "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
