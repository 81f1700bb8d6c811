# torch.linalg.lstsq gives the wrong shape.
# Seen on torch 2.13.0+cpu, vmap, cpu. This script exits 0 once that is fixed.

import sys

import numpy as np
import torch


def call(a, b):
    return torch.linalg.lstsq(a, b[..., 0], None, driver="gelsd").solution[..., None]


run = torch.vmap(call, in_dims=(0, 0))


a = torch.tensor([[[7.0]]], dtype=torch.float32)
b = torch.tensor([[[-3.0]]], dtype=torch.float32)
expected = np.array([[[-0.42857142857142855]]], "float64")
print("expected: float32", expected.shape, expected.tolist(), flush=True)
result = run(a, b)
observed = result.numpy(force=True)
print("observed:", result.dtype, observed.shape, observed.tolist())
right = result.dtype == torch.float32 and observed.shape == expected.shape
bound = np.array([[[2.2990363027616415e-06]]], "float64")  # the most that rounding can explain
sys.exit(0 if right and np.all(abs(observed - expected) <= bound) else 1)
